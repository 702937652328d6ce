// Everything that the debugger holds: the requests of a tab that is intercepted, and each document's response.

import { ignore } from "../../shared/failure.js";
import { headerOf } from "../../shared/network.js";
import { host } from "../host.js";
import { cdp, sessionEvents, sessionsOf } from "./cdp.js";
import { typeOf } from "./network.js";

/** @import { HeaderPairs } from "../../shared/network.js" */
/** @import { AbortReason, RequestDecision } from "../../shared/protocol.js" */
/** @import { Decide, InterceptedRequest, Tab } from "../interface.js" */
/** @typedef {[method: string, params?: object]} Release A command of the Fetch domain. */

// Chrome's question whether to start another program keeps all input from its tab. No hook sees a redirect to such
// a link, so each document's response is held until its `Location` has been looked at.
const DOCUMENT_RESPONSES = { resourceType: "Document", requestStage: "Response" };
const REQUESTS = { requestStage: "Request" };
// For a request to follow its preflight.
const AFTER_PREFLIGHT_MS = 5000;

/** @type {Record<AbortReason, string>} */
const ERROR_REASONS = {
  aborted: "Aborted",
  accessdenied: "AccessDenied",
  addressunreachable: "AddressUnreachable",
  blockedbyclient: "BlockedByClient",
  blockedbyresponse: "BlockedByResponse",
  connectionaborted: "ConnectionAborted",
  connectionclosed: "ConnectionClosed",
  connectionfailed: "ConnectionFailed",
  connectionrefused: "ConnectionRefused",
  connectionreset: "ConnectionReset",
  internetdisconnected: "InternetDisconnected",
  namenotresolved: "NameNotResolved",
  timedout: "TimedOut",
  failed: "Failed",
};

/**
 * `unapproved` has the URLs whose preflight was approved here in their server's place, so that a request for them can
 * be fulfilled. Such a request is never sent, or any page could get round CORS while its tab is intercepted.
 * @type {WeakMap<Tab, {decide: Decide | undefined, unapproved: Set<string>}>}
 */
const interceptions = new WeakMap();

/** @param {Tab} tab */
export function isIntercepted(tab) {
  return interceptions.has(tab);
}

/** @param {Tab} tab @param {string | undefined} sessionId */
function setPatterns(tab, sessionId) {
  const patterns = isIntercepted(tab) ? [REQUESTS, DOCUMENT_RESPONSES] : [DOCUMENT_RESPONSES];
  return cdp(tab, "Fetch.enable", { patterns }, sessionId);
}

/** What comes from the renderer's cache makes no request. @param {Tab} tab @param {string | undefined} sessionId */
function setCache(tab, sessionId) {
  return cdp(tab, "Network.setCacheDisabled", { cacheDisabled: isIntercepted(tab) }, sessionId);
}

/** @param {Tab} tab @param {Decide | undefined} decide */
export async function interceptRequests(tab, decide) {
  const interception = { decide, unapproved: interceptions.get(tab)?.unapproved ?? new Set() };
  interceptions.set(tab, interception);
  if (!decide) {
    if (interception.unapproved.size) await new Promise((resolve) => setTimeout(resolve, AFTER_PREFLIGHT_MS));
    if (interceptions.get(tab) !== interception) return;
    interceptions.delete(tab);
  }
  const [own, ...frames] = sessionsOf(tab).map((id) => Promise.all([setPatterns(tab, id), setCache(tab, id)]));
  // A frame may go at any time.
  await Promise.all([own, Promise.allSettled(frames)]);
}

/** @param {HeaderPairs} headers */
function entriesOf(headers) {
  return headers.map(([name, value]) => ({ name, value }));
}

/** @param {RequestDecision} decision @returns {Release} */
function releaseFor(decision) {
  if (decision.action === "abort") return ["failRequest", { errorReason: ERROR_REASONS[decision.reason] }];
  if (decision.action === "fulfill") {
    const { status, headers, body } = decision;
    // Chrome refuses a status that it has no phrase for.
    const responsePhrase = status === 200 ? "OK" : `Status ${status}`;
    return ["fulfillRequest", { responseCode: status, responsePhrase, responseHeaders: entriesOf(headers), body }];
  }
  const { url, method, headers, body } = decision;
  return ["continueRequest", { url, method, headers: headers && entriesOf(headers), postData: body }];
}

/** @param {{method: string, headers: object}} request @returns {string | undefined} Of the request that it asks about. */
function preflightMethod({ method, headers }) {
  return method === "OPTIONS" ? headerOf(Object.entries(headers), "access-control-request-method") : undefined;
}

/** @param {Tab} tab @param {any} paused @returns {Promise<Release>} */
async function onRequest(tab, { request, networkId, resourceType, redirectedRequestId }) {
  const interception = interceptions.get(tab);
  if (!interception || !/^https?:/.test(request.url)) return ["continueRequest"];
  if (preflightMethod(request)) return ["continueRequest", { interceptResponse: true }];
  /** @type {InterceptedRequest} */
  const intercepted = {
    browserId: networkId,
    method: request.method,
    url: request.url,
    type: typeOf(resourceType),
    headers: Object.entries(request.headers),
    isRedirected: redirectedRequestId !== undefined,
  };
  const decision = (await interception.decide?.(intercepted)) ?? { action: "continue" };
  const isSent = decision.action !== "fulfill" && decision.action !== "abort";
  const needsApproval = isSent && headerOf(intercepted.headers, "origin") && interception.unapproved.has(request.url);
  return releaseFor(needsApproval ? { action: "abort", reason: "failed" } : decision);
}

/** @param {Tab} tab @param {any} paused @returns {Release} */
function onPreflightResponse(tab, { request, responseStatusCode = 0, responseHeaders = [] }) {
  const interception = interceptions.get(tab);
  const speaksCors = responseHeaders.some((/** @type {any} */ { name }) => /^access-control-allow-origin$/i.test(name));
  if (!interception?.decide || (speaksCors && responseStatusCode < 300)) return ["continueRequest"];
  interception.unapproved.add(request.url);
  const asked = Object.entries(request.headers);
  /** @type {HeaderPairs} */
  const headers = [
    ["Access-Control-Allow-Origin", headerOf(asked, "origin") ?? "*"],
    ["Access-Control-Allow-Methods", preflightMethod(request) ?? ""],
    ["Access-Control-Allow-Headers", headerOf(asked, "access-control-request-headers") ?? "*"],
    ["Access-Control-Allow-Credentials", "true"],
    ["Access-Control-Max-Age", "0"],
  ];
  return releaseFor({ action: "fulfill", status: 204, headers, body: "" });
}

/** @param {Tab} tab @param {any} paused @returns {Release | Promise<Release>} */
function onPaused(tab, paused) {
  const { request, responseStatusCode: statusCode, responseErrorReason, responseHeaders = [] } = paused;
  if (statusCode === undefined && responseErrorReason === undefined) return onRequest(tab, paused);
  if (preflightMethod(request)) return onPreflightResponse(tab, paused);
  const isPrevented = host.preventAppRedirect(tab, { url: request.url, statusCode, responseHeaders });
  return releaseFor(isPrevented ? { action: "abort", reason: "aborted" } : { action: "continue" });
}

export function watchHeldRequests() {
  sessionEvents.on("attached", (tab, id) =>
    Promise.all([setPatterns(tab, id), isIntercepted(tab) && setCache(tab, id)]),
  );
  sessionEvents.on("detached", (tab) => interceptions.delete(tab));
  // Not through `cdpEvents`: a worker that this event has woken does not know the tab yet, and must still answer.
  chrome.debugger.onEvent.addListener(async (session, event, /** @type {any} */ paused) => {
    if (event !== "Fetch.requestPaused") return;
    const release = (/** @type {Release} */ [method, params]) =>
      chrome.debugger.sendCommand(session, `Fetch.${method}`, { requestId: paused.requestId, ...params });
    const tab = host.knownTab(session.tabId ?? -1);
    try {
      await release(tab ? await onPaused(tab, paused) : ["continueRequest"]);
    } catch (error) {
      // Either the page has given the request up, or Chrome refuses the decision and goes on holding it.
      const wasHeld = await release(releaseFor({ action: "abort", reason: "failed" })).then(() => true, ignore);
      if (wasHeld && tab) host.onDecisionRefused(tab, error);
    }
  });
}
