// Requests of captured tabs that have no debugger. The listeners name their tab, so other tabs never wait for them.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { BODY_BYTES, headerOf, webRequestType } from "../../shared/network.js";
import { events } from "../core/events.js";
import { isDialogUrl } from "../frames/dialog-url.js";
import { expectDownload } from "../tabs/downloads.js";
import { keepBody, recordRequest } from "./network.js";

/** @import { Exchange, HeaderPairs } from "../../shared/network.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/**
 * Each event has only the fields of its stage. `documentUrl` and `responseSize` are Firefox's.
 * @typedef {chrome.webRequest.OnBeforeRequestDetails & chrome.webRequest.OnSendHeadersDetails &
 *   chrome.webRequest.OnBeforeRedirectDetails & {error?: string, documentUrl?: string, responseSize?: number}} Details
 * @typedef {{addListener(listener: Function, filter: object, extra?: unknown): void, removeListener(listener: Function): void}} WebRequestEvent
 */

/** @type {Map<Tab, () => void>} */
const listenerRemovers = new Map();

/** @param {{name: string, value?: string}[]} [headers] @returns {HeaderPairs} */
const pairsOf = (headers = []) => headers.map(({ name, value = "" }) => [name, value]);

/** @param {Tab} tab @param {Exchange} exchange @param {NonNullable<Details["requestBody"]>} body */
function keepRequestBody(tab, exchange, { formData, raw = [] }) {
  if (formData) {
    const fields = Object.entries(formData).flatMap(([name, values]) => values.map((value) => [name, String(value)]));
    return keepBody(tab, exchange, "requestBody", String(new URLSearchParams(fields)));
  }
  const bytes = raw[0]?.bytes;
  if (!bytes) exchange.requestBody = { missing: "a file or a stream, which the browser does not show" };
  else {
    const text = new TextDecoder().decode(bytes.slice(0, BODY_BYTES));
    keepBody(tab, exchange, "requestBody", text, raw.length > 1 || bytes.byteLength > BODY_BYTES);
  }
}

/** @param {Tab} tab */
export function startWebRequestCapture(tab) {
  if (!tab.isCaptured || tab.closed || listenerRemovers.has(tab)) return;
  /** @type {Map<string, Exchange>} */
  const running = new Map();
  /** @type {Set<string>} What an action's download link may have asked for, however slow its server. */
  const linked = new Set();
  /** @type {(() => void)[]} */
  const undo = [];
  listenerRemovers.set(tab, () => {
    for (const step of undo) step();
    for (const requestId of running.keys()) events.emit("scriptLoad", tab, `script:${requestId}`, false);
  });

  /** @param {WebRequestEvent} event @param {(details: Details, exchange: Exchange) => void} handle @param {string[]} [extra] */
  function listen(event, handle, extra, filter = {}) {
    const listener = (/** @type {Details} */ details) => {
      const exchange = running.get(details.requestId);
      if (exchange || handle === begin) handle(details, /** @type {Exchange} */ (exchange));
      exchange?.onProgress?.();
    };
    event.addListener(listener, { urls: ["<all_urls>"], tabId: tab.id, ...filter }, ...(extra ? [extra] : []));
    undo.push(() => event.removeListener(listener));
  }

  /** @param {Details} details */
  function begin({ requestId, method, url, type, timeStamp, documentUrl, initiator, requestBody }) {
    if (!/^(http|ws)/.test(url) || isDialogUrl(url)) return;
    const page = type === "main_frame" ? url : (documentUrl ?? initiator);
    const exchange = recordRequest(tab, {
      browserId: requestId,
      method,
      url,
      type: webRequestType(type),
      page,
      startedAt: timeStamp,
    });
    running.set(requestId, exchange);
    // The page hooks see a script's requests, but not the loading of scripts.
    if (type === "script") events.emit("scriptLoad", tab, `script:${requestId}`, true);
    if (type === "other" && tab.action) linked.add(requestId);
    if (requestBody && method !== "GET") keepRequestBody(tab, exchange, requestBody);
  }

  /** @param {Details} details @param {Exchange} exchange */
  function respond({ requestId, statusCode, statusLine, responseHeaders, url }, exchange) {
    const statusText = statusLine.split(" ").slice(2).join(" ");
    Object.assign(exchange, { status: statusCode, statusText, responseHeaders: pairsOf(responseHeaders) });
    // A download link's request, at the end of its redirects.
    if (linked.has(requestId) && !headerOf(exchange.responseHeaders, "location")) {
      expectDownload(tab, url, "request", false);
    }
  }

  /** @param {Details} details @param {Exchange} exchange */
  function end({ requestId, timeStamp, statusCode, error, redirectUrl, fromCache, responseSize }, exchange) {
    running.delete(requestId);
    if (exchange.type === "script") events.emit("scriptLoad", tab, `script:${requestId}`, false);
    if (!redirectUrl) linked.delete(requestId);
    exchange.ms = timeStamp - exchange.startedAt;
    if (exchange.isFulfilled) return;
    const length = Number(headerOf(exchange.responseHeaders, "content-length") ?? responseSize);
    if (!error && !Number.isNaN(length)) exchange.bytes ??= length;
    exchange.status ??= statusCode || undefined;
    Object.assign(exchange, { error, redirect: redirectUrl, cached: fromCache });
  }

  const { webRequest } = api;
  listen(webRequest.onBeforeRequest, begin, ["requestBody"]);
  const sent = (/** @type {Details} */ { requestHeaders }, /** @type {Exchange} */ exchange) => {
    exchange.requestHeaders = pairsOf(requestHeaders);
  };
  listen(webRequest.onSendHeaders, sent, ["requestHeaders"]);
  listen(webRequest.onHeadersReceived, respond, ["responseHeaders"]);
  for (const event of [webRequest.onBeforeRedirect, webRequest.onCompleted, webRequest.onErrorOccurred]) {
    listen(event, end);
  }
  const { copyResponse } = platform;
  if (!copyResponse) return;
  const copy = (/** @type {Details} */ details, /** @type {Exchange} */ exchange) =>
    copyResponse(tab, exchange, details.requestId, details.statusCode, pairsOf(details.responseHeaders));
  const types = ["main_frame", "sub_frame", "xmlhttprequest"];
  listen(webRequest.onHeadersReceived, copy, ["blocking", "responseHeaders"], { types });
}

/** @param {Tab} tab */
export function stopWebRequestCapture(tab) {
  listenerRemovers.get(tab)?.();
  listenerRemovers.delete(tab);
}

for (const event of /** @type {const} */ (["captureStarted", "restored"])) {
  events.on(event, (tab) => platform.capabilities.includes("debugger") || startWebRequestCapture(tab));
}
events.on("released", stopWebRequestCapture);
events.on("removed", stopWebRequestCapture);
