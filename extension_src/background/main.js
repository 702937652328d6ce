import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { setCommands } from "./dispatch.js";
import { acceptPort } from "./frames.js";
import { link, stayConnected } from "./link.js";
import { followNavigations } from "./navigation.js";
import { followPopups } from "./opening.js";
import { loadProfile } from "./profile.js";
import { followSelection } from "./selection.js";
import { loadSettings } from "./settings.js";
import { forgetTab, knownTab, loadTabs } from "./tabs.js";

/** Called by the built background.js. @param {import("./call.js").Commands} commands */
export async function start(commands) {
  // Chrome wakes a worker only for listeners that were registered before its first await.
  setCommands(commands);
  platform.start();
  followNavigations();
  followPopups();
  followSelection();
  api.runtime.onConnect.addListener(acceptPort);
  api.tabs.onRemoved.addListener(forgetTab);
  api.tabs.onUpdated.addListener((tabId, { discarded, url }) => {
    const tab = knownTab(tabId);
    if (tab && discarded) tab.discarded = true;
    if (tab && url && !tab.links.has(0)) tab.url = url;
  });
  api.runtime.onMessage.addListener((message, sender, respond) => {
    if (sender.url?.startsWith(api.runtime.getURL("")) && message === "status") respond(link);
  });
  // These only wake a worker that was ended.
  api.runtime.onStartup.addListener(() => {});
  api.alarms.onAlarm.addListener(() => {});
  api.alarms.create("wake", { periodInMinutes: 0.5 });

  // No command is taken until the owners are known.
  await Promise.all([loadSettings(), loadProfile()]);
  await loadTabs();
  await stayConnected();
}
