// Wakes a discarded or frozen tab in the background.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { failedWith } from "../../shared/failure.js";
import { finishNavigation } from "../frames/navigation.js";

/** @import { TabCall } from "../core/call.js" */

/** @param {TabCall} call */
export async function wakeFrozen(call) {
  try {
    await call.race(platform.unfreeze(call.tab));
    call.tab.frozen = false;
  } catch (error) {
    // A navigation needs nothing of the page that it leaves.
    if (!call.traits.recoversCrash || !failedWith(error, "unsupported")) throw error;
  }
}

/** Reloading restores a discarded tab without selecting it. @param {TabCall} call */
export async function reloadDiscarded(call) {
  const { tab } = call;
  const { url } = tab;
  await api.tabs.reload(tab.id);
  await call.until(() => !tab.discarded || tab.navigations.get(0)?.state === "failed");
  tab.note({ code: "tabReloaded" });
  // An error page is no longer discarded either.
  tab.discarded = false;
  try {
    await finishNavigation(call, 0).finally(() => platform.afterDiscard(call, url));
  } catch (error) {
    if (!call.traits.recoversCrash || !failedWith(error, "navigation_failed", "site_blocked")) throw error;
  }
}
