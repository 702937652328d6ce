// Requests, as the debugger reports them. Chrome holds the bodies until they are asked for.

import { eventStreamParser } from "../../shared/event-stream.js";
import { ignore } from "../../shared/failure.js";
import { bytesOf, headerOf, isBinary, isEventStream } from "../../shared/network.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents } from "./cdp.js";

/** @import { Exchange } from "../../shared/network.js" */
/** @import { Tab } from "../interface.js" */

const TRACKED_REQUESTS = 1000;
const TEXT_FRAME = 1;
const FETCHED_BYTES = 8 * 1024 * 1024;
const COPIED_BYTES = 256 * 1024;
/** @type {Record<string, string>} */
const TYPES = { XHR: "fetch", EventSource: "fetch" };

/**
 * @typedef {object} Tracked The headers as sent and received come in events of their own, earlier or later.
 * @property {Exchange[]} hops
 * @property {Record<string, string>[]} sent
 * @property {Record<string, string>[]} received
 * @property {number} [status] Of the response on the wire, which CORS may keep from the page.
 * @property {string} [sessionId]
 * @property {(base64: string) => void} [readEvents] Takes the next bytes of an event stream that a script fetches.
 */

/** @type {WeakMap<Tab, Map<string, Tracked>>} */
const requests = new WeakMap();

/** An exchange's type, from the protocol's. @param {string} type */
export function typeOf(type) {
  return TYPES[type] ?? type.toLowerCase();
}

/** It may outlast any number of later requests. @param {Tracked} tracked */
function isOpenStream({ hops }) {
  const { type, closed, ms, messageCount } = hops.at(-1) ?? {};
  return type === "websocket" ? closed === undefined : ms === undefined && messageCount !== undefined;
}

/** @param {Tab} tab @param {string} requestId */
function track(tab, requestId) {
  const all = requests.get(tab) ?? new Map();
  requests.set(tab, all);
  if (!all.has(requestId)) all.set(requestId, { hops: [], sent: [], received: [] });
  if (all.size > TRACKED_REQUESTS)
    all.delete([...all].find(([, one]) => !isOpenStream(one))?.[0] ?? all.keys().next().value);
  return /** @type {Tracked} */ (all.get(requestId));
}

/** @param {Tracked} tracked */
function takeWireHeaders({ hops, sent, received }) {
  const pairs = (/** @type {Record<string, string>} */ headers) =>
    Object.entries(headers).filter(([name]) => !name.startsWith(":"));
  // A hop that came from the cache has none, and then it is unknown which belong to which.
  if (sent.length === hops.length) hops[hops.length - 1].requestHeaders = pairs(sent[sent.length - 1]);
  if (received.length === hops.length) hops[hops.length - 1].responseHeaders = pairs(received[received.length - 1]);
}

/** @param {Exchange} exchange @param {any} response */
function respond(exchange, { status, statusText, headers, fromDiskCache }) {
  Object.assign(exchange, {
    status,
    statusText,
    responseHeaders: Object.entries(headers),
    cached: exchange.cached || fromDiskCache,
  });
}

/** @param {Tab} tab @param {string} requestId @param {Tracked} tracked @param {Exchange} exchange */
async function fetchBodies(tab, requestId, tracked, exchange) {
  const ask = (/** @type {string} */ method) => cdp(tab, method, { requestId }, tracked.sessionId).catch(ignore);
  const sentBytes = Number(headerOf(exchange.requestHeaders, "content-length") ?? 0);
  if (exchange.requestBody?.missing && sentBytes < FETCHED_BYTES && !isBinary(exchange.requestHeaders)) {
    const sent = await ask("Network.getRequestPostData");
    if (sent) host.keepBody(tab, exchange, "requestBody", sent.base64Encoded ? decoded(sent.postData) : sent.postData);
  }
  if (exchange.redirect || isBinary(exchange.responseHeaders)) return;
  if (exchange.ms !== undefined && exchange.responseBody?.text !== undefined && !exchange.responseBody.cut) return;
  if ((exchange.bytes ?? 0) > FETCHED_BYTES) {
    exchange.responseBody = { missing: "too large to copy" };
    return;
  }
  const whole = await ask("Network.getResponseBody");
  if (whole)
    return host.keepBody(tab, exchange, "responseBody", whole.base64Encoded ? decoded(whole.body) : whole.body);
  const part = exchange.ms === undefined && (await ask("Network.streamResourceContent"));
  if (part?.bufferedData) host.keepBody(tab, exchange, "responseBody", decoded(part.bufferedData), true);
  exchange.responseBody ??= { missing: "the browser does not hold it; the page has left, or did not read it" };
}

/** @param {string} base64 */
function decoded(base64) {
  return new TextDecoder().decode(bytesOf(base64));
}

/** @param {any} params @param {Tab} tab @param {string} [sessionId] */
function begin({ requestId, request, type = "Other", documentURL, timestamp, redirectResponse }, tab, sessionId) {
  if (!tab.isCaptured || !/^(http|ws)/.test(request.url)) return;
  const tracked = track(tab, requestId);
  const { method, url, headers, postData, hasPostData } = request;
  const startedAt = timestamp * 1000;
  const previous = tracked.hops.at(-1);
  if (previous && !redirectResponse) return;
  if (previous) {
    respond(previous, redirectResponse);
    takeWireHeaders(tracked);
    Object.assign(previous, { redirect: url, ms: startedAt - previous.startedAt });
    previous.onProgress?.();
  }
  const exchange = host.recordRequest(tab, {
    browserId: requestId,
    method,
    url,
    type: typeOf(type),
    page: documentURL,
    startedAt,
  });
  exchange.requestHeaders = Object.entries(headers);
  if (postData !== undefined) host.keepBody(tab, exchange, "requestBody", postData);
  else if (hasPostData) exchange.requestBody = { missing: "a file or a stream, which the browser does not show" };
  exchange.fetchBodies = () => fetchBodies(tab, requestId, tracked, exchange);
  tracked.hops.push(exchange);
  tracked.sessionId = sessionId;
  takeWireHeaders(tracked);
}

/** Chrome reports the messages of an EventSource only. @param {Tab} tab @param {string} requestId @param {Tracked} tracked @param {Exchange} exchange */
function followFetchedEvents(tab, requestId, tracked, exchange) {
  const parse = eventStreamParser((message) => host.recordStreamMessage(tab, exchange, { sent: false, ...message }));
  const ask = (/** @type {string} */ method) => cdp(tab, method, { requestId }, tracked.sessionId);
  // The first fails for a stream that has ended already.
  const started = ask("Network.streamResourceContent")
    .then(({ bufferedData }) => bytesOf(bufferedData))
    .catch(async () => {
      const { body, base64Encoded } = await ask("Network.getResponseBody");
      return base64Encoded ? bytesOf(body) : new TextEncoder().encode(body);
    })
    .then(parse, ignore);
  tracked.readEvents = (base64) => void started.then(() => parse(bytesOf(base64)));
}

/** @param {string} event @param {(params: any, exchange: Exchange, tracked: Tracked, tab: Tab) => void} handle */
function onProgress(event, handle) {
  cdpEvents.on(`Network.${event}`, (params, tab, sessionId) => {
    const tracked = requests.get(tab)?.get(params.requestId);
    const exchange = tracked?.hops.at(-1);
    if (!tracked || !exchange) return;
    // A frame's document is asked for in its parent's session and arrives in its own.
    tracked.sessionId = sessionId;
    handle(params, exchange, tracked, tab);
    exchange.onProgress?.();
  });
}

export function watchNetwork() {
  cdpEvents.on("Network.requestWillBeSent", begin);
  cdpEvents.on("Network.requestWillBeSentExtraInfo", ({ requestId, headers }, tab) => {
    const tracked = track(tab, requestId);
    tracked.sent.push(headers);
    if (tracked.hops.length) takeWireHeaders(tracked);
  });
  cdpEvents.on("Network.responseReceivedExtraInfo", ({ requestId, headers, statusCode }, tab) => {
    const tracked = track(tab, requestId);
    tracked.received.push(headers);
    tracked.status = statusCode;
    if (tracked.hops.length) takeWireHeaders(tracked);
  });
  onProgress("requestServedFromCache", (_params, exchange) => {
    exchange.cached = true;
  });
  onProgress("responseReceived", ({ requestId, type, response }, exchange, tracked, tab) => {
    respond(exchange, response);
    takeWireHeaders(tracked);
    if (type !== "EventSource" && isEventStream(exchange.responseHeaders))
      followFetchedEvents(tab, requestId, tracked, exchange);
  });
  onProgress("dataReceived", ({ dataLength, data }, exchange, tracked) => {
    if (data) tracked.readEvents?.(data);
    exchange.bytes = (exchange.bytes ?? 0) + dataLength;
  });
  onProgress("loadingFinished", ({ timestamp }, exchange) => {
    exchange.ms = timestamp * 1000 - exchange.startedAt;
    exchange.bytes ??= Number(headerOf(exchange.responseHeaders, "content-length") ?? 0);
    if (exchange.responseBody?.text !== undefined) exchange.responseBody = undefined;
    // Chrome forgets bodies at the next navigation, and these are the ones that explain why it happened.
    const isWorthKeeping = (exchange.status ?? 0) >= 400 || exchange.method !== "GET";
    if (isWorthKeeping && ["fetch", "document"].includes(exchange.type) && exchange.bytes < COPIED_BYTES)
      exchange.fetchBodies?.();
  });
  onProgress("loadingFailed", ({ timestamp, errorText, blockedReason, corsErrorStatus }, exchange, tracked) => {
    const why = corsErrorStatus ? `CORS ${corsErrorStatus.corsError}` : blockedReason;
    exchange.status ??= tracked.received.length === tracked.hops.length ? tracked.status : undefined;
    exchange.ms = timestamp * 1000 - exchange.startedAt;
    exchange.error = why ? `${errorText} (${why})`.trim() : errorText;
  });

  cdpEvents.on("Network.webSocketCreated", ({ requestId, url }, tab) => {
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
  onProgress("webSocketClosed", (_params, exchange) => {
    exchange.closed = "";
  });
  for (const sent of [true, false]) {
    onProgress(sent ? "webSocketFrameSent" : "webSocketFrameReceived", ({ response }, exchange, _tracked, tab) => {
      const { opcode, payloadData } = response;
      const content = opcode === TEXT_FRAME ? { text: payloadData } : { bytes: atob(payloadData).length };
      host.recordStreamMessage(tab, exchange, { sent, ...content });
    });
  }
  onProgress("eventSourceMessageReceived", ({ eventName, data }, exchange, _tracked, tab) =>
    host.recordStreamMessage(tab, exchange, { sent: false, event: eventName, text: data }),
  );
  sessionEvents.on("detached", (tab) => requests.delete(tab));
}
