// Waiting for the short timers that a page sets as a field gets the focus, or as it has loaded.
// page/hooks/handler-timers.js counts them.

import { onRelease } from "./release.js";
import { becomesTrue } from "./waiting.js";

const HANDLER_TIMERS_MS = 1000;

let arePending = false;

/** @param {boolean} pending */
export function onHandlerTimers(pending) {
  arePending = Boolean(pending);
}

onRelease(() => onHandlerTimers(false));

export async function afterHandlerTimers() {
  await becomesTrue(() => !arePending, HANDLER_TIMERS_MS);
  arePending = false;
}
