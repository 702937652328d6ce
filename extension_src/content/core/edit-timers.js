// The timers that a page has set on an edit, as page/hooks/edit-timers.js tells of them.

import { emit } from "./port.js";
import { onRelease } from "./release.js";

let arePending = false;
let slowTimersEnd = 0;

onRelease(() => {
  arePending = false;
});

/** @param {boolean} pending */
export function onEditTimers(pending) {
  arePending = Boolean(pending);
  emit("editTimers", arePending);
}

/** @param {number} delay */
export function onSlowEditTimer(delay) {
  slowTimersEnd = Math.max(slowTimersEnd, Date.now() + (Number(delay) || 0));
}

export function hasSlowEditTimer() {
  return Date.now() < slowTimersEnd;
}

export function hasEditTimer() {
  return arePending || hasSlowEditTimer();
}
