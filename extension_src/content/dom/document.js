// The document's identity, loading and history.

import { Failure } from "../../shared/failure.js";
import { nextTask, sleep } from "../core/waiting.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { LoadStateArgs, TraverseArgs } from "../../shared/protocol.js" */

/** Tells this document from the next one in the same frame. */
export const DOCUMENT_TOKEN = Math.random().toString(36).slice(2);

/** @returns {string} */
export function documentToken() {
  return DOCUMENT_TOKEN;
}

/** @param {LoadStateArgs} args @param {PageCall} call @returns {Promise<boolean>} */
export async function reachLoadState({ state, lenient }, call) {
  const event = state === "load" ? "load" : "DOMContentLoaded";
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // "interactive" comes before deferred scripts have run.
  const parsed = () => document.readyState === "interactive" && (!timing || timing.domContentLoadedEventEnd > 0);
  if (document.readyState === "complete" || (state !== "load" && parsed())) return true;
  const listening = new AbortController();
  const reached = await new Promise((resolve) => {
    const options = { signal: listening.signal };
    (state === "load" ? window : document).addEventListener(event, () => resolve(true), options);
    // A load that is stopped fires neither event.
    document.addEventListener("readystatechange", () => document.readyState === "complete" && resolve(true), options);
    // Leave time to read what has arrived.
    const limit = lenient ? Math.min(call.targetDeadline, call.deadline - 300) : call.deadline - 150;
    sleep(limit - Date.now()).then(() => resolve(false));
  });
  listening.abort();
  if (reached) await nextTask();
  if (reached || lenient) return reached;
  throw new Failure(
    "timeout",
    `the page has not reached ${state}; it is ${document.readyState}. It can be read as it is.`,
  );
}

/** @returns {number | undefined} */
export function responseStatus() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return timing?.responseStatus;
}

export function stopLoading() {
  window.stop();
}

/** @param {TraverseArgs} args */
export function traverseHistory({ delta }) {
  history.go(delta);
}

/** Through the prototype, as an element named "title" hides the document's own. */
export function documentTitle() {
  return String(Reflect.get(Document.prototype, "title", document)).slice(0, 1000);
}
