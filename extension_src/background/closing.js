import { api } from "../platform/api.js";
import { leaveGroup } from "./groups.js";

/** Closes without the page's beforeunload prompt, which would take the selection and hang. @param {import("./tabs.js").Tab} tab */
export async function closeQuietly(tab) {
  tab.memo.nextDialog = { policy: "accept" };
  const silenced = [...tab.links.values()].map((link) =>
    link.request({ operation: "silenceUnload", call: { id: 0, deadline: Date.now() + 1000 } }),
  );
  await Promise.race([
    Promise.allSettled(silenced),
    new Promise((resolve) => setTimeout(resolve, tab.dialog ? 0 : 200)),
  ]);
  await leaveGroup(tab);
  await api.tabs.remove(tab.id);
}
