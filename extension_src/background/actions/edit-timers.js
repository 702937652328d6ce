// Holds back what may send a form until the timers that its edits started have run (see page/hooks/edit-timers.js), and
// until the requests that followed are answered. A form that overtakes its own autosave is refused, or is stored twice.

import { events } from "../core/events.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// A busy page runs its timers late, and a slow server takes seconds.
const LONGEST_WAIT_MS = 3000;
// A request that starts this soon after the timers may be the edit's doing.
const REQUESTS_MS = 3000;

/**
 * @typedef {{frames: Set<number>, endedAt: number, requests: Set<string>}} EditTimers
 *   The frames that have such timers, when the latest was over, and the requests in flight that followed them.
 */

/** @type {WeakMap<Tab, EditTimers>} */
const timersByTab = new WeakMap();

/** @type {FrameEventHandler<"editTimers">} */
export function onEditTimers(pending, tab, frameId) {
  const timers = timersByTab.get(tab) ?? { frames: new Set(), endedAt: 0, requests: new Set() };
  if (pending) {
    timersByTab.set(tab, timers);
    timers.frames.add(frameId);
  } else if (timers.frames.delete(frameId)) {
    timers.endedAt = Date.now();
    tab.changed();
  }
}

/** A script's request has started or ended. @param {Tab} tab @param {string} key @param {boolean} pending */
export function trackRequestAfterEdit(tab, key, pending) {
  const timers = timersByTab.get(tab);
  if (!timers) return;
  if (!pending) timers.requests.delete(key);
  // While one is in flight, the next may be the reading of its body.
  else if (timers.frames.size || timers.requests.size || Date.now() < timers.endedAt + REQUESTS_MS) {
    timers.requests.add(key);
  }
}

events.on("frameDisconnected", (tab, frameId) => {
  onEditTimers(false, tab, frameId);
  if (frameId !== 0) return;
  timersByTab.get(tab)?.requests.clear();
  timersByTab.delete(tab);
});

/** @param {TabCall} call */
export async function afterEditTimers(call) {
  const timers = timersByTab.get(call.tab);
  if (!timers) return;
  const isOver = () => !(timers.frames.size || timers.requests.size);
  const ms = Math.min(LONGEST_WAIT_MS, (call.deadline - Date.now()) / 2);
  // What takes longer, such as a long poll, holds up only one action.
  if (!(await call.until(isOver, ms))) timersByTab.delete(call.tab);
}
