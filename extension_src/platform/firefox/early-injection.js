// Gets the hooks into a captured tab's documents before their first inline script: Firefox cannot answer a
// native dialog, and keeps no console log for us. A registered script is the only thing that is early enough.

import { host } from "../host.js";
import { firefox } from "./api.js";
import { keepDownloadsPanelClosed, mayBeDownload } from "./downloads-panel.js";
import { withoutJsonViewer } from "./json-viewer.js";

// Registrations match URLs, not tabs, so each lasts only from the response to its document.
const UNUSED_MS = 3000;

/** @import { Tab } from "../interface.js" */
/** @typedef {import("webextension-polyfill").WebRequest.OnHeadersReceivedDetailsType} Headers */

/** @type {Map<Tab, (details: Headers) => Promise<{}>>} */
const listeners = new Map();
/** @type {Map<string, {address: string, unregister: () => void}>} By tab and frame. */
const registrations = new Map();

/** @param {Tab} tab @param {Headers} details */
async function register(tab, { url, frameId, statusCode }) {
  const hooks = host.hooksConfig(tab, url);
  if (!hooks || [301, 302, 303, 307, 308].includes(statusCode)) return {};
  const address = url.split("#")[0];
  const where = {
    matches: ["<all_urls>"],
    includeGlobs: [address, `${address}#*`],
    allFrames: frameId !== 0,
    runAt: /** @type {const} */ ("document_start"),
  };
  const config = `globalThis.browserBridgeScope.configure(${JSON.stringify(hooks.config)})`;
  // Two tabs that load one URL together would get each other's config, so one with its own takes the lock exclusively.
  const mode = hooks.isTabSpecific ? "exclusive" : "shared";
  /** @type {() => void} */
  const unlock = await new Promise((granted) => {
    navigator.locks.request(`early ${address}`, { mode }, () => new Promise((done) => granted(() => done(0))));
  });
  setTimeout(unlock, UNUSED_MS);
  const scripts = await Promise.all([
    firefox.contentScripts.register({ ...where, js: [{ file: "/content.js" }, { code: config }] }),
    firefox.contentScripts.register({ ...where, js: [{ file: "/hooks.js" }], world: "MAIN" }),
  ]);
  const key = `${tab.id}:${frameId}`;
  const unregister = () => {
    clearTimeout(timer);
    registrations.delete(key);
    Promise.allSettled(scripts.map((script) => script.unregister())).then(unlock);
  };
  const timer = setTimeout(unregister, UNUSED_MS);
  registrations.get(key)?.unregister();
  registrations.set(key, { address, unregister });
  return {};
}

/**
 * The document before it, such as a new frame's blank one, can connect late, so the URL is compared.
 * @param {Tab} tab @param {number} frameId @param {string | undefined} url
 */
export function unregisterOnceUsed(tab, frameId, url) {
  const registered = registrations.get(`${tab.id}:${frameId}`);
  if (registered?.address === url?.split("#")[0]) registered?.unregister();
}

/** @param {Tab} tab */
export function startEarlyInjection(tab) {
  if (!tab.isCaptured || listeners.has(tab)) return;
  const listener = async (/** @type {Headers} */ details) => {
    if (host.preventAppRedirect(tab, details)) return { cancel: true };
    if (mayBeDownload(details) && host.preventsPrompts(tab)) await keepDownloadsPanelClosed();
    await register(tab, details);
    return withoutJsonViewer(details);
  };
  listeners.set(tab, listener);
  /** @type {import("webextension-polyfill").WebRequest.RequestFilter} */
  const filter = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"], tabId: tab.id };
  firefox.webRequest.onHeadersReceived.addListener(listener, filter, ["blocking", "responseHeaders"]);
}

/** @param {Tab} tab */
export function stopEarlyInjection(tab) {
  const listener = listeners.get(tab);
  if (listener) firefox.webRequest.onHeadersReceived.removeListener(listener);
  listeners.delete(tab);
}
