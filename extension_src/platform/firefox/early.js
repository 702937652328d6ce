// Gets the hooks into an owned tab's documents before their first inline script: Firefox cannot answer a
// native dialog, and keeps no console log for us. A registered script is the only thing that is early enough.

import { on } from "../../background/events.js";
import { needsHooks, pageConfig } from "../../background/injection.js";
import { isConcealed } from "../../background/rules.js";
import { firefox } from "./api.js";
import { withoutJsonViewer } from "./json-viewer.js";

// Registrations match URLs, not tabs, so each lasts only from the response to its document.
const UNUSED_MS = 3000;

/** @typedef {import("../../background/tabs.js").Tab} Tab */
/** @typedef {import("webextension-polyfill").WebRequest.OnHeadersReceivedDetailsType} Headers */

/** @type {Map<Tab, (details: Headers) => Promise<{}>>} */
const listeners = new Map();
/** @type {Map<string, {address: string, withdraw: () => void}>} By tab and frame. */
const withdrawals = new Map();

/** @param {Tab} tab @param {Headers} details */
async function register(tab, { url, frameId, statusCode }) {
  if (!needsHooks(tab) || isConcealed(url) || [301, 302, 303, 307, 308].includes(statusCode)) return {};
  const address = url.split("#")[0];
  const where = {
    matches: ["<all_urls>"],
    includeGlobs: [address, `${address}#*`],
    allFrames: frameId !== 0,
    runAt: /** @type {const} */ ("document_start"),
  };
  const config = `globalThis.browserBridgeScope.configure(${JSON.stringify(pageConfig(tab))})`;
  // Two tabs that load one URL together would get each other's config, so one with its own goes alone.
  const { dialogPolicy, nextDialog, emulation, opener } = tab.memo;
  const mode = dialogPolicy || nextDialog || emulation || opener ? "exclusive" : "shared";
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
  const withdraw = () => {
    clearTimeout(timer);
    withdrawals.delete(key);
    Promise.allSettled(scripts.map((script) => script.unregister())).then(unlock);
  };
  const timer = setTimeout(withdraw, UNUSED_MS);
  withdrawals.get(key)?.withdraw();
  withdrawals.set(key, { address, withdraw });
  return {};
}

/** The document before it, such as a new frame's blank one, can connect late. @param {Tab} tab @param {number} frameId */
function withdrawOnceUsed(tab, frameId) {
  const registered = withdrawals.get(`${tab.id}:${frameId}`);
  if (registered?.address === tab.links.get(frameId)?.port.sender?.url?.split("#")[0]) registered?.withdraw();
}

/** @param {Tab} tab */
function watch(tab) {
  if (!tab.owner || listeners.has(tab)) return;
  const listener = (/** @type {Headers} */ details) => register(tab, details).then(() => withoutJsonViewer(details));
  listeners.set(tab, listener);
  /** @type {import("webextension-polyfill").WebRequest.RequestFilter} */
  const filter = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"], tabId: tab.id };
  firefox.webRequest.onHeadersReceived.addListener(listener, filter, ["blocking", "responseHeaders"]);
}

/** @param {Tab} tab */
function unwatch(tab) {
  const listener = listeners.get(tab);
  if (listener) firefox.webRequest.onHeadersReceived.removeListener(listener);
  listeners.delete(tab);
}

export function injectEarly() {
  on("claimed", watch);
  on("restored", watch);
  on("released", unwatch);
  on("removed", unwatch);
  on("connected", withdrawOnceUsed);
}
