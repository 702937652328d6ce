// Firefox lets a webRequest listener answer later, and the request waits for it.

import { Failure, quote } from "../../shared/failure.js";
import { headerOf, redirectTarget, webRequestType } from "../../shared/network.js";
import { refusalOfCode } from "../../shared/received-code.js";
import { IS_STORE_BUILD } from "../../shared/version.js";
import { host } from "../host.js";
import { firefox } from "./api.js";

/** @import { WebRequest } from "webextension-polyfill" */
/** @import { HeaderPairs } from "../../shared/network.js" */
/** @import { Fulfilment, RequestDecision } from "../../shared/protocol.js" */
/** @import { Decide, HeldRequest, InterceptedRequest, Platform, Tab } from "../interface.js" */

// A `data:` URL has a type and a length and is not cached, and CORS does not apply to it.
const IMPLIED_HEADER = /^(content-type|content-length|cache-control|access-control-.*)$/i;

/** @type {((request: HeldRequest) => Promise<boolean>) | undefined} */
let decide;

/** @param {HeldRequest} request */
async function listener(request) {
  return { cancel: await decide?.(request) };
}

/** @param {typeof decide} refuses */
export function holdRequests(refuses) {
  const event = firefox.webRequest.onBeforeRequest;
  if (refuses && !decide) event.addListener(listener, { urls: ["<all_urls>"] }, ["blocking"]);
  if (!refuses) event.removeListener(listener);
  decide = refuses;
}

/** @type {Map<Tab, () => void>} */
const listenerRemovers = new Map();

/** @param {Tab} tab @param {Decide | undefined} decideOn */
export async function interceptRequests(tab, decideOn) {
  listenerRemovers.get(tab)?.();
  listenerRemovers.delete(tab);
  if (!decideOn) return;
  /** @type {Set<string>} */
  const redirected = new Set();
  const onRedirect = (/** @type {{requestId: string}} */ { requestId }) => void redirected.add(requestId);
  /** @param {WebRequest.OnBeforeSendHeadersDetailsType} details */
  const onRequest = async ({ requestId, frameId, method, url, type, requestHeaders = [] }) => {
    /** @type {HeaderPairs} */
    const headers = requestHeaders.map(({ name, value = "" }) => [name, value]);
    const isPreflight = method === "OPTIONS" && headerOf(headers, "access-control-request-method");
    if (isPreflight || type === "websocket") return {};
    const isRedirected = redirected.delete(requestId);
    const request = { browserId: requestId, method, url, type: webRequestType(type), headers, isRedirected };
    const decision = await decideOn(request);
    return decision.action === "fulfill" ? fulfil(tab, frameId, request, decision) : responseFor(decision);
  };
  const { onBeforeRedirect, onBeforeSendHeaders } = firefox.webRequest;
  const filter = { urls: ["http://*/*", "https://*/*"], tabId: tab.id };
  onBeforeRedirect.addListener(onRedirect, filter);
  onBeforeSendHeaders.addListener(onRequest, filter, ["blocking", "requestHeaders"]);
  listenerRemovers.set(tab, () => {
    onBeforeRedirect.removeListener(onRedirect);
    onBeforeSendHeaders.removeListener(onRequest);
  });
  // What comes from the caches in memory makes no request. This empties them.
  await firefox.webRequest.handlerBehaviorChanged();
}

/** @param {Exclude<RequestDecision, Fulfilment>} decision @returns {WebRequest.BlockingResponse} */
function responseFor(decision) {
  if (decision.action === "abort") return { cancel: true };
  if (decision.url) return { redirectUrl: decision.url };
  return decision.headers ? { requestHeaders: decision.headers.map(([name, value]) => ({ name, value })) } : {};
}

/**
 * An extension cannot answer in a server's place. A page hook can, for `fetch` and XMLHttpRequest. Any other request
 * can only be redirected, to a `data:` URL too.
 * @param {Tab} tab @param {number} frameId @param {InterceptedRequest} request @param {Fulfilment} fulfilment
 * @returns {Promise<WebRequest.BlockingResponse>}
 */
async function fulfil(tab, frameId, request, fulfilment) {
  const { method, url, type, headers } = request;
  const redirectUrl = redirectTarget(fulfilment, url);
  if (redirectUrl) return { redirectUrl };
  const isHooked = type === "fetch" && (await host.fulfilInPage(tab, frameId, { ...fulfilment, method, url }));
  const obstacle = !isHooked && beyondDataUrl(url, headers, fulfilment);
  if (obstacle) host.onDecisionRefused(tab, unsupported(obstacle));
  else host.recordFulfilment(tab, request, fulfilment);
  if (isHooked || obstacle) return { cancel: true };
  const mediaType = (headerOf(fulfilment.headers, "content-type") ?? "text/plain").replace(/[,#]/g, "");
  return { redirectUrl: `data:${mediaType};base64,${fulfilment.body}` };
}

/** What a redirect to a `data:` URL cannot do of this. @param {string} url @param {HeaderPairs} requestHeaders @param {Fulfilment} fulfilment */
function beyondDataUrl(url, requestHeaders, { status, headers }) {
  const { origin } = new URL(url);
  const other = headers.find(([name]) => !IMPLIED_HEADER.test(name));
  const what =
    (status !== 200 && "with a status other than 200") ||
    ((headerOf(requestHeaders, "origin") ?? origin) !== origin && "across origins") ||
    (other && `with the header ${quote(other[0])}`);
  return what && `fulfil a request ${what}, unless it is a page's own fetch or asynchronous XMLHttpRequest`;
}

/** @param {string} what */
function unsupported(what) {
  return new Failure("unsupported", `Firefox lets no extension ${what}. Use Chrome for this.`);
}

/** @type {Platform["checkDecision"]} */
export function checkDecision({ type, method, url, requestHeaders }, decision) {
  if (decision.action === "abort") return;
  if (IS_STORE_BUILD && type === "script" && (decision.action === "fulfill" || decision.url)) {
    throw refusalOfCode("Firefox has none with which to replace a page's script");
  }
  if (decision.action !== "fulfill") {
    if (decision.method || decision.body !== undefined) throw unsupported("change a request's method or body");
    if (decision.url && method !== "GET") throw unsupported("change the URL of any request but a GET");
  } else if (redirectTarget(decision, url)) {
    if (method !== "GET") throw unsupported("redirect any request but a GET");
  } else if (type === "document") throw unsupported("fulfil the request for a page or a frame");
  else if (type !== "fetch") {
    const obstacle = beyondDataUrl(url, requestHeaders, decision);
    if (obstacle) throw unsupported(obstacle);
  }
}
