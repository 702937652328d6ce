// A session's request for the person. It is answered in the extension's own pages, where no page or tool reaches.

import { api } from "../platform/api.js";
import { fire } from "./events.js";
import { Failure } from "./failure.js";
import { bringForward } from "./selection.js";
import { knownTab, knownTabs, saveTabs } from "./tabs.js";

const WINDOW = { width: 400, height: 300 };
const WINDOW_MARGIN = { right: 24, top: 110 };
// Time for the answer to reach the bridge before the call's deadline does.
const REPLY_MS = 500;

/**
 * @typedef {import("./call.js").Call} Call
 * @typedef {import("./tabs.js").Tab} Tab
 * @typedef {{message: string, answer?: "done" | "declined"}} Request Kept as the tab's `memo.request`.
 */

/** @param {Tab} tab */
export function isAsking(tab) {
  return tab.memo.request !== undefined && tab.memo.request.answer === undefined;
}

/** Asks, unless this is the same request again. @param {Tab} tab @param {string} message */
export async function ask(tab, message) {
  if (tab.memo.request?.message !== message) {
    if (isAsking(tab)) tab.memo.request.message = message;
    else tab.memo.request = { message };
    await Promise.all([saveTabs(), fire("asking"), fire("changed"), bringForward(tab.id)]);
  }
  if (isAsking(tab)) await showWindow(tab);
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
  if (!tab || !isAsking(tab)) return;
  tab.memo.request.answer = done ? "done" : "declined";
  // What the person did in the tab is no reason for its lease to lapse now.
  tab.usedAt = Date.now();
  tab.watchIdleness();
  await Promise.all([saveTabs(), fire("asking"), fire("changed")]);
  tab.changed();
}

/** Until the request is answered or withdrawn, or the call is nearly out of time. @param {Call} call @param {Tab} tab */
export async function untilAnswered(call, tab) {
  /** @type {Request | undefined} */
  const request = tab.memo.request;
  const end = call.deadline - Math.min(REPLY_MS, (call.deadline - Date.now()) / 3);
  const left = () => end - Date.now();
  while (isAsking(tab) && !tab.closed && left() > 0) await call.race(tab.nextChange(left()));
  // A held action can take the answer between `askInTab` and `awaitAnswer`.
  const answer = request ? request.answer : tab.memo.lastAnswer;
  if (answer) return answer;
  return isAsking(tab) && !tab.closed ? "waiting" : "withdrawn";
}

/** Keeps a session's action back while the person is being asked. @param {Call} call */
export async function holdAction(call) {
  const began = Date.now();
  const owned = knownTabs().filter((tab) => tab.owner === call.session);
  for (const tab of owned.filter((one) => one.memo.request)) {
    const answer = await untilAnswered(call, tab);
    if (answer === "waiting") {
      const remedy = "Call `request_human` again to wait for them.";
      throw new Failure("paused", `still waiting for the user in tab ${tab.id}. Nothing was done. ${remedy}`);
    }
    // The session has moved on, so this answer must not serve a later request in the same words.
    forgetAnswer(tab);
  }
  // An action that was sent before the agent heard of the refusal was not meant to follow one.
  if (owned.some((tab) => tab.memo.refusalToldAt >= Math.floor(call.began))) {
    throw new Failure("paused", "the user declined your request. Nothing was done. Ask them how to go on.");
  }
  call.patience = Math.min(call.deadline, call.patience + Date.now() - began);
}

/** @param {Tab} tab */
export function forgetAnswer(tab) {
  if (!tab.memo.request?.answer) return;
  tab.memo.lastAnswer = tab.memo.request.answer;
  if (tab.memo.lastAnswer === "declined") tab.memo.refusalToldAt = Date.now();
  tab.memo.request = undefined;
  saveTabs();
}
