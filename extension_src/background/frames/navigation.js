// Feeds the browser's navigation events to each tab's tracker, and lets a call wait for a navigation's outcome.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { isAppLink } from "../../shared/app-links.js";
import { Failure, failedWith, ignore, isPdfViewer, quote } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { maskNamedSecrets } from "../policy/named-secrets.js";
import { checkFrame, checkNotReadOnly, isConcealed } from "../policy/rules.js";
import { promptFailure } from "../tabs/prompts.js";
import { tabInUse } from "../tabs/tabs.js";
import { callFrame } from "./frames.js";
import { NavigationTracker } from "./navigation-tracker.js";

/** @import { LoadState } from "../../shared/protocol.js" */
/** @import { OperationArgs } from "../../shared/types.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */
/** @import { Navigation } from "./navigation-tracker.js" */

const ERROR_PAGE_MS = 1500;
const QUIET_NETWORK_MS = 500;

/** @type {WeakMap<Tab, NavigationTracker>} */
const trackers = new WeakMap();

/** @param {Tab} tab */
function createTracker(tab) {
  return new NavigationTracker(tab.navigations, {
    isAbort: (error) => platform.isAbort(error),
    setTimeout(callback, ms) {
      setTimeout(() => {
        callback();
        tab.changed();
      }, ms);
    },
    tabUrl: () => tab.url,
    isWithPerson: () => tab.isWithPerson,
    hasRunningCall: () => tab.calls.size > 0,
    setLeaving(frameId, leaving) {
      const port = tab.ports.get(frameId);
      if (port) port.leaving = leaving;
    },
    onCommit(navigation) {
      const { frameId, url } = navigation;
      if (frameId === 0) {
        tab.requests.clear();
        tab.crashed = tab.discarded = tab.frozen = false;
        tab.setPageInfo({ url });
        reportNavigation(tab, navigation);
      }
      events.emit("committed", tab, frameId, url);
    },
  });
}

/** @param {Tab} tab */
export function trackerOf(tab) {
  const tracker = trackers.get(tab) ?? createTracker(tab);
  trackers.set(tab, tracker);
  return tracker;
}

/**
 * A listener that handles the events of tabs in use.
 * @template {{tabId: number, frameId: number, url: string, method?: string, documentLifecycle?: string}} Details
 * @param {(tracker: NavigationTracker, details: Details, tab: Tab) => void} handle @returns {(details: Details) => undefined}
 */
function listener(handle) {
  return (details) => {
    const tab = tabInUse(details.tabId);
    if (!tab || details.documentLifecycle === "prerender") return;
    handle(trackerOf(tab), details, tab);
    const navigation = tab.navigations.get(details.frameId);
    if (details.method && navigation?.url === details.url) navigation.method = details.method;
    tab.changed();
  };
}

export function watchNavigations() {
  const { webNavigation, webRequest } = api;
  /** @type {chrome.webRequest.RequestFilter} */
  const documents = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] };
  /** @type {(details: {tabId: number, frameId: number, url: string, error: string}) => undefined} */
  const onError = listener((tracker, details) => tracker.onErrorOccurred(details));
  const onSameDocument = listener((tracker, details, tab) => {
    if (details.frameId === 0) tab.url = details.url;
    tracker.onSameDocumentNavigation(details);
  });
  webNavigation.onBeforeNavigate.addListener(listener((tracker, details) => tracker.onBeforeNavigate(details)));
  webNavigation.onCommitted.addListener(listener((tracker, details) => tracker.onCommitted(details)));
  webNavigation.onErrorOccurred.addListener(onError);
  webNavigation.onReferenceFragmentUpdated.addListener(onSameDocument);
  webNavigation.onHistoryStateUpdated.addListener(onSameDocument);
  webRequest.onBeforeRequest.addListener(
    listener((tracker, details) => tracker.onBeforeRequest(details)),
    documents,
  );
  webRequest.onHeadersReceived.addListener(
    listener((tracker, details) => tracker.onHeadersReceived({ responseHeaders: [], ...details })),
    documents,
    ["responseHeaders"],
  );
  webRequest.onErrorOccurred.addListener(onError, documents);
  events.on("downloadStarted", (tab, frameId) => {
    trackerOf(tab).onDownload(frameId);
    tab.changed();
  });
}

/** Puts the navigation into the tab's next result, in place of any earlier one. @param {Tab} tab @param {Navigation} navigation */
export function reportNavigation(tab, { frameId, url, status }) {
  dropNavigationNotice(tab);
  if (!isConcealed(url, tab.owner)) tab.notify({ kind: "navigation", frameId, url, status });
}

/** @param {Tab} tab */
export function dropNavigationNotice(tab) {
  tab.notices = tab.notices.filter((notice) => notice.kind !== "navigation");
}

/**
 * Waits for the outcome of a frame's latest navigation, and for a new page to reach `state`.
 * Without one it waits for domcontentloaded, but only for so long: some loads never end.
 * @param {TabCall} call @param {number} frameId @param {LoadState | "commit"} [state]
 * @returns {Promise<Navigation>}
 */
export async function finishNavigation(call, frameId, state) {
  const { tab } = call;
  for (;;) {
    const latest = () => /** @type {Navigation} */ (tab.navigations.get(frameId) ?? tab.navigations.get(0));
    if (!(await call.until(() => latest().state !== "pending", call.deadline - Date.now() - 20))) {
      const remedy = "It is still loading: `wait` for it, or stop it with `navigate`.";
      throw new Failure("timeout", `${describeUrl(latest().url, call.session)} has not answered yet. ${remedy}`);
    }
    const navigation = latest();
    const { url, error, status } = navigation;
    // Where Chrome fails a request that the site lists refuse, Firefox only aborts it.
    if (["failed", "aborted"].includes(navigation.state)) checkRefusal(navigation, call);
    if (navigation.state === "failed") {
      // Wait for the error page, so that the next call does not run in the document that it replaces.
      await call.until(() => !tab.ports.get(navigation.frameId)?.leaving, ERROR_PAGE_MS);
      if (navigation.prompt) throw promptFailure(navigation.prompt);
      if (isAppLink(url)) throw promptFailure({ kind: "followedAppLink", detail: url });
      const reason = `${platform.errorName(error ?? "")}${status ? `, HTTP ${status}` : ""}`;
      throw new Failure(
        "navigation_failed",
        `${describeUrl(url, call.session)} did not load (${reason}). Check the address and the server.`,
      );
    }
    if (navigation.prompt) throw promptFailure(navigation.prompt);
    if (navigation.state === "noContent") tab.notify({ kind: "stayed", url, status });
    if (navigation.state !== "committed" || url === "about:blank") return navigation;
    checkFrame(url, call.session);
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
      if (navigation.frameId === 0) reportNavigation(tab, navigation);
    }
    // The page may have started another navigation while it loaded.
    if (latest() === navigation || latest().state === "sameDocument") return navigation;
  }
}

/** Throws if the site rules are why a navigation did not load. @param {Navigation} navigation @param {TabCall} call */
function checkRefusal({ url, method = "GET" }, call) {
  checkFrame(url, call.session);
  if (method !== "GET") checkNotReadOnly(url, call);
}

/** @param {string} url @param {string} session */
export function describeUrl(url, session) {
  return isConcealed(url, session) ? "the page" : quote(maskNamedSecrets(url).slice(0, 300));
}

/** @param {TabCall} call @param {LoadState} [state] @param {number} [frameId] */
export async function untilLoadState(call, state, frameId = 0) {
  const { tab } = call;
  for (let reached = false; !reached; ) {
    await call.until(() => tab.navigations.get(frameId)?.state !== "pending", state ? undefined : 0);
    try {
      /** @type {OperationArgs<"reachLoadState">} */
      const args = { state: state === "networkidle" ? "load" : (state ?? "domcontentloaded"), lenient: !state };
      if (!(await callFrame(call, frameId, "reachLoadState", args, { refs: false }))) {
        tab.note({ code: "pageLoading" });
      }
      reached = true;
    } catch (error) {
      // The viewer has no load state to ask for.
      if (isPdfViewer(error)) return;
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
