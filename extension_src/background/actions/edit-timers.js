// Holds back what may send a form until the timers that its edits started have run (see page/hooks/edit-timers.js), and
// until the requests that followed are answered. A form that overtakes its own autosave is refused, or is stored twice.

import { LONGEST_EDIT_TIMER_MS } from "../../shared/time.js";
import { events } from "../core/events.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// A busy page runs its timers late.
const LONGEST_WAIT_MS = LONGEST_EDIT_TIMER_MS * 3;
// For this long after the timers, a request may be the edit's doing.
const REQUESTS_MS = 3000;

/**
 * @typedef {{frames: Set<number>, endedAt: number, olderRequests: Set<string>}} EditTimers
 *   The frames that have such timers, when the latest was over, and the requests that were in flight before the first.
 */

/** @type {WeakMap<Tab, EditTimers>} */
const timersByTab = new WeakMap();

/** @param {Tab} tab */
function recentTimers(tab) {
  const timers = timersByTab.get(tab);
  return timers && (timers.frames.size || Date.now() < timers.endedAt + REQUESTS_MS) ? timers : undefined;
}

/** @type {FrameEventHandler<"editTimers">} */
export function onEditTimers(pending, tab, frameId) {
  const timers = recentTimers(tab);
  if (pending) {
    if (timers) timers.frames.add(frameId);
    else timersByTab.set(tab, { frames: new Set([frameId]), endedAt: 0, olderRequests: new Set(tab.requests) });
  } else if (timers?.frames.delete(frameId)) {
    timers.endedAt = Date.now();
    tab.changed();
  }
}

events.on("frameDisconnected", (tab, frameId) => {
  onEditTimers(false, tab, frameId);
  if (frameId === 0) timersByTab.delete(tab);
});

/** @param {TabCall} call */
export async function afterEditTimers(call) {
  const { tab } = call;
  const timers = recentTimers(tab);
  if (!timers) return;
  const isOver = () => !timers.frames.size && [...tab.requests].every((key) => timers.olderRequests.has(key));
  // What takes longer, such as a long poll, holds up only one action.
  if (!(await call.until(isOver, Math.min(LONGEST_WAIT_MS, (call.deadline - Date.now()) / 2)))) timersByTab.delete(tab);
}
