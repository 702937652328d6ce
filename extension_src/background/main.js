import { api } from "../platform/api.js";
import { watchAuthentication } from "./access/authentication.js";
import { updateBlocking, watchBlocking } from "./access/blocking.js";
import { offerPointing } from "./access/pointing.js";
import { loadSecrets } from "./capture/secrets.js";
import { loadProfile } from "./connection/profile.js";
import { stayConnected } from "./connection/socket.js";
import { runningCalls } from "./core/call.js";
import { events } from "./core/events.js";
import { frameEvents } from "./frame-events.js";
import { acceptPort } from "./frames/frames.js";
import { sendConfig } from "./frames/injection.js";
import { watchNavigations } from "./frames/navigation.js";
import { startPlatform } from "./platform-host.js";
import { watchExclusion } from "./policy/exclusion.js";
import { loadNamedSecrets } from "./policy/named-secrets.js";
import { enforceOn } from "./policy/rules.js";
import { loadSessionAccess } from "./policy/sessions.js";
import { loadSettings, settings } from "./policy/settings.js";
import { offerRecording } from "./recorder/recording.js";
import { loadRecorder } from "./recorder/store.js";
import { watchPersonsUse } from "./tabs/before-unload.js";
import { watchIdleness } from "./tabs/cleanup.js";
import { restoreGroupTitles } from "./tabs/groups.js";
import { loadListeners } from "./tabs/listeners.js";
import { watchPopups } from "./tabs/opening.js";
import { watchPdfPages } from "./tabs/pdf-pages.js";
import { watchPostedPages } from "./tabs/posted-pages.js";
import { watchReferrerPolicies } from "./tabs/referrer.js";
import { watchSelection } from "./tabs/selection.js";
import { forgetTab, knownTab, knownTabs, loadTabs, release, replaceTab } from "./tabs/tabs.js";
import { showBadge } from "./ui/badge.js";
import { showFirstRun } from "./ui/first-run.js";
import { serveOwnPages } from "./ui/overview.js";

/** Called by the built background.js. */
export async function start() {
  // Chrome wakes a worker only for listeners that were registered before its first await.
  const loaded = load();
  startPlatform();
  watchReferrerPolicies();
  watchExclusion();
  watchNavigations();
  watchPdfPages();
  watchPostedPages();
  watchAuthentication();
  watchPopups();
  watchSelection();
  watchPersonsUse();
  watchBlocking();
  watchIdleness(loaded);
  serveOwnPages(loaded);
  offerPointing(loaded);
  offerRecording(loaded);
  api.runtime.onConnect.addListener((port) => acceptPort(port, frameEvents));
  api.tabs.onRemoved.addListener(forgetTab);
  api.tabs.onReplaced.addListener(replaceTab);
  api.tabs.onUpdated.addListener((tabId, { discarded, frozen, url }) => {
    const tab = knownTab(tabId);
    if (tab && discarded) tab.discarded = true;
    if (tab && frozen !== undefined) tab.frozen = frozen;
    // Firefox may call a tab blank as it discards it.
    if (tab && url && url !== "about:blank" && !tab.ports.has(0)) tab.url = url;
  });
  // This and the alarm only wake a worker that was ended.
  api.runtime.onStartup.addListener(() => {});
  api.alarms.create("wake", { periodInMinutes: 0.5 });

  // No command is taken until the owners are known.
  await loaded;
  events.on("settings", applySettings);
  events.on("changed", showBadge);
  showBadge();
  showFirstRun();
  await stayConnected();
}

async function load() {
  await Promise.all([
    loadSettings(),
    loadProfile(),
    loadSecrets(),
    loadNamedSecrets(),
    loadListeners(),
    loadRecorder(),
  ]);
  await loadTabs();
  await loadSessionAccess(knownTabs().map((tab) => tab.owner));
  await Promise.all([updateBlocking(), restoreGroupTitles()]).catch(console.error);
}

/** A change holds at once, for work that is under way too. */
function applySettings() {
  enforceOn([...runningCalls.values()]);
  for (const tab of knownTabs()) {
    if (tab.inUse && tab.incognito && !settings.allowPrivate) release(tab);
    else sendConfig(tab);
  }
}
