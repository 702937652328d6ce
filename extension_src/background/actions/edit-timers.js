// Holds back what may send a form until the timers that its edits started have run; see page/hooks/edit-timers.js.

import { LONGEST_EDIT_TIMER_MS } from "../../shared/time.js";
import { events } from "../core/events.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// A busy page runs its timers late.
const LONGEST_WAIT_MS = LONGEST_EDIT_TIMER_MS * 3;

/** @type {WeakMap<Tab, Set<number>>} The frames that have such timers. */
const waitingFrames = new WeakMap();

/** @type {FrameEventHandler<"editTimers">} */
export function onEditTimers(pending, tab, frameId) {
  const frames = waitingFrames.get(tab) ?? new Set();
  waitingFrames.set(tab, frames);
  if (pending) frames.add(frameId);
  else if (frames.delete(frameId)) tab.changed();
}

events.on("frameDisconnected", (tab, frameId) => onEditTimers(false, tab, frameId));

/** @param {TabCall} call */
export async function afterEditTimers(call) {
  const frames = waitingFrames.get(call.tab);
  if (!frames?.size) return;
  await call.until(() => !frames.size, Math.min(LONGEST_WAIT_MS, (call.deadline - Date.now()) / 2));
  frames.clear();
}
