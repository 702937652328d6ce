import { api } from "../platform/api.js";
import { fire } from "./events.js";
import { ignore } from "./failure.js";
import { leaveGroup } from "./groups.js";
import { within } from "./time.js";

const SILENCE_MS = 500;

/** Closes without the page's beforeunload prompt, which would take the selection and hang. @param {import("./tabs.js").Tab} tab */
export async function closeQuietly(tab) {
  tab.personIsIn = false;
  tab.memo.nextDialog = { policy: "accept" };
  const silenced = [...tab.links.values()].map((link) => link.ask("silenceUnload", {}, 2 * SILENCE_MS));
  const answered = await within(tab.dialog ? 0 : SILENCE_MS, Promise.allSettled(silenced));
  if (!answered && !tab.dialog) await fire("stuck", tab);
  await leaveGroup(tab);
  // A released tab has no content script to silence it. Discarding asks the page nothing, but may change the tab's id.
  const discarded = tab.owner ? undefined : await api.tabs.discard(tab.id).catch(ignore);
  await api.tabs.remove(discarded?.id ?? tab.id);
}
