// A session's request for the person. It is answered in the extension's own pages, where no page or tool reaches.

import { api } from "../../platform/api.js";
import { Failure } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { bringForward } from "../tabs/selection.js";
import { knownTab, knownTabs, saveTabs } from "../tabs/tabs.js";
import { repeatChallenge } from "./authentication.js";

/** @import { Call } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const WINDOW = { width: 400, height: 300 };
const WINDOW_MARGIN = { right: 24, top: 110 };
// Time for the answer to reach the bridge before the call's deadline does.
const REPLY_MS = 500;

/** Asks, unless this is the same request again. @param {Tab} tab @param {string} message */
export async function ask(tab, message, pick = false) {
  if (tab.humanRequest?.message !== message || Boolean(tab.humanRequest.pick) !== pick) {
    if (tab.humanRequest && tab.awaitsHuman) Object.assign(tab.humanRequest, { message, pick });
    else tab.humanRequest = { message, pick };
    if (pick) tab.shown = tab.pickedFrameId = undefined;
    await Promise.all([saveTabs(), events.emit("humanRequest"), events.emit("changed"), bringForward(tab.id)]);
    await repeatChallenge(tab);
  }
  if (tab.awaitsHuman) await showWindow(tab);
}

/** One window lists every request, and closes itself after the last. @param {Tab} tab */
function showWindow(tab) {
  return navigator.locks.request("request window", async () => {
    const url = api.runtime.getURL("popup/request.html");
    if ((await api.tabs.query({})).some((info) => (info.pendingUrl ?? info.url) === url)) return;
    const { left = 0, top = 0, width = 0 } = await api.windows.get((await api.tabs.get(tab.id)).windowId);
    const corner = { left: left + width - WINDOW.width - WINDOW_MARGIN.right, top: top + WINDOW_MARGIN.top };
    const options = { url, type: /** @type {const} */ ("popup"), ...WINDOW };
    // Chrome refuses a place that is mostly off the screen.
    await api.windows.create({ ...options, ...corner }).catch(() => api.windows.create(options));
  });
}

/** @param {number} tabId @param {boolean} done */
export async function answerRequest(tabId, done) {
  const tab = knownTab(tabId);
  if (!tab?.humanRequest || !tab.awaitsHuman) return;
  tab.humanRequest.answer = done ? "done" : "declined";
  // What the person did in the tab is no reason for its lease to lapse now.
  tab.usedAt = Date.now();
  tab.watchIdleness();
  await Promise.all([saveTabs(), events.emit("humanRequest"), events.emit("changed")]);
  tab.changed();
}

/** When a call stops waiting for the person. @param {Call} call */
export function replyTime(call) {
  return call.deadline - Math.min(REPLY_MS, (call.deadline - Date.now()) / 3);
}

/** Until the request is answered or withdrawn, or the call is nearly out of time. @param {Call} call @param {Tab} tab */
export async function untilAnswered(call, tab) {
  const request = tab.humanRequest;
  const end = replyTime(call);
  const left = () => end - Date.now();
  while (tab.awaitsHuman && !tab.closed && left() > 0) await call.race(tab.nextChange(left()));
  // An action in `waitForHuman` can take the answer between `askInTab` and `awaitAnswer`.
  const answer = request ? request.answer : tab.lastHumanAnswer;
  if (answer) return answer;
  return tab.awaitsHuman && !tab.closed ? "waiting" : "withdrawn";
}

/** Keeps a session's action back while the person is being asked. @param {Call} call */
export async function waitForHuman(call) {
  const began = Date.now();
  const owned = knownTabs().filter((tab) => tab.owner === call.session);
  for (const tab of owned.filter((one) => one.humanRequest)) {
    const answer = await untilAnswered(call, tab);
    if (answer === "waiting") {
      const remedy = "Call `request_human` again to wait for them.";
      throw new Failure("paused", `still waiting for the user in tab ${tab.id}. Nothing was done. ${remedy}`);
    }
    // The session has moved on, so this answer must not serve a later request in the same words.
    forgetAnswer(tab);
  }
  // An action that was sent before the agent heard of the refusal was not meant to follow one.
  if (owned.some((tab) => (tab.declineReportedAt ?? 0) >= Math.floor(call.began))) {
    throw new Failure("paused", "the user declined your request. Nothing was done. Ask them how to go on.");
  }
  call.targetDeadline = Math.min(call.deadline, call.targetDeadline + Date.now() - began);
}

/** @param {Tab} tab */
export function forgetAnswer(tab) {
  if (!tab.humanRequest?.answer) return;
  tab.lastHumanAnswer = tab.humanRequest.answer;
  if (tab.lastHumanAnswer === "declined") tab.declineReportedAt = Date.now();
  tab.humanRequest = undefined;
  saveTabs();
}
