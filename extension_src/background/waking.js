// Reloads a discarded tab in the background.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { failedWith } from "./failure.js";
import { finishNavigation } from "./navigation.js";

/** @typedef {import("./call.js").TabCall} TabCall */

/** Reloading revives a discarded tab without selecting it. @param {TabCall} call */
export async function wake(call) {
  const { tab } = call;
  const { url } = tab;
  await api.tabs.reload(tab.id);
  await call.until(() => !tab.discarded || tab.navigations.get(0)?.state === "failed");
  tab.note("the browser had unloaded this tab, so it was loaded again");
  // An error page is no longer discarded either.
  tab.discarded = false;
  try {
    await finishNavigation(call, 0).finally(() => platform.afterWaking(call, url));
  } catch (error) {
    if (!call.traits.revives || !failedWith(error, "navigation_failed", "site_blocked")) throw error;
  }
}
