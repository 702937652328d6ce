// Ask: a session's request for a site. It is answered in the extension's own pages, where no page or tool reaches.

import { api } from "../../platform/api.js";
import { Failure, ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { withRule } from "../policy/levels.js";
import { keepAnswer } from "../policy/sessions.js";
import { saveSiteAccess } from "../policy/settings.js";
import { siteText } from "../policy/sites.js";
import { SiteRefusal, siteToAskFor, verdictFor } from "../policy/verdict.js";
import { updateBlocking } from "./blocking.js";
import { replyTime } from "./human.js";

/** @import { Call } from "../core/call.js" */

/** @typedef {{id: number, session: string, label: string, tool: string, url: string, site: string}} SiteRequest */
/** @typedef {"session" | "always" | "no"} Choice */

const POLL_MS = 50;
// A page that sends its agent to site after site must not bury the person in requests.
const REQUESTS_PER_SESSION = 5;

/** @type {SiteRequest[]} A request outlasts its call, so that a late answer serves the next one. */
let requests = [];
// Unique across restarts of the background, as the page that shows a request outlives those.
let lastId = Date.now();

/** @param {{url: string, session: string}} request */
function isUnanswered({ url, session }) {
  const { level, declined } = verdictFor(url, session);
  return level === "ask" && !declined;
}

/** Those that no answer and no change of the rules has settled. */
export function siteRequests() {
  requests = requests.filter(isUnanswered);
  return requests;
}

/** @param {string} session */
export function withdrawSiteRequests(session) {
  requests = requests.filter((request) => request.session !== session);
  events.emit("changed");
}

/** @param {number} id @param {Choice} choice */
export async function answerSiteRequest(id, choice) {
  const request = siteRequests().find((one) => one.id === id);
  if (!request) return;
  if (choice === "always") await saveSiteAccess((access) => withRule(access, request.site, "allowed"));
  else keepAnswer(request.session, { ...siteToAskFor(request.url), approved: choice === "session" });
  events.emit("changed");
}

/** In a tab that is not selected, as Firefox gives every new window the focus. It closes itself after the last answer. */
function showRequests() {
  return navigator.locks.request("site requests", async () => {
    const url = api.runtime.getURL("popup/request.html#sites");
    if ((await api.tabs.query({})).some((info) => (info.pendingUrl ?? info.url) === url)) return;
    const { windowId } = await api.tabs.create({ url, active: false });
    await api.windows.update(windowId, { drawAttention: true });
  });
}

/** @param {Call} call @param {string} url */
function addRequest({ session, label, tool }, url) {
  const site = siteText(siteToAskFor(url));
  const own = siteRequests().filter((request) => request.session === session);
  if (own.some((request) => request.site === site)) return;
  if (own.length >= REQUESTS_PER_SESSION) {
    const cause = `They were not asked, as ${own.length} requests of this session are waiting for them.`;
    throw new SiteRefusal(url, verdictFor(url, session), cause);
  }
  requests.push({ id: ++lastId, session, label, tool, url, site });
  events.emit("changed");
  // With no window open, the toolbar button still has the request.
  showRequests().catch(ignore);
}

/** Asks, and returns once the session may use the site. @param {Call} call @param {string} url @param {string} outcome */
export async function awaitApproval(call, url, outcome) {
  const { session } = call;
  const [began, end] = [Date.now(), replyTime(call)];
  if (isUnanswered({ url, session })) addRequest(call, url);
  while (isUnanswered({ url, session }) && Date.now() < end) await call.sleep(Math.min(POLL_MS, end - Date.now()));
  const verdict = verdictFor(url, session);
  if (isUnanswered({ url, session })) {
    const next = "Their browser shows the request: tell them, and call again once they have answered.";
    throw new SiteRefusal(url, verdict, `${outcome} ${next}`);
  }
  if (verdict.level === "ask" || verdict.level === "blocked") throw new SiteRefusal(url, verdict, outcome);
  call.targetDeadline = Math.min(call.deadline, call.targetDeadline + Date.now() - began);
  await call.race(updateBlocking());
}

/** For a call that Ask stopped half way, and that cannot safely be taken up again. @param {string} what */
export function approvedTooLate(what) {
  return new Failure(
    "not_approved",
    `${what} before the user approved the site. It is approved now: look, then go on.`,
  );
}
