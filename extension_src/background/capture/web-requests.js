// Requests of owned tabs that have no debugger. The listeners name their tab, so other tabs never wait for them.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { expectDownload } from "../downloads.js";
import { on } from "../events.js";
import { BODY_BYTES, headerOf, keepBody, recordRequest } from "./network.js";

/** @type {Record<string, string>} */
const TYPES = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  beacon: "ping",
  imageset: "image",
};

/** @typedef {import("../tabs.js").Tab} Tab @typedef {import("./network.js").Exchange} Exchange */

/** @type {Map<Tab, () => void>} */
const stoppers = new Map();

/** @param {{name: string, value?: string}[]} [headers] @returns {import("./network.js").Headers} */
const pairsOf = (headers = []) => headers.map(({ name, value = "" }) => [name, value]);

/** @param {Tab} tab @param {Exchange} exchange @param {any} body */
function keepRequestBody(tab, exchange, { formData, raw = [] }) {
  if (formData) {
    const fields = Object.entries(formData).flatMap(([name, values]) =>
      values.map((/** @type {unknown} */ value) => [name, String(value)]),
    );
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
function start(tab) {
  if (!tab.owner || stoppers.has(tab)) return;
  /** @type {Map<string, Exchange>} */
  const running = new Map();
  /** @type {Set<string>} What an action's download link may have asked for, however slow its server. */
  const linked = new Set();
  /** @type {(() => void)[]} */
  const undo = [];
  stoppers.set(tab, () => {
    for (const step of undo) step();
  });

  /** @param {any} event @param {(details: any, exchange: Exchange) => void} handle @param {string[]} [extra] */
  function listen(event, handle, extra, filter = {}) {
    const listener = (/** @type {any} */ details) => {
      const exchange = running.get(details.requestId);
      if (exchange || handle === begin) handle(details, /** @type {Exchange} */ (exchange));
    };
    event.addListener(listener, { urls: ["<all_urls>"], tabId: tab.id, ...filter }, ...(extra ? [extra] : []));
    undo.push(() => event.removeListener(listener));
  }

  /** @param {any} details */
  function begin({ requestId, method, url, type, timeStamp, documentUrl, initiator, requestBody }) {
    if (!/^(http|ws)/.test(url)) return;
    const page = type === "main_frame" ? url : (documentUrl ?? initiator);
    const exchange = recordRequest(tab, { method, url, type: TYPES[type] ?? type, page, startedAt: timeStamp });
    running.set(requestId, exchange);
    if (type === "other" && tab.action) linked.add(requestId);
    if (requestBody && method !== "GET") keepRequestBody(tab, exchange, requestBody);
  }

  /** @param {any} details @param {Exchange} exchange */
  function respond({ requestId, statusCode, responseHeaders, url }, exchange) {
    Object.assign(exchange, { status: statusCode, responseHeaders: pairsOf(responseHeaders) });
    // A download link's request, at the end of its redirects.
    if (linked.has(requestId) && !headerOf(exchange.responseHeaders, "location")) {
      expectDownload(tab, url, "request", false);
    }
  }

  /** @param {any} details @param {Exchange} exchange */
  function end({ requestId, timeStamp, statusCode, error, redirectUrl, fromCache, responseSize }, exchange) {
    running.delete(requestId);
    if (!redirectUrl) linked.delete(requestId);
    const length = Number(headerOf(exchange.responseHeaders, "content-length") ?? responseSize);
    if (!error && !Number.isNaN(length)) exchange.bytes ??= length;
    exchange.status ??= statusCode || undefined;
    Object.assign(exchange, { ms: timeStamp - exchange.startedAt, error, redirect: redirectUrl, cached: fromCache });
  }

  const { webRequest } = api;
  listen(webRequest.onBeforeRequest, begin, ["requestBody"]);
  const sent = (/** @type {any} */ { requestHeaders }, /** @type {Exchange} */ exchange) => {
    exchange.requestHeaders = pairsOf(requestHeaders);
  };
  listen(webRequest.onSendHeaders, sent, ["requestHeaders"]);
  listen(webRequest.onHeadersReceived, respond, ["responseHeaders"]);
  for (const event of [webRequest.onBeforeRedirect, webRequest.onCompleted, webRequest.onErrorOccurred]) {
    listen(event, end);
  }
  const { copyResponse } = platform;
  if (!copyResponse) return;
  const copy = (/** @type {any} */ details, /** @type {Exchange} */ exchange) =>
    copyResponse(tab, exchange, details.requestId, details.statusCode, pairsOf(details.responseHeaders));
  const types = ["main_frame", "sub_frame", "xmlhttprequest"];
  listen(webRequest.onHeadersReceived, copy, ["blocking", "responseHeaders"], { types });
}

/** @param {Tab} tab */
function stop(tab) {
  stoppers.get(tab)?.();
  stoppers.delete(tab);
}

for (const event of ["claimed", "restored"])
  on(event, (tab) => platform.capabilities.includes("debugger") || start(tab));
on("admitted", ({ tab }) => tab && platform.whyNoDebugger(tab) !== undefined && start(tab));
on("detached", (tab) => tab.closed || start(tab));
for (const event of ["attached", "released", "removed"]) on(event, stop);
