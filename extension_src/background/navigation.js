// Follows each frame's navigation from its start to its outcome, from the browser's own events.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { fire } from "./events.js";
import { Failure, failedWith, ignore, quote } from "./failure.js";
import { callFrame } from "./frames.js";
import { checkFrame, isConcealed } from "./rules.js";
import { tabInUse } from "./tabs.js";

// The two APIs report one failure in either order, and a navigation that replaces another aborts it first.
const VERDICT_MS = 100;
// After its response a navigation may look aborted and still commit: Firefox says so on moving it to another
// process, and Chrome of the load that it replaces. So only time tells, and a page gets more of it.
const UNSURE_MS = { page: 10_000, other: 1500 };
const PAGE_TYPE = /^(text\/(html|plain|xml)|application\/(xhtml\+xml|xml|json)|image\/)/i;
const DOWNLOAD_TYPE = /^(text\/csv|application\/(octet-stream|zip|gzip|vnd\.(ms-|openxml)))/i;
const ERROR_PAGE_MS = 1500;
const QUIET_NETWORK_MS = 500;

/**
 * @typedef {import("./call.js").TabCall} TabCall
 * @typedef {import("./tabs.js").Tab} Tab
 * @typedef {object} Navigation
 * @property {number} frameId
 * @property {string} url
 * @property {"pending" | "committed" | "sameDocument" | "noContent" | "download" | "aborted" | "failed"} state
 * @property {string} [requestId]
 * @property {number} [status]
 * @property {string} [contentType]
 * @property {string} [error]
 * @property {string} [untoldUrl] Its first address, while only its request has told of it.
 * @property {boolean} [byPerson] It began while the person was using the page.
 * @property {boolean} [reported] A result has told of it.
 */

/** @param {(listener: (details: any) => undefined) => void} listen @param {(tab: Tab, details: any) => void} handle */
function inTabsInUse(listen, handle) {
  listen((details) => {
    const tab = tabInUse(details.tabId);
    if (!tab || details.documentLifecycle === "prerender") return;
    handle(tab, details);
    tab.changed();
  });
}

export function followNavigations() {
  const { webNavigation, webRequest } = api;
  /** @type {chrome.webRequest.RequestFilter} */
  const documents = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] };
  inTabsInUse((listener) => webNavigation.onBeforeNavigate.addListener(listener), foretell);
  inTabsInUse((listener) => webNavigation.onCommitted.addListener(listener), commit);
  inTabsInUse((listener) => webNavigation.onErrorOccurred.addListener(listener), stumble);
  inTabsInUse((listener) => webNavigation.onReferenceFragmentUpdated.addListener(listener), moveWithin);
  inTabsInUse((listener) => webNavigation.onHistoryStateUpdated.addListener(listener), moveWithin);
  inTabsInUse((listener) => webRequest.onBeforeRequest.addListener(listener, documents), request);
  inTabsInUse(
    (listener) => webRequest.onHeadersReceived.addListener(listener, documents, ["responseHeaders"]),
    respond,
  );
  inTabsInUse((listener) => webRequest.onErrorOccurred.addListener(listener, documents), stumble);
}

/** @param {string} url */
const withoutHash = (url) => url.split("#")[0];

/** @param {Navigation} navigation @param {string} url */
function isHeadingFor(navigation, url) {
  return navigation.state === "pending" && withoutHash(navigation.url) === withoutHash(url);
}

/** Firefox may say that a navigation is about to begin when it has been answered. @param {Tab} tab @param {{frameId: number, url: string}} details */
function foretell(tab, details) {
  const current = tab.navigations.get(details.frameId);
  if (current?.untoldUrl === withoutHash(details.url)) current.untoldUrl = undefined;
  else if (!(current?.untoldUrl && details.url === "about:blank")) begin(tab, details);
}

/** @param {Tab} tab @param {{frameId: number, url: string}} details @returns {Navigation} */
function begin(tab, { frameId, url }) {
  const link = tab.links.get(frameId);
  if (link) link.leaving = true;
  const current = tab.navigations.get(frameId);
  if (current && isHeadingFor(current, url)) return current;
  // A new tab's blank page can be announced after its real one has set off.
  if (current?.state === "pending" && url === "about:blank" && tab.url === url) return current;
  /** @type {Navigation} */
  const navigation = { frameId, url, state: "pending", byPerson: tab.isWithPerson };
  tab.navigations.set(frameId, navigation);
  return navigation;
}

/** @param {Tab} tab @param {{frameId: number, url: string, requestId: string, timeStamp: number}} details */
function request(tab, details) {
  const current = tab.navigations.get(details.frameId);
  // Firefox may tell of a request after its page has arrived. Taken for a new navigation, it would never end.
  const isAwaited = current && isHeadingFor(current, details.url);
  if (!isAwaited && details.timeStamp < (tab.commitTimes.get(details.frameId) ?? 0)) return;
  const navigation = current?.requestId === details.requestId ? current : begin(tab, details);
  if (navigation !== current) navigation.untoldUrl = withoutHash(details.url);
  Object.assign(navigation, { url: details.url, requestId: details.requestId, status: undefined, error: undefined });
}

/** @param {Tab} tab @param {{frameId: number, requestId: string, statusCode: number, responseHeaders: {name: string, value?: string}[]}} details */
function respond(tab, { frameId, requestId, statusCode, responseHeaders }) {
  const navigation = tab.navigations.get(frameId);
  if (navigation?.requestId !== requestId) return;
  navigation.status = statusCode === 304 ? 200 : statusCode;
  const header = (/** @type {string} */ wanted) =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
  navigation.contentType = header("content-type") ?? "text/html";
  const saved =
    /^\s*attachment/i.test(header("content-disposition") ?? "") || DOWNLOAD_TYPE.test(navigation.contentType);
  if (statusCode === 204 || statusCode === 205) conclude(tab, navigation, "noContent");
  else if (saved && statusCode < 300) conclude(tab, navigation, "download");
}

/** @param {Tab} tab @param {{frameId: number, url: string, timeStamp: number}} details */
function commit(tab, { frameId, url, timeStamp }) {
  const current = tab.navigations.get(frameId);
  // Firefox commits its error page under the address that failed.
  if (current?.error && !platform.isAbort(current.error) && withoutHash(current.url) === withoutHash(url)) {
    return conclude(tab, current, "failed");
  }
  // Firefox announces the blank document with which a new tab or frame starts, even after its page has set off.
  if (url === "about:blank" && (current?.untoldUrl || (current?.state === "pending" && current.url !== url))) return;
  /** @type {Navigation} */
  const navigation = current?.state === "pending" ? current : { frameId, url, state: "pending" };
  Object.assign(navigation, { url, state: "committed", untoldUrl: undefined });
  if (frameId === 0) {
    tab.navigations.clear();
    tab.commitTimes.clear();
    tab.requests.clear();
    tab.crashed = tab.discarded = false;
    tab.see({ url });
    announce(tab, navigation);
  }
  tab.navigations.set(frameId, navigation);
  // A first blank document can commit after the request for the real one.
  if (url !== "about:blank") tab.commitTimes.set(frameId, timeStamp);
  fire("committed", tab, frameId, url);
}

/** @param {Tab} tab @param {{frameId: number, url: string}} details */
function moveWithin(tab, { frameId, url }) {
  const current = tab.navigations.get(frameId);
  if (frameId === 0) tab.url = url;
  // Pages rewrite their history entry while a real navigation is pending, and just after one.
  if (current?.state === "pending" && (current.requestId || current.url !== url)) return;
  if (current?.state === "pending") conclude(tab, current, "sameDocument");
  else if (current?.state === "committed" && tab.calls.size && !current.reported) return;
  else tab.navigations.set(frameId, { frameId, url, state: "sameDocument" });
}

/** @param {Tab} tab @param {{frameId: number, url: string, error: string, requestId?: string}} details */
function stumble(tab, { frameId, url, error, requestId }) {
  const navigation = tab.navigations.get(frameId);
  if (navigation?.state !== "pending") return;
  if (requestId !== undefined && requestId !== navigation.requestId) return;
  // The error page of the navigation before this one can be announced this late.
  if (requestId === undefined && withoutHash(url) !== withoutHash(navigation.url)) return;
  const unsure = requestId === undefined && platform.isAbort(error);
  // Before the response, the request's own error tells whether this abort is about it.
  if (unsure && navigation.requestId && !navigation.status) return;
  if (requestId !== undefined || !(unsure || navigation.error)) navigation.error = error;
  const expected = navigation.requestId;
  const isPage = PAGE_TYPE.test(navigation.contentType ?? "text/html");
  const verdict = () => {
    if (navigation.state !== "pending" || navigation.requestId !== expected) return;
    navigation.error ??= error;
    // A response that arrives and then leaves the page in place has become a download.
    const stayed = isPage ? "aborted" : "download";
    conclude(tab, navigation, platform.isAbort(navigation.error) ? stayed : "failed");
    tab.changed();
  };
  setTimeout(verdict, unsure ? UNSURE_MS[isPage && expected ? "page" : "other"] : VERDICT_MS);
}

/** @param {Tab} tab @param {Navigation} navigation @param {Navigation["state"]} state */
function conclude(tab, navigation, state) {
  navigation.state = state;
  const link = tab.links.get(navigation.frameId);
  if (link && state !== "failed") link.leaving = false;
}

/** Puts the navigation into the tab's next result, in place of any earlier one. @param {Tab} tab @param {Navigation} navigation */
export function announce(tab, { frameId, url, status }) {
  withdrawAnnouncement(tab);
  if (!isConcealed(url)) tab.notify({ kind: "navigation", frameId, url, status });
}

/** @param {Tab} tab */
export function withdrawAnnouncement(tab) {
  tab.notices = tab.notices.filter((notice) => notice.kind !== "navigation");
}

/**
 * Waits for the outcome of a frame's latest navigation, and for a new page to reach `state`.
 * Without one it waits for domcontentloaded, but only for so long: some loads never end.
 * @param {TabCall} call @param {number} frameId @param {string} [state]
 * @returns {Promise<Navigation>}
 */
export async function finishNavigation(call, frameId, state) {
  const { tab } = call;
  for (;;) {
    const latest = () => /** @type {Navigation} */ (tab.navigations.get(frameId) ?? tab.navigations.get(0));
    if (!(await call.until(() => latest().state !== "pending", call.deadline - Date.now() - 20))) {
      const remedy = "It is still loading: `wait` for it, or stop it with `navigate`.";
      throw new Failure("timeout", `${describeUrl(latest().url)} has not answered yet. ${remedy}`);
    }
    const navigation = latest();
    const { url, error, status } = navigation;
    // Where Chrome fails a request that the site lists refuse, Firefox only aborts it.
    if (["failed", "aborted"].includes(navigation.state)) checkFrame(url);
    if (navigation.state === "failed") {
      // The next call must meet the error page, not the last moments of the page before it.
      await call.until(() => !tab.links.get(navigation.frameId)?.leaving, ERROR_PAGE_MS);
      const reason = `${error}${status ? `, HTTP ${status}` : ""}`;
      throw new Failure(
        "navigation_failed",
        `${describeUrl(url)} did not load (${reason}). Check the address and the server.`,
      );
    }
    if (navigation.state === "noContent") tab.notify({ kind: "stayed", url, status });
    if (navigation.state !== "committed" || url === "about:blank") return navigation;
    checkFrame(url);
    if (state === "commit") return navigation;
    try {
      await untilLoadState(call, state, navigation.frameId);
    } finally {
      navigation.reported = true;
    }
    // webRequest does not see what a service worker answers.
    if (navigation.status === undefined && latest() === navigation) {
      const asked = callFrame(call, navigation.frameId, "responseStatus", {}, { refs: false });
      navigation.status = (await asked.catch(ignore)) || undefined;
      if (navigation.frameId === 0) announce(tab, navigation);
    }
    // The page may have sent itself on while it loaded.
    if (latest() === navigation || latest().state === "sameDocument") return navigation;
  }
}

/** @param {string} url */
function describeUrl(url) {
  return isConcealed(url) ? "the page" : quote(url.slice(0, 300));
}

/** @param {TabCall} call @param {string} [state] @param {number} [frameId] */
export async function untilLoadState(call, state, frameId = 0) {
  const { tab } = call;
  for (let reached = false; !reached; ) {
    await call.until(() => tab.navigations.get(frameId)?.state !== "pending", state ? undefined : 0);
    try {
      const args = { state: state === "networkidle" ? "load" : (state ?? "domcontentloaded"), lenient: !state };
      if (!(await callFrame(call, frameId, "reachLoadState", args, { refs: false }))) {
        tab.note("the page is still loading; this is what has arrived so far");
      }
      reached = true;
    } catch (error) {
      if (!failedWith(error, "disconnected") || !error.navigated) throw error;
    }
  }
  while (state === "networkidle") {
    if (!(await call.until(() => tab.requests.size === 0, call.deadline - Date.now() - 20))) {
      throw new Failure(
        "timeout",
        `the page still has ${tab.requests.size} requests in flight. Wait for its text instead.`,
      );
    }
    if (!(await call.until(() => tab.requests.size > 0, QUIET_NETWORK_MS))) return;
  }
}
