// What the extension's own pages show, and what their buttons do.

import { api } from "../../platform/api.js";
import { messageOf } from "../../shared/failure.js";
import { answerSiteRequest, siteRequests } from "../access/approvals.js";
import { answerRequest } from "../access/human.js";
import { describeProfile } from "../connection/profile.js";
import { connection } from "../connection/socket.js";
import { isOwnPage } from "../policy/rules.js";
import { discardRecording, recorderOverview, recordTab, saveRecording, stopRecording } from "../recorder/recording.js";
import { nameOfSession } from "../tabs/groups.js";
import { bringForward } from "../tabs/selection.js";
import { latestSteps } from "../tabs/steps.js";
import { knownTab, knownTabs, release } from "../tabs/tabs.js";

/** @param {string} key @param {string} [label] */
function shownName(key, label) {
  return [nameOfSession(key), label].filter(Boolean).join(" · ") || `Session ${key.slice(0, 4)}`;
}

async function overview() {
  const open = await api.tabs.query({});
  const { name, capabilities } = describeProfile();
  const sessions = [...new Set(knownTabs().flatMap((tab) => tab.sessions))].map((key) => {
    const used = knownTabs().filter((tab) => tab.sessions.includes(key));
    const latest = used.reduce((a, b) => (b.lastAction.at > a.lastAction.at ? b : a));
    const tabs = used.map((tab) => {
      const { title = "", url = "" } = open.find((info) => info.id === tab.id) ?? {};
      const request = tab.awaitsHuman ? tab.humanRequest?.message : undefined;
      return { id: tab.id, title, url, leased: !tab.opened, mark: tab.mark, request };
    });
    return {
      name: shownName(key, used.find((tab) => tab.label)?.label),
      lastAction: latest.lastAction,
      tabs,
      steps: latestSteps(key),
    };
  });
  const asked = siteRequests().map(({ id, session, label, site, tool }) => ({
    id,
    name: shownName(session, label),
    site,
    tool,
  }));
  return {
    connection,
    name,
    hasDebugger: capabilities.includes("trustedInput"),
    sessions,
    siteRequests: asked,
    recorder: await recorderOverview(),
  };
}

/** @typedef {Awaited<ReturnType<typeof overview>>} Overview */

/** @param {number} tabId */
async function takeBack(tabId) {
  const tab = knownTab(tabId);
  if (!tab?.isCaptured) return;
  [tab.takenFrom] = tab.sessions;
  await release(tab);
}

/** @type {Record<string, (id: number, form: never) => unknown>} Each gets the id of a tab or of a request for a site, and its form. */
const BUTTONS = {
  refresh: () => {},
  show: bringForward,
  release: takeBack,
  done: (tabId) => answerRequest(tabId, true),
  decline: (tabId) => answerRequest(tabId, false),
  approve: (id) => answerSiteRequest(id, "session"),
  always: (id) => answerSiteRequest(id, "always"),
  refuse: (id) => answerSiteRequest(id, "no"),
  record: recordTab,
  stopRecording,
  discardRecording,
  saveRecording: (_id, naming) => saveRecording(naming),
};

/** @param {Promise<unknown>} loaded */
export function serveOwnPages(loaded) {
  api.runtime.onMessage.addListener(({ button, id, form }, sender, respond) => {
    // Content scripts can send messages too, and they live in pages.
    if (!isOwnPage(sender.url ?? "")) return false;
    loaded
      .then(() => BUTTONS[button](id, /** @type {never} */ (form)))
      .then(overview)
      .then(respond, (error) => respond({ error: messageOf(error) }));
    return true;
  });
}
