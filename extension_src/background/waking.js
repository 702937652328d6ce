// Reloads a discarded tab in the background, and supplies what it then lacks.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { finishNavigation } from "./navigation.js";

/** @typedef {import("./call.js").TabCall} TabCall */

/** Reloading revives a discarded tab without selecting it. @param {TabCall} call */
export async function wake(call) {
  const { tab } = call;
  const { url } = tab;
  await api.tabs.reload(tab.id);
  await call.until(() => !tab.discarded || tab.navigations.get(0)?.state === "failed");
  tab.note("the browser had unloaded this tab, so it was loaded again");
  await finishNavigation(call, 0);
  await platform.afterWaking(call, url);
}

/** Chrome gives a woken tab no size until it is selected, so nothing in it could be clicked. @param {TabCall} call */
export async function lendSize(call) {
  const { tab } = call;
  if (platform.whyNoDebugger(tab) || tab.memo.emulation?.width) return;
  tab.sizeless = false;
  const own = await api.tabs.get(tab.id);
  if (own.active || own.width) return;
  tab.undrawn = true;
  const [{ width, height }] = await api.tabs.query({ windowId: own.windowId, active: true });
  const size = { width, height, deviceScaleFactor: 0, mobile: false };
  await call.race(platform.cdp(tab, "Emulation.setDeviceMetricsOverride", size));
}
