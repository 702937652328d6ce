// Work that a page has not finished: waiting for its end, and telling of it in a result.

import { failedWith } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";

/** @import { Presence } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

/** A page is settled once it has been still for this long, with no work pending. */
const STILL_MS = 500;
const WATCH_MS = 100;
/** An action that has had no effect yet may have set a timer, of which nothing tells. */
export const FIRST_EFFECT_MS = 2000;
/** Many WebSocket messages never get an answer. */
const SOCKET_ANSWER_MS = 5000;
/** How long a new page may stay empty, and how long while it is also fetching something or shows that it is busy. */
const EMPTY_MS = { idle: 2000, working: 5000 };
/** The browser may report the end of a request only after the page has used it. */
const REPORT_MS = 100;

/** The requests in flight: an action's own, or without one all of the page's. @param {TabCall} call */
export function requestsInFlight({ action, tab }) {
  // A new document ends those of the old one, and its own are the action's doing.
  return [...tab.requests].filter((key) => action?.requests.has(key) ?? true).length;
}

/** @param {TabCall} call @param {number} frameId @param {number} end @returns {Promise<Presence>} */
export async function untilSettled(call, frameId, end) {
  const { tab, action } = call;
  const began = Date.now();
  let stillUntil = began + (action && !action.hadEffect ? FIRST_EFFECT_MS : STILL_MS);
  let seen = "There was too little time to tell.";
  // A timeout that is too short for a first effect is no reason to fail.
  stillUntil = Math.min(stillUntil, Math.max(began + STILL_MS, end - WATCH_MS));
  while (Date.now() < end) {
    const until = Math.min(end, Date.now() + WATCH_MS);
    const activity = await callFrame(call, frameId, "watchActivity", { until }, { refs: false }).catch((error) => {
      if (!failedWith(error, "disconnected") || !error.navigated) throw error;
    });
    const reason = [
      (!activity || tab.navigations.get(frameId)?.state === "pending") && "It is loading.",
      requestsInFlight(call) && "A request is still in flight.",
      activity?.busy && "It shows a busy indicator.",
      action?.sockets.size && Date.now() < began + SOCKET_ANSWER_MS && "A WebSocket message has had no answer.",
      activity?.changed && "It keeps changing.",
    ].find(Boolean);
    if (reason) [seen, stillUntil] = [reason, Date.now() + STILL_MS];
    else if (Date.now() >= stillUntil) return { met: true };
  }
  return { met: false, seen };
}

/** Notes what an action has left unfinished on its page. @param {TabCall} call */
export function notePendingWork(call) {
  const { tab, action } = call;
  if (requestsInFlight(call)) tab.note({ code: "requestsPending" });
  if (action?.sockets.size) tab.note({ code: "socketPending" });
  if (action?.busy) tab.note({ code: "busyIndicator" });
  if (action?.searching) tab.note({ code: "searchPending" });
  if (action?.undoMs && !action.startedRequests)
    tab.note({ code: "undoTimerPending", reason: `${Math.ceil(action.undoMs / 1000)} s` });
}

/**
 * Notes what a new page still lacks.
 * @param {TabCall} call @param {boolean} patient Whether to wait a little first, if it is empty.
 */
export async function notePendingContent(call, patient) {
  const { tab } = call;
  const began = Date.now();
  const posted = patient && tab.navigations.get(0)?.method === "POST";
  // The snapshot needs its share of the time.
  const limit = (/** @type {number} */ ms) => began + (patient ? Math.min(ms, (call.deadline - began) / 2) : 0);
  for (;;) {
    const until = Math.min(limit(EMPTY_MS.working), Date.now() + STILL_MS);
    const content = await callFrame(call, 0, "awaitContent", { until, posted }, { refs: false }).catch((error) => {
      // The navigation is done all the same, and reading the page gives the error again.
      if (call.failure) throw error;
    });
    if (!content) return;
    const isWorking = content.busy || tab.requests.size > 0;
    if (content.mayCome && Date.now() < limit(isWorking ? EMPTY_MS.working : EMPTY_MS.idle)) continue;
    if (patient) await call.until(() => !tab.requests.size, Math.min(REPORT_MS, (call.deadline - Date.now()) / 4));
    if (call.action) call.action.message = content.message;
    if (content.empty) tab.note({ code: content.mayCome ? "pageStillEmpty" : "pageEmpty" });
    else if (content.busy) tab.note({ code: "busyIndicator" });
    else if (tab.requests.size) tab.note({ code: "pageRequestsPending" });
    return;
  }
}
