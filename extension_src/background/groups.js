// The tab group that shows the person which tabs are an agent's.

import { api } from "../platform/api.js";
import { knownTabs } from "./tabs.js";

const DEFAULT_TITLE = "MCP Automation";

/** @param {string} _session @param {chrome.tabs.Tab} [opener] @returns {Promise<number | undefined>} */
export async function windowForNewTab(_session, opener) {
  const windows = await api.windows.getAll({ windowTypes: ["normal"] });
  const usable = windows.filter((window) => window.incognito === (opener?.incognito ?? false));
  const chosen = usable.find((window) => window.id === opener?.windowId) ?? usable.find((window) => window.focused);
  return (chosen ?? usable[0] ?? (await api.windows.create({ focused: false })))?.id;
}

/** @param {import("./tabs.js").Tab} tab @param {string} [title] */
export function addToGroup(tab, title) {
  // One at a time, so that parallel opens make one group.
  return navigator.locks.request("groups", async () => {
    const { windowId } = await api.tabs.get(tab.id);
    const siblings = knownTabs().filter((other) => other.owner === tab.owner && other.opened && other !== tab);
    const infos = await Promise.all(siblings.map((other) => api.tabs.get(other.id)));
    const existing = infos.find((info) => info.windowId === windowId && info.groupId >= 0)?.groupId;
    const where = existing === undefined ? { createProperties: { windowId } } : { groupId: existing };
    const groupId = await api.tabs.group({ tabIds: [tab.id], ...where });
    if (title || existing === undefined)
      await api.tabGroups.update(groupId, { title: title || DEFAULT_TITLE, color: "blue" });
  });
}
