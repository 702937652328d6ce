// What a discarded tab lacks once it has been reloaded in the background.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { finishNavigation, wakeDiscarded } from "./navigation.js";

const RESTORE_MS = 1000;

/** @typedef {import("./call.js").TabCall} TabCall */

/** @param {TabCall} call */
export async function wake(call) {
  const { tab } = call;
  const { url } = tab;
  await wakeDiscarded(call);
  if (!/^https?:/.test(url) || tab.url !== "about:blank") return;
  // Firefox shows a blank page first, and stays there if it had not yet recorded the tab's history.
  const restoring = () => tab.navigations.get(0)?.url !== "about:blank";
  if (!(await call.until(restoring, RESTORE_MS))) await api.tabs.update(tab.id, { url });
  await call.until(restoring);
  await finishNavigation(call, 0);
}

/** Chrome gives a woken tab no size until it is selected, so nothing in it could be clicked. @param {TabCall} call */
export async function lendSize(call) {
  const { tab } = call;
  if (platform.whyNoDebugger(tab) || tab.memo.emulation?.width) return;
  tab.sizeless = false;
  const { windowId } = await api.tabs.get(tab.id);
  const [{ id, width, height }] = await api.tabs.query({ windowId, active: true });
  if (id === tab.id) return;
  const size = { width, height, deviceScaleFactor: 0, mobile: false };
  await call.race(platform.cdp(tab, "Emulation.setDeviceMetricsOverride", size));
}
