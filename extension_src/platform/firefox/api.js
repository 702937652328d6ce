/** The extension API with what only Firefox has. @type {import("webextension-polyfill").Browser} */
export const firefox = /** @type {any} */ (globalThis).browser;
