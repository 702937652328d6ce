// How one part of the background follows another without either importing the other.

/** @type {Map<string, Function[]>} */
const listeners = new Map();

/**
 * - `changed ()`: something that the popup or the bridge shows is different.
 * - `settings (changedKeys)`
 * - `admitted (call)`: a command is about to run on `call.tab`; awaited.
 * - `claimed (tab)`, `released (tab)` (awaited), `removed (tab)`, `restored (tab)` (after a restart of the background)
 * - `opening (tab)`: a page has opened it, and no command has prepared it yet; awaited.
 * - `stuck (tab)`: it is about to be closed, and its page does not answer; awaited.
 * - `asking`: a `request_human` has begun or ended. `catchingChoosers (tab)`: see choosers.js. `replaced (tab)`: it has a new id.
 * - `idle (tab)`: no command for a minute.
 * - `committed (tab, frameId, url)`: a frame has a new document. `connected (tab, frameId)`: its content script runs.
 * - `unlinked (tab, frameId)`: it no longer does.
 * - `page:<event> (data, tab, frameId)`: from a content script's `emit`; what a listener returns answers `askBackground`.
 * - `attached (tab, sessionId)` (awaited), `detached (tab)`, `cdp:<method> (params, tab, sessionId)`: Chrome's debugger.
 * @param {string} event @param {(...args: any[]) => unknown} listener
 */
export function on(event, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
}

/** Calls the listeners at once. @param {string} event @param {...unknown} args @returns {Promise<unknown[]>} */
export function fire(event, ...args) {
  return Promise.all((listeners.get(event) ?? []).map((listener) => listener(...args)));
}
