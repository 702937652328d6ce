// The user agent and being offline, for one tab's requests. page/hooks/emulation.js tells its scripts the same.

import { firefox } from "./api.js";

/** @import { Emulation } from "../../shared/protocol.js" */
/** @import { Call, Tab } from "../interface.js" */

/** @type {Map<Tab, (details: any) => object>} */
const listeners = new Map();

/** @param {Tab} tab */
export function endEmulation(tab) {
  const listener = listeners.get(tab);
  if (listener) firefox.webRequest.onBeforeSendHeaders.removeListener(listener);
  listeners.delete(tab);
}

/** @param {Tab} tab */
export function applyEmulation(tab) {
  endEmulation(tab);
  const { userAgent, offline } = tab.platformState.emulation ?? {};
  if (!userAgent && !offline) return;
  const listener = (/** @type {{requestHeaders: {name: string}[]}} */ { requestHeaders }) => {
    const others = requestHeaders.filter(({ name }) => name.toLowerCase() !== "user-agent");
    return offline ? { cancel: true } : { requestHeaders: [...others, { name: "User-Agent", value: userAgent }] };
  };
  listeners.set(tab, listener);
  const filter = { urls: ["<all_urls>"], tabId: tab.id };
  firefox.webRequest.onBeforeSendHeaders.addListener(/** @type {any} */ (listener), filter, [
    "blocking",
    "requestHeaders",
  ]);
}

/** @param {Call} call @param {Emulation | undefined} emulation */
export async function emulate({ tab }, emulation) {
  tab.platformState.emulation = emulation;
  applyEmulation(tab);
}
