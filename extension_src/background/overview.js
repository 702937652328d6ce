// What the extension's own pages show, and what their buttons do.

import { api } from "../platform/api.js";
import { messageOf } from "./failure.js";
import { nameOfSession } from "./groups.js";
import { answerRequest, isAsking } from "./human.js";
import { link } from "./link.js";
import { describeProfile } from "./profile.js";
import { isOwnPage } from "./rules.js";
import { bringForward } from "./selection.js";
import { knownTab, knownTabs, release } from "./tabs.js";

async function overview() {
  const open = await api.tabs.query({});
  const { owners, name, capabilities } = describeProfile();
  const sessions = owners.map((key) => {
    const owned = knownTabs().filter((tab) => tab.owner === key);
    const latest = owned.reduce((a, b) => (b.lastAction.at > a.lastAction.at ? b : a));
    const tabs = owned.map((tab) => {
      const { title = "", url = "" } = open.find((info) => info.id === tab.id) ?? {};
      /** @type {string | undefined} */
      const request = isAsking(tab) ? tab.memo.request.message : undefined;
      return { id: tab.id, title, url, leased: !tab.opened, mark: tab.mark, request };
    });
    const names = [nameOfSession(key), owned.find((tab) => tab.label)?.label].filter(Boolean);
    return { name: names.join(" · ") || `Session ${key.slice(0, 4)}`, lastAction: latest.lastAction, tabs };
  });
  return { link, name, hasDebugger: capabilities.includes("trustedInput"), sessions };
}

/** @typedef {Awaited<ReturnType<typeof overview>>} Overview */

/** @param {number} tabId */
async function takeBack(tabId) {
  const tab = knownTab(tabId);
  if (!tab?.owner) return;
  tab.takenFrom = tab.owner;
  await release(tab);
}

/** @type {Record<string, (tabId: number) => unknown>} */
const BUTTONS = {
  look: () => {},
  show: bringForward,
  release: takeBack,
  done: (tabId) => answerRequest(tabId, true),
  decline: (tabId) => answerRequest(tabId, false),
};

/** @param {Promise<unknown>} loaded */
export function serveOwnPages(loaded) {
  api.runtime.onMessage.addListener(({ button, tabId }, sender, respond) => {
    // Content scripts can send messages too, and they live in pages.
    if (!isOwnPage(sender.url ?? "")) return false;
    loaded
      .then(() => BUTTONS[button](tabId))
      .then(overview)
      .then(respond, (error) => respond({ error: messageOf(error) }));
    return true;
  });
}
