/** The extension API, with promises. Firefox's `chrome` object has callbacks only under Manifest V2. */
export const api = /** @type {typeof chrome} */ (/** @type {any} */ (globalThis).browser ?? chrome);

export const toolbarButton = api.action ?? api.browserAction;
