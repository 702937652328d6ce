// Closes agents' tab groups once they have been idle for hours. It needs no bridge.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { settings } from "../policy/settings.js";
import { closeUnlessUnsaved } from "./closing.js";
import { knownTab, knownTabs, saveTabs } from "./tabs.js";

/** @import { Tab } from "./tabs.js" */

const ALARM = "cleanup";
const PERIOD_MINUTES = 5;
const HOUR_MS = 3_600_000;

/** @param {Promise<unknown>} loaded Any of these events may be what wakes the background. */
export async function watchIdleness(loaded) {
  api.alarms.onAlarm.addListener(({ name }) => name === ALARM && loaded.then(() => sweep(Date.now())));
  api.tabs.onActivated.addListener(({ tabId }) => loaded.then(() => refreshGroupOf(tabId)));
  api.tabs.onUpdated.addListener((tabId, { url }) => url && loaded.then(() => refreshGroupOf(tabId)));
  // A reload changes no URL.
  api.webNavigation.onCommitted.addListener(
    ({ tabId, frameId }) => frameId || loaded.then(() => refreshGroupOf(tabId)),
  );
  // Creating it again would put it off each time that Chrome restarts the worker.
  if (!(await api.alarms.get(ALARM))) await api.alarms.create(ALARM, { periodInMinutes: PERIOD_MINUTES });
}

/** @param {number} tabId */
async function refreshGroupOf(tabId) {
  const grouped = knownTabs().filter((tab) => tab.groupId !== undefined);
  // A command refreshes its tab by itself.
  if (!grouped.length || knownTab(tabId)?.calls.size) return;
  const info = await api.tabs.get(tabId).catch(ignore);
  const members = grouped.filter((tab) => tab.groupId === info?.groupId);
  for (const tab of members) tab.activeAt = Date.now();
  if (members.length) await saveTabs();
}

/** @param {chrome.tabs.Tab} info */
function isBusy({ id = -1, active, audible }) {
  const tab = knownTab(id);
  return active || audible || (tab !== undefined && (tab.calls.size > 0 || tab.awaitsHuman));
}

/** @param {number} now @param {chrome.tabs.Tab[]} [tabs] As the browser lists them. */
export async function sweep(now, tabs) {
  const open = tabs ?? (await api.tabs.query({}));
  const groupIds = new Set(knownTabs().flatMap((tab) => tab.groupId ?? []));
  /** @type {Tab[]} */
  const expired = [];
  for (const groupId of groupIds) {
    const inside = open.filter((info) => info.groupId === groupId);
    const ours = knownTabs().filter(
      (tab) => tab.groupId === groupId && inside.some((info) => info.id === tab.id && !info.pinned),
    );
    if (inside.some(isBusy)) for (const tab of ours) tab.activeAt = now;
    const idleMs = now - Math.max(...ours.flatMap((tab) => [tab.activeAt, tab.usedAt, tab.lastCallAt]));
    if (settings.idleHours > 0 && idleMs >= settings.idleHours * HOUR_MS) {
      expired.push(...ours.filter((tab) => tab.mark === "none"));
    }
  }
  if (groupIds.size) await saveTabs();
  await Promise.allSettled(expired.map(closeUnlessUnsaved));
}
