// Chrome gives a tab that was discarded no size until it is selected, so nothing in it could be clicked.

import { host } from "../host.js";
import { cdp } from "./cdp.js";
import { whyNoDebugger } from "./debugger.js";

/** @import { Call, Tab } from "../interface.js" */

/** @type {WeakSet<Tab>} */
const sizeless = new WeakSet();
/** @type {WeakSet<Tab>} */
const unrendered = new WeakSet();

/** @param {Call} call @param {string} _url */
export async function afterDiscard({ tab }, _url) {
  sizeless.add(tab);
}

/** @param {Tab} tab */
export function isRendered(tab) {
  return !unrendered.has(tab);
}

/** Gives such a tab the size of its window's selected tab. @param {Call} call */
export async function ensureViewport(call) {
  const { tab } = call;
  if (whyNoDebugger(tab) || tab.platformState.emulation?.width || !sizeless.delete(tab)) return;
  const own = await chrome.tabs.get(tab.id);
  if (own.active || own.width) return;
  unrendered.add(tab);
  const [{ width, height }] = await chrome.tabs.query({ windowId: own.windowId, active: true });
  const size = { width, height, deviceScaleFactor: 0, mobile: false };
  await call.race(cdp(tab, "Emulation.setDeviceMetricsOverride", size));
}

export function watchRendering() {
  chrome.tabs.onActivated.addListener(({ tabId }) => {
    const tab = host.knownTab(tabId);
    if (tab) unrendered.delete(tab);
  });
}
