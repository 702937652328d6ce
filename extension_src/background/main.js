import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { showBadge } from "./badge.js";
import { followBlocking, updateBlocking } from "./blocking.js";
import { followIdleness } from "./cleanup.js";
import { addCommands, runningCalls } from "./dispatch.js";
import { on } from "./events.js";
import { acceptPort } from "./frames.js";
import { recallNames } from "./groups.js";
import { shareConfig } from "./injection.js";
import { stayConnected } from "./link.js";
import { followNavigations } from "./navigation.js";
import { followPopups } from "./opening.js";
import { serveOwnPages } from "./overview.js";
import { loadProfile } from "./profile.js";
import { enforceOn } from "./rules.js";
import { followSelection } from "./selection.js";
import { loadSettings, settings } from "./settings.js";
import { forgetTab, knownTab, knownTabs, loadTabs, release, replaceTab } from "./tabs.js";
// These only answer content scripts.
import "./hover-styles.js";
import "./stand-ins.js";

/** Called by the built background.js. @param {import("./dispatch.js").CommandModule[]} modules */
export async function start(modules) {
  // Chrome wakes a worker only for listeners that were registered before its first await.
  const loaded = load();
  modules.forEach(addCommands);
  platform.start();
  followNavigations();
  followPopups();
  followSelection();
  followBlocking();
  followIdleness(loaded);
  serveOwnPages(loaded);
  api.runtime.onConnect.addListener(acceptPort);
  api.tabs.onRemoved.addListener(forgetTab);
  api.tabs.onActivated.addListener(({ tabId }) => {
    const tab = knownTab(tabId);
    if (tab) tab.undrawn = false;
  });
  api.tabs.onReplaced.addListener(replaceTab);
  api.tabs.onUpdated.addListener((tabId, { discarded, url }) => {
    const tab = knownTab(tabId);
    if (tab && discarded) tab.discarded = true;
    // Firefox may call a tab blank as it discards it.
    if (tab && url && url !== "about:blank" && !tab.links.has(0)) tab.url = url;
  });
  // This and the alarm only wake a worker that was ended.
  api.runtime.onStartup.addListener(() => {});
  api.alarms.create("wake", { periodInMinutes: 0.5 });

  // No command is taken until the owners are known.
  await loaded;
  on("settings", applySettings);
  on("changed", showBadge);
  showBadge();
  await stayConnected();
}

async function load() {
  await Promise.all([loadSettings(), loadProfile()]);
  await loadTabs();
  await Promise.all([updateBlocking(), recallNames()]).catch(console.error);
}

/** A change holds at once, for work that is under way too. */
function applySettings() {
  enforceOn(runningCalls());
  for (const tab of knownTabs()) {
    if (tab.inUse && tab.incognito && !settings.allowPrivate) release(tab);
    else shareConfig(tab);
  }
}
