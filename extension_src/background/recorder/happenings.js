// What the browser reports of the recorded tabs: navigations, new tabs, requests and downloads.

import { api } from "../../platform/api.js";
import { redactor } from "../capture/redaction.js";
import { knownSecrets } from "../capture/secrets.js";
import { addBrowserStep, injectRecorder, mayRecord } from "./pages.js";
import { draftOf, recorder, saveRecorder } from "./store.js";
import { stepBefore } from "./timeline.js";

/** @import { Happening } from "./timeline.js" */

/** @typedef {{tabId: number, frameId: number, url: string, timeStamp: number, documentLifecycle?: string}} Navigated */
/** @typedef {Navigated & {transitionType?: string, transitionQualifiers?: string[]}} Committed */
/** @typedef {{began: number, status?: number, isPages?: boolean, visited: string[], left?: string}} TabState */

const MOST_HAPPENINGS = 3000;
// A navigation that begins this soon after a step is that step's doing.
const CAUSED_MS = 500;
const TYPED = ["typed", "auto_bookmark", "generated", "keyword", "start_page"];
const CLOSED_SITE = "Do the part of this task that is on a site which is closed to agents.";

/** @type {Map<number, TabState>} */
const tabStates = new Map();

/** @param {number} tabId */
function stateOf(tabId) {
  const state = tabStates.get(tabId) ?? { began: 0, visited: [] };
  tabStates.set(tabId, state);
  return state;
}

/** A form may send a password in its query, under any name. @param {string} url */
function withoutQuery(url) {
  const { protocol, host, pathname, hash } = new URL(url);
  return `${protocol}//${host}${pathname}${/^#!?\//.test(hash) ? hash.replace(/\?.*/s, "") : ""}`;
}

/** For an address that a run has to load. @param {string} url */
function withoutCredentials(url) {
  const address = Object.assign(new URL(url), { username: "", password: "" });
  const [redacted, parameter] = [
    redactor(Object.values(knownSecrets()))(address.href),
    /(?<=[?&#])[^?&#]*\[redacted\][^&#]*&?/g,
  ];
  return redacted.replace(parameter, "").replace(/[?&#]$/, "");
}

/** @param {number} tabId @param {string} url @param {number} at */
export function recordOpening(tabId, url, at) {
  tabStates.set(tabId, { began: 0, visited: [url] });
  addBrowserStep(tabId, at, { tool: "open", args: { url: withoutCredentials(url) } });
}

/** @param {number} tabId @param {number} at @param {Partial<Happening>} fields */
function addHappening(tabId, at, fields) {
  const draft = draftOf(tabId);
  if (!draft || draft.happenings.length >= MOST_HAPPENINGS) return;
  draft.happenings.push({ id: "", at, tab: tabId, ...fields });
  saveRecorder();
}

/** The browser tells no difference between its own Back or Reload and a script's. @param {number} tabId */
export function notePageNavigates(tabId) {
  stateOf(tabId).isPages = true;
}

/** A click that has led to one page already is not the cause of the next. @param {number} tabId @param {number} began */
function isCausedByClick(tabId, began) {
  const { steps = [], happenings = [] } = draftOf(tabId) ?? {};
  const last = stepBefore(steps, tabId, began);
  if (last?.step.tool !== "click" || began - last.at >= CAUSED_MS) return false;
  return !happenings.some(({ tab, url, at }) => tab === tabId && url && at >= last.at);
}

/** @param {Committed} details @param {TabState} state @returns {Record<string, string> | undefined} If the person navigated. */
function navigateArgs(
  { tabId, url, transitionType = "", transitionQualifiers = [] },
  { began, isPages, visited, left },
) {
  const isTraversal = transitionQualifiers.includes("forward_back");
  if (!isTraversal && transitionType !== "reload") {
    const isTyped = TYPED.includes(transitionType) || transitionQualifiers.includes("from_address_bar");
    return isTyped && !transitionQualifiers.includes("client_redirect") ? { url: withoutCredentials(url) } : undefined;
  }
  if (isPages || isCausedByClick(tabId, began)) return undefined;
  if (!isTraversal) return { action: "reload" };
  if (visited.at(-2) === url) return { action: "back" };
  return left === url ? { action: "forward" } : { url: withoutQuery(url) };
}

/** @param {Committed} details @param {boolean} isNewDocument */
function onNavigated(details, isNewDocument) {
  const { tabId, frameId, url, timeStamp } = details;
  if (isNewDocument) injectRecorder(tabId, frameId);
  if (frameId !== 0 || !/^(https?|file):/.test(url)) return;
  const state = stateOf(tabId);
  const { steps = [] } = draftOf(tabId) ?? {};
  const last = stepBefore(steps, tabId, Number.POSITIVE_INFINITY);
  if (!isNewDocument) state.began = timeStamp;
  const at = state.began || timeStamp;
  if (!mayRecord(url)) {
    if (last?.step.args.message !== CLOSED_SITE && last)
      addBrowserStep(tabId, timeStamp, { tool: "request_human", args: { message: CLOSED_SITE } });
    return;
  }
  if (!last) return recordOpening(tabId, url, at);
  // A script's `pushState` keeps the transition by which its document was reached.
  const isTraversal = details.transitionQualifiers?.includes("forward_back") && state.visited.at(-1) !== url;
  const args = isNewDocument || (isTraversal && state.visited.includes(url)) ? navigateArgs(details, state) : undefined;
  if (args) addBrowserStep(tabId, at, { tool: "navigate", args });
  addHappening(tabId, at, { url: withoutQuery(url), status: isNewDocument ? state.status : undefined });
  if (isTraversal && state.visited.at(-2) === url) state.left = state.visited.pop();
  else if (state.visited.at(-1) !== url) state.visited.push(url);
  Object.assign(state, { began: 0, status: undefined, isPages: false });
}

/** @param {{sourceTabId: number, tabId: number, timeStamp: number}} details */
function onNewTab({ sourceTabId, tabId, timeStamp }) {
  const draft = draftOf(sourceTabId);
  if (!draft) return;
  draft.tabs.push(tabId);
  addHappening(sourceTabId, timeStamp, { openedTab: tabId });
}

/** @param {{tabId: number, requestId: string, method: string, url: string, timeStamp: number}} details */
function onRequest({ tabId, requestId, method, url, timeStamp }) {
  const isKnown = recorder.draft?.happenings.some(({ id }) => id === requestId);
  if (!/^(GET|HEAD|OPTIONS)$/.test(method) && !isKnown && mayRecord(url))
    addHappening(tabId, timeStamp, { id: requestId, request: { method, url: withoutQuery(url) } });
  return undefined;
}

/** @param {{tabId: number, requestId: string, type: string, statusCode?: number}} details Without a status if it failed. */
function onResponse({ tabId, requestId, type, statusCode = 0 }) {
  const draft = draftOf(tabId);
  if (draft && type === "main_frame") stateOf(tabId).status = statusCode;
  const { request } = draft?.happenings.find(({ id }) => id === requestId) ?? {};
  if (request && request.status === undefined) {
    request.status = statusCode;
    saveRecorder();
  }
  return undefined;
}

/** A download names no tab, only where it came from. @param {chrome.downloads.DownloadItem} item */
function onDownload({ url, referrer }) {
  const tabId = recorder.draft?.steps.at(-1)?.step.tab ?? -1;
  const origins = [stateOf(tabId).visited.at(-1), referrer || url].map(
    (one) => URL.canParse(one ?? "") && new URL(one ?? "").origin,
  );
  if (origins[0] === origins[1] || url.startsWith("data:")) addHappening(tabId, Date.now(), { download: true });
}

/** Only while a recording runs, as every request of the browser passes these. @param {boolean} wanted */
export function watchRequests(wanted) {
  const { onBeforeRequest, onHeadersReceived, onErrorOccurred } = api.webRequest;
  onBeforeRequest.removeListener(onRequest);
  onHeadersReceived.removeListener(onResponse);
  onErrorOccurred.removeListener(onResponse);
  api.downloads.onCreated.removeListener(onDownload);
  if (!wanted) return tabStates.clear();
  /** @type {chrome.webRequest.RequestFilter} */
  const filter = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame", "xmlhttprequest"] };
  onBeforeRequest.addListener(onRequest, filter);
  onHeadersReceived.addListener(onResponse, filter);
  onErrorOccurred.addListener(onResponse, filter);
  api.downloads.onCreated.addListener(onDownload);
}

/** @param {Promise<unknown>} loaded */
export function watchRecordedTabs(loaded) {
  const { webNavigation } = api;
  /** @param {(details: Committed) => unknown} handle @returns {(details: Navigated) => void} */
  const inRecordedTab = (handle) => (details) =>
    void loaded.then(() => draftOf(details.tabId) && details.documentLifecycle !== "prerender" && handle(details));
  const onSameDocument = inRecordedTab((details) => onNavigated(details, false));
  webNavigation.onCreatedNavigationTarget.addListener((details) => void loaded.then(() => onNewTab(details)));
  webNavigation.onBeforeNavigate.addListener(
    inRecordedTab(({ tabId, frameId, timeStamp }) => frameId || Object.assign(stateOf(tabId), { began: timeStamp })),
  );
  webNavigation.onCommitted.addListener(inRecordedTab((details) => onNavigated(details, true)));
  webNavigation.onDOMContentLoaded.addListener(inRecordedTab(({ tabId, frameId }) => injectRecorder(tabId, frameId)));
  webNavigation.onHistoryStateUpdated.addListener(onSameDocument);
  webNavigation.onReferenceFragmentUpdated.addListener(onSameDocument);
}
