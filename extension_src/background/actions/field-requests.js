// The waits between the fields of a `fill_form`. The answer to one field's request may draw the form anew, without what
// has been filled in since.

import { ignore } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { afterEditTimers } from "./edit-timers.js";

/** @import { Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

const FIELD_REQUESTS_MS = 3000;

/** @type {WeakMap<TabCall, number>} The time after which a call waits no more, so that its other fields have theirs. */
const limits = new WeakMap();

/** Waits for the requests that the fields so far have started. @param {TabCall} call */
export async function afterRequests(call) {
  const { action } = call;
  const limit = limits.get(call) ?? (Date.now() + call.deadline) / 2;
  if (!action?.requests.size || Date.now() >= limit) return;
  const isOver = () => !action.requests.size || action.navigation() || call.tab.dialog;
  // The next field's turn, or the end of the action, tells of what interrupts this.
  const ended = await call.until(isOver, Math.min(FIELD_REQUESTS_MS, limit - Date.now())).catch(ignore);
  // What takes longer, such as a long poll, is waited for only once.
  limits.set(call, ended ? limit : 0);
}

/** @param {TabCall} call @param {number} frameId of that field @param {Target} next @param {unknown} value for the next */
export async function afterField(call, frameId, { ref }, value) {
  // A checkbox may be in a list that the text before it filters after a pause.
  if (/^(true|false)$/.test(String(value))) await afterEditTimers(call).catch(ignore);
  await afterRequests(call);
  if (ref !== undefined && call.action?.startedRequests && !call.action.navigation())
    await callFrame(call, frameId, "followRedrawnFields", { refs: [ref] }).catch(ignore);
}
