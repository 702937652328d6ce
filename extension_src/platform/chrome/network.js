// Requests, as the debugger reports them. Chrome holds the bodies, and gives them up when asked.

import { headerOf, isBinary, keepBody, recordRequest } from "../../background/capture/network.js";
import { on } from "../../background/events.js";
import { ignore } from "../../background/failure.js";
import { cdp } from "./debugger.js";

const FOLLOWED = 1000;
const FETCHED_BYTES = 8 * 1024 * 1024;
const COPIED_BYTES = 256 * 1024;
/** @type {Record<string, string>} */
const TYPES = { XHR: "fetch", EventSource: "fetch" };

/**
 * @typedef {import("../../background/tabs.js").Tab} Tab
 * @typedef {import("../../background/capture/network.js").Exchange} Exchange
 * @typedef {object} Followed The headers as sent and received come by another route, earlier or later.
 * @property {Exchange[]} hops
 * @property {Record<string, string>[]} sent
 * @property {Record<string, string>[]} received
 * @property {number} [status] Of the response on the wire, which CORS may keep from the page.
 * @property {string} [sessionId]
 */

/** @type {WeakMap<Tab, Map<string, Followed>>} */
const requests = new WeakMap();

/** @param {Tab} tab @param {string} requestId */
function follow(tab, requestId) {
  const all = requests.get(tab) ?? new Map();
  requests.set(tab, all);
  if (!all.has(requestId)) all.set(requestId, { hops: [], sent: [], received: [] });
  if (all.size > FOLLOWED) all.delete(all.keys().next().value);
  return /** @type {Followed} */ (all.get(requestId));
}

/** @param {Followed} followed */
function takeWireHeaders({ hops, sent, received }) {
  const pairs = (/** @type {Record<string, string>} */ headers) =>
    Object.entries(headers).filter(([name]) => !name.startsWith(":"));
  // A hop that came from the cache has none, and then it is unknown which belong to which.
  if (sent.length === hops.length) hops[hops.length - 1].requestHeaders = pairs(sent[sent.length - 1]);
  if (received.length === hops.length) hops[hops.length - 1].responseHeaders = pairs(received[received.length - 1]);
}

/** @param {Exchange} exchange @param {any} response */
function respond(exchange, { status, headers, fromDiskCache }) {
  Object.assign(exchange, {
    status,
    responseHeaders: Object.entries(headers),
    cached: exchange.cached || fromDiskCache,
  });
}

/** @param {Tab} tab @param {string} requestId @param {Followed} followed @param {Exchange} exchange */
async function fetchBodies(tab, requestId, followed, exchange) {
  const ask = (/** @type {string} */ method) => cdp(tab, method, { requestId }, followed.sessionId).catch(ignore);
  const sentBytes = Number(headerOf(exchange.requestHeaders, "content-length") ?? 0);
  if (exchange.requestBody?.missing && sentBytes < FETCHED_BYTES && !isBinary(exchange.requestHeaders)) {
    const sent = await ask("Network.getRequestPostData");
    if (sent) keepBody(tab, exchange, "requestBody", sent.base64Encoded ? decoded(sent.postData) : sent.postData);
  }
  if (exchange.redirect || isBinary(exchange.responseHeaders)) return;
  if (exchange.ms !== undefined && exchange.responseBody?.text !== undefined && !exchange.responseBody.cut) return;
  if ((exchange.bytes ?? 0) > FETCHED_BYTES) {
    exchange.responseBody = { missing: "too large to copy" };
    return;
  }
  const whole = await ask("Network.getResponseBody");
  if (whole) return keepBody(tab, exchange, "responseBody", whole.base64Encoded ? decoded(whole.body) : whole.body);
  const part = exchange.ms === undefined && (await ask("Network.streamResourceContent"));
  if (part?.bufferedData) keepBody(tab, exchange, "responseBody", decoded(part.bufferedData), true);
  exchange.responseBody ??= { missing: "the browser does not hold it; the page has left, or did not read it" };
}

/** @param {string} base64 */
function decoded(base64) {
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)));
}

/** @param {any} params @param {Tab} tab @param {string} [sessionId] */
function begin({ requestId, request, type = "Other", documentURL, timestamp, redirectResponse }, tab, sessionId) {
  if (!tab.owner || !/^(http|ws)/.test(request.url)) return;
  const followed = follow(tab, requestId);
  const { method, url, headers, postData, hasPostData } = request;
  const startedAt = timestamp * 1000;
  const previous = followed.hops.at(-1);
  if (previous && !redirectResponse) return;
  if (previous) {
    respond(previous, redirectResponse);
    takeWireHeaders(followed);
    Object.assign(previous, { redirect: url, ms: startedAt - previous.startedAt });
  }
  const exchange = recordRequest(tab, {
    method,
    url,
    type: TYPES[type] ?? type.toLowerCase(),
    page: documentURL,
    startedAt,
  });
  exchange.requestHeaders = Object.entries(headers);
  if (postData !== undefined) keepBody(tab, exchange, "requestBody", postData);
  else if (hasPostData) exchange.requestBody = { missing: "a file or a stream, which the browser does not show" };
  exchange.fetchBodies = () => fetchBodies(tab, requestId, followed, exchange);
  followed.hops.push(exchange);
  followed.sessionId = sessionId;
  takeWireHeaders(followed);
}

/** @param {string} event @param {(params: any, exchange: Exchange, followed: Followed) => void} handle */
function onProgress(event, handle) {
  on(`cdp:Network.${event}`, (params, tab, sessionId) => {
    const followed = requests.get(tab)?.get(params.requestId);
    const exchange = followed?.hops.at(-1);
    if (!followed || !exchange) return;
    // A frame's document is asked for in its parent's session and arrives in its own.
    followed.sessionId = sessionId;
    handle(params, exchange, followed);
  });
}

export function followNetwork() {
  on("cdp:Network.requestWillBeSent", begin);
  on("cdp:Network.requestWillBeSentExtraInfo", ({ requestId, headers }, tab) => {
    const followed = follow(tab, requestId);
    followed.sent.push(headers);
    if (followed.hops.length) takeWireHeaders(followed);
  });
  on("cdp:Network.responseReceivedExtraInfo", ({ requestId, headers, statusCode }, tab) => {
    const followed = follow(tab, requestId);
    followed.received.push(headers);
    followed.status = statusCode;
    if (followed.hops.length) takeWireHeaders(followed);
  });
  onProgress("requestServedFromCache", (_params, exchange) => {
    exchange.cached = true;
  });
  onProgress("responseReceived", ({ response }, exchange, followed) => {
    respond(exchange, response);
    takeWireHeaders(followed);
  });
  onProgress("dataReceived", ({ dataLength }, exchange) => {
    exchange.bytes = (exchange.bytes ?? 0) + dataLength;
  });
  onProgress("loadingFinished", ({ timestamp }, exchange) => {
    exchange.ms = timestamp * 1000 - exchange.startedAt;
    exchange.bytes ??= Number(headerOf(exchange.responseHeaders, "content-length") ?? 0);
    if (exchange.responseBody?.text !== undefined) exchange.responseBody = undefined;
    // Chrome forgets bodies at the next navigation, and these are the ones that explain why it happened.
    const isTelling = (exchange.status ?? 0) >= 400 || exchange.method !== "GET";
    if (isTelling && ["fetch", "document"].includes(exchange.type) && exchange.bytes < COPIED_BYTES)
      exchange.fetchBodies?.();
  });
  onProgress("loadingFailed", ({ timestamp, errorText, blockedReason, corsErrorStatus }, exchange, followed) => {
    const why = corsErrorStatus ? `CORS ${corsErrorStatus.corsError}` : blockedReason;
    exchange.status ??= followed.received.length === followed.hops.length ? followed.status : undefined;
    exchange.ms = timestamp * 1000 - exchange.startedAt;
    exchange.error = why ? `${errorText} (${why})`.trim() : errorText;
  });

  on("cdp:Network.webSocketCreated", ({ requestId, url }, tab) => {
    const request = { method: "GET", url, headers: {} };
    begin({ requestId, request, type: "WebSocket", documentURL: tab.url, timestamp: Date.now() / 1000 }, tab);
  });
  onProgress("webSocketHandshakeResponseReceived", ({ response }, exchange) => {
    respond(exchange, response);
    Object.assign(exchange, {
      ms: Date.now() - exchange.startedAt,
      fetchBodies: undefined,
      responseBody: { text: "" },
    });
    exchange.requestHeaders = Object.entries(response.requestHeaders ?? {});
  });
  onProgress("webSocketFrameError", ({ errorMessage }, exchange) => {
    Object.assign(exchange, { ms: Date.now() - exchange.startedAt, error: errorMessage });
  });
  on("detached", (tab) => requests.delete(tab));
}
