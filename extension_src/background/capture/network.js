// A tab's requests, from the debugger or from webRequest. Each hop of a redirect is an exchange of its own.

import { captureOf } from "./logs.js";

export const BODY_BYTES = 256 * 1024;
// For all the bodies of one tab.
const KEPT_CHARS = 8 * 1024 * 1024;
const URL_CHARS = 4000;

/**
 * @typedef {import("../tabs.js").Tab} Tab
 * @typedef {[string, string][]} Headers
 * @typedef {{text?: string, cut?: boolean, missing?: string}} Body `missing` says why there is no text.
 * @typedef {object} Exchange
 * @property {number} id
 * @property {string} method
 * @property {string} url
 * @property {string} type
 * @property {string} [page] The URL of the frame that asked.
 * @property {number} startedAt
 * @property {number} [ms] Set once it is over.
 * @property {number} [status]
 * @property {string} [error]
 * @property {string} [redirect]
 * @property {number} [bytes]
 * @property {boolean} [cached]
 * @property {Headers} requestHeaders
 * @property {Headers} responseHeaders
 * @property {Body} [requestBody]
 * @property {Body} [responseBody]
 * @property {() => Promise<void>} [fetchBodies] For bodies that the browser holds until they are asked for.
 */

/**
 * @param {Tab} tab @param {Pick<Exchange, "method" | "url" | "type" | "page" | "startedAt">} request
 * @returns {Exchange}
 */
export function recordRequest(tab, request) {
  const capture = captureOf(tab);
  const url = request.url.slice(0, URL_CHARS);
  const exchange = { ...request, url, id: ++capture.lastRequestId, requestHeaders: [], responseHeaders: [] };
  capture.network.add(exchange);
  return exchange;
}

/** @param {Headers} headers @param {string} name In lower case. */
export function headerOf(headers, name) {
  return headers.find((header) => header[0].toLowerCase() === name)?.[1];
}

/** By its declared type. @param {Headers} headers */
export function isBinary(headers) {
  const type = headerOf(headers, "content-type");
  return type !== undefined && !/^text\/|json|[/+]xml|script|form-|graphql|yaml/i.test(type);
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
