import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { events } from "../core/events.js";
import { mayHoldPersonsWork, prepareToUnload } from "./before-unload.js";
import { leaveGroup } from "./groups.js";

/** @import { Tab } from "./tabs.js" */

// Firefox never finishes discarding a page that is stuck in a loop.
const DISCARD_MS = 1000;

/** Closes without the page's beforeunload prompt, which would take the selection and hang. @param {Tab} tab */
export async function closeWithoutPrompt(tab) {
  tab.personActive = false;
  tab.closing = true;
  const { answered } = await prepareToUnload(tab, false);
  if (!answered && !tab.dialog) await events.emit("unresponsive", tab);
  await leaveGroup(tab);
  // A page that was not silenced could still prompt. Discarding asks it nothing, but may change the tab's id.
  const discarded = answered ? undefined : await within(DISCARD_MS, api.tabs.discard(tab.id).catch(ignore));
  await api.tabs.remove(discarded?.id ?? tab.id);
}

/** For cleanup, where nobody can be asked. @param {Tab} tab @returns {Promise<boolean>} Whether it was closed. */
export async function closeUnlessUnsaved(tab) {
  if (mayHoldPersonsWork(tab)) {
    const { answered, objectingFrame } = await prepareToUnload(tab, true);
    if (!answered || objectingFrame !== undefined) return false;
  }
  await closeWithoutPrompt(tab);
  return true;
}
