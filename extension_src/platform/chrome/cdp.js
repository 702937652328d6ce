// The Chrome DevTools Protocol. A tab has a session of its own, and one for each frame that runs in another process.

import { Emitter } from "../../shared/emitter.js";

/** @import { Tab } from "../interface.js" */

/**
 * The protocol's events, by method.
 * @type {Emitter<Record<`${string}.${string}`, (params: any, tab: Tab, sessionId: string | undefined) => unknown>>}
 */
export const cdpEvents = new Emitter();

/**
 * `attached` is emitted for each session, and awaited.
 * @type {Emitter<{attached: (tab: Tab, sessionId: string | undefined) => unknown, detached: (tab: Tab) => unknown}>}
 */
export const sessionEvents = new Emitter();

/** @type {WeakMap<Tab, Set<string | undefined>>} */
const sessions = new WeakMap();

/** @param {Tab} tab @param {string} method @param {object} [params] @param {string} [sessionId] @returns {Promise<any>} */
export function cdp(tab, method, params = {}, sessionId = undefined) {
  const target = sessionId ? { tabId: tab.id, sessionId } : { tabId: tab.id };
  return chrome.debugger.sendCommand(target, method, /** @type {Record<string, unknown>} */ (params));
}

/** @param {Tab} tab @returns {(string | undefined)[]} The tab's own, which has no id, comes first. */
export function sessionsOf(tab) {
  return [...(sessions.get(tab) ?? [])];
}

export function trackSessions() {
  sessionEvents.on("attached", (tab, sessionId) => sessions.set(tab, new Set([...sessionsOf(tab), sessionId])));
  cdpEvents.on("Target.detachedFromTarget", ({ sessionId }, tab) => sessions.get(tab)?.delete(sessionId));
  sessionEvents.on("detached", (tab) => sessions.delete(tab));
}
