// The user agent and being offline, for one tab's requests. page/hooks/emulation.js tells its scripts the same.

import { on } from "../../background/events.js";
import { callFrame } from "../../background/frames.js";
import { equip, shareConfig } from "../../background/injection.js";
import { firefox } from "./api.js";

/** @typedef {import("../../background/tabs.js").Tab} Tab */

/** @type {Map<Tab, (details: any) => object>} */
const listeners = new Map();

/** @param {Tab} tab */
function stop(tab) {
  const listener = listeners.get(tab);
  if (listener) firefox.webRequest.onBeforeSendHeaders.removeListener(listener);
  listeners.delete(tab);
}

/** @param {Tab} tab */
function apply(tab) {
  stop(tab);
  const { userAgent, offline } = tab.memo.emulation ?? {};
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

/** @type {import("../index.js").Platform["emulate"]} */
export async function emulate(call, emulation) {
  const { tab } = call;
  tab.memo.emulation = emulation;
  apply(tab);
  await call.race(equip(tab));
  shareConfig(tab);
  const told = [...tab.links.keys()].map((frameId) => callFrame(call, frameId, "shareEmulation", {}, { refs: false }));
  await Promise.allSettled(told);
}

export function followEmulation() {
  on("restored", apply);
  on("released", stop);
  on("removed", stop);
  on("connected", (/** @type {Tab} */ tab, /** @type {number} */ frameId) => {
    if (tab.memo.emulation) tab.links.get(frameId)?.tell("shareEmulation");
  });
}
