// A tab's requests, from the debugger or from webRequest. Each hop of a redirect is an exchange of its own.

import { BODY_BYTES, bytesOf } from "../../shared/network.js";
import { events } from "../core/events.js";
import { captureOf, isRecording } from "./logs.js";

/** @import { Exchange, RequestStart } from "../../shared/network.js" */
/** @import { InterceptedRequest } from "../../platform/interface.js" */
/** @import { Fulfilment } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// For all the bodies of one tab.
const KEPT_CHARS = 8 * 1024 * 1024;
const URL_CHARS = 4000;

/** @param {Tab} tab @param {RequestStart} request @returns {Exchange} */
export function recordRequest(tab, request) {
  const capture = captureOf(tab);
  const url = request.url.slice(0, URL_CHARS);
  /** @type {Exchange} */
  const exchange = {
    ...request,
    url,
    id: ++capture.lastRequestId,
    wallTime: Date.now(),
    requestHeaders: [],
    responseHeaders: [],
  };
  if (!isRecording(tab)) return exchange;
  capture.network.add(exchange);
  exchange.onProgress = () => events.emit("requestProgress", tab, exchange);
  exchange.onProgress();
  return exchange;
}

/** @param {Tab} tab @param {string | undefined} browserId */
export function loggedExchange(tab, browserId) {
  return browserId ? captureOf(tab).network.entries.findLast((one) => one.browserId === browserId) : undefined;
}

/** For a response that the browser knows nothing of. @param {Tab} tab @param {InterceptedRequest} request @param {Fulfilment} fulfilment */
export function recordFulfilment(tab, request, { status, headers, body }) {
  const exchange = loggedExchange(tab, request.browserId);
  if (!exchange) return;
  const bytes = bytesOf(body);
  const sides = { requestHeaders: request.headers, responseHeaders: headers };
  Object.assign(exchange, { isFulfilled: true, status, bytes: bytes.length, ...sides });
  keepBody(tab, exchange, "responseBody", new TextDecoder().decode(bytes));
}

/** @type {WeakMap<Tab, number>} At least as much as its bodies hold. */
const keptChars = new WeakMap();

/** @param {Tab} tab @param {Exchange} exchange @param {"requestBody" | "responseBody"} side @param {string} text */
export function keepBody(tab, exchange, side, text, cut = false) {
  // A slice alone would keep the whole text alive.
  const kept = text.length > BODY_BYTES ? structuredClone(text.slice(0, BODY_BYTES)) : text;
  exchange[side] = { text: kept, cut: cut || kept.length < text.length };
  let total = (keptChars.get(tab) ?? 0) + kept.length;
  if (total > KEPT_CHARS) {
    total = 0;
    for (const older of captureOf(tab).network.entries.toReversed()) {
      for (const body of [older.requestBody, older.responseBody]) {
        if (!body?.text) continue;
        if (total + body.text.length <= KEPT_CHARS / 2) total += body.text.length;
        else Object.assign(body, { text: undefined, missing: "dropped to make room for later ones" });
      }
    }
  }
  keptChars.set(tab, total);
}
