// Chrome gives a woken tab no size until it is selected, so nothing in it could be clicked.

import { cdp, whyNoDebugger } from "./debugger.js";

/** @typedef {import("../../background/call.js").TabCall} TabCall */

/** @type {WeakSet<TabCall["tab"]>} */
const sizeless = new WeakSet();

/** @param {TabCall} call */
export async function noteWoken({ tab }) {
  sizeless.add(tab);
}

/** @param {TabCall} call */
export async function lendSize(call) {
  const { tab } = call;
  if (whyNoDebugger(tab) || tab.memo.emulation?.width || !sizeless.delete(tab)) return;
  const own = await chrome.tabs.get(tab.id);
  if (own.active || own.width) return;
  tab.undrawn = true;
  const [{ width, height }] = await chrome.tabs.query({ windowId: own.windowId, active: true });
  const size = { width, height, deviceScaleFactor: 0, mobile: false };
  await call.race(cdp(tab, "Emulation.setDeviceMetricsOverride", size));
}
