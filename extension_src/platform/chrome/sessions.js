// A tab has a debugger session of its own, and one for each frame that runs in another process.

import { on } from "../../background/events.js";

/** @typedef {import("../../background/tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, Set<string | undefined>>} */
const sessions = new WeakMap();

/** @param {Tab} tab @returns {(string | undefined)[]} The tab's own, which has no id, comes first. */
export function sessionsOf(tab) {
  return [...(sessions.get(tab) ?? [])];
}

export function followSessions() {
  on("attached", (tab, sessionId) => sessions.set(tab, new Set([...sessionsOf(tab), sessionId])));
  on("cdp:Target.detachedFromTarget", ({ sessionId }, tab) => sessions.get(tab)?.delete(sessionId));
  on("detached", (tab) => sessions.delete(tab));
}
