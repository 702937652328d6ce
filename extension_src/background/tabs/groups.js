// The tab group that shows the person which tabs are an agent's.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { knownTabs, saveTabs } from "./tabs.js";

/** @import { Tab } from "./tabs.js" */

const DEFAULT_TITLE = "MCP Automation";

/** By session, for when its group has gone with its last tab. @type {Map<string | undefined, string>} */
const titles = new Map();
/** The blank tab without which no window can be made, by window. @type {Map<number | undefined, number | undefined>} */
const placeholders = new Map();

/** One at a time, so that parallel opens make one window and one group. @template T @param {() => Promise<T>} work */
function withGroupsLock(work) {
  return navigator.locks.request("groups", work);
}

/** A session's tabs that the person has not moved out of its group. @param {string | undefined} session */
async function groupedTabs(session) {
  const members = knownTabs().filter((tab) => tab.owner === session && tab.opened && tab.groupId !== undefined);
  const open = members.length ? await api.tabs.query({}) : [];
  return open.filter((info) => members.some((tab) => tab.id === info.id && tab.groupId === info.groupId));
}

/** @param {string} session @param {chrome.tabs.Tab} [opener] @returns {Promise<number | undefined>} */
export function windowForNewTab(session, opener) {
  return withGroupsLock(async () => {
    const incognito = opener?.incognito ?? false;
    const [windows, grouped, last] = await Promise.all([
      api.windows.getAll(),
      groupedTabs(session),
      api.windows.getLastFocused().catch(ignore),
    ]);
    const usable = windows.filter((one) => one.type === "normal" && one.incognito === incognito).map((one) => one.id);
    const preferred = [opener?.windowId, ...grouped.map((info) => info.windowId), last?.id, ...usable];
    const existing = preferred.find((id) => usable.includes(id));
    if (existing !== undefined) return existing;
    const made = await api.windows.create({ url: "about:blank", focused: false, incognito });
    placeholders.set(made?.id, made?.tabs?.[0]?.id);
    return made?.id;
  });
}

/** @param {Tab} tab @param {string} [title] */
export function addToGroup(tab, title) {
  if (title) titles.set(tab.owner, title);
  return withGroupsLock(async () => {
    const [{ windowId }, grouped] = await Promise.all([api.tabs.get(tab.id), groupedTabs(tab.owner)]);
    const placeholder = placeholders.get(windowId);
    placeholders.delete(windowId);
    if (placeholder !== undefined) await api.tabs.remove(placeholder).catch(ignore);
    const existing = grouped.find((info) => info.windowId === windowId)?.groupId;
    const where = existing === undefined ? { createProperties: { windowId } } : { groupId: existing };
    tab.groupId = await api.tabs.group({ tabIds: [tab.id], ...where });
    saveTabs();
    if (title || existing === undefined) {
      await api.tabGroups.update(tab.groupId, { title: titles.get(tab.owner) ?? DEFAULT_TITLE, color: "blue" });
    }
  });
}

/** Browsers save a group that is closed with its tabs, but forget one that its last tab has left. @param {Tab} tab */
export async function leaveGroup(tab) {
  if (tab.groupId === undefined) return;
  await withGroupsLock(() => api.tabs.ungroup(tab.id).catch(ignore));
}

/** The `sessionName` that a session gave. @param {string} session */
export function nameOfSession(session) {
  return titles.get(session);
}

/** @param {string} session */
export function forgetSession(session) {
  titles.delete(session);
}

/** After a restart of the background, the groups themselves tell their names. */
export async function restoreGroupTitles() {
  for (const { id, title } of await api.tabGroups.query({})) {
    const owner = knownTabs().find((tab) => tab.opened && tab.groupId === id)?.owner;
    if (owner && title && title !== DEFAULT_TITLE) titles.set(owner, title);
  }
}
