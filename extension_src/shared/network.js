// A request and its response, as the debugger and webRequest both report them.

/** @import { RequestRow } from "./protocol.js" */

export const BODY_BYTES = 256 * 1024;
export const STREAM_MESSAGE_CHARS = 16 * 1024;

/**
 * @typedef {[string, string][]} HeaderPairs
 * @typedef {{text?: string, cut?: boolean, missing?: string}} Body `missing` says why there is no text.
 * @typedef {object} Exchange
 * @property {number} id
 * @property {string} [browserId] The browser's own, which the hops of a redirect share.
 * @property {string} method
 * @property {string} url
 * @property {string} type
 * @property {string} [page] The URL of the frame that asked.
 * @property {number} startedAt By the clock of whatever reports it, which need not be the wall clock.
 * @property {number} [wallTime]
 * @property {number} [ms] Set once it is over.
 * @property {number} [status]
 * @property {string} [statusText]
 * @property {string} [error]
 * @property {string} [redirect]
 * @property {number} [bytes]
 * @property {boolean} [cached]
 * @property {RequestRow["mock"]} [mock]
 * @property {boolean} [isFulfilled] The page has its response, although the browser reports a failure or a redirect.
 * @property {number} [messageCount] Of a WebSocket or an event stream, with those that are no longer kept.
 * @property {string} [closed] Set once a WebSocket has closed, to its code and reason if they are known.
 * @property {HeaderPairs} requestHeaders
 * @property {HeaderPairs} responseHeaders
 * @property {Body} [requestBody]
 * @property {Body} [responseBody]
 * @property {() => Promise<void>} [fetchBodies] For bodies that the browser holds until they are asked for.
 * @property {() => void} [onProgress] To be called when it may have been answered or have ended.
 * @typedef {Pick<Exchange, "browserId" | "method" | "url" | "type" | "page" | "startedAt">} RequestStart
 */

/** @param {HeaderPairs} headers @param {string} name In lower case. */
export function headerOf(headers, name) {
  return headers.find((header) => header[0].toLowerCase() === name)?.[1];
}

/** @type {Record<string, string>} */
const WEB_REQUEST_TYPES = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  beacon: "ping",
  imageset: "image",
};

/** An exchange's type, from webRequest's. @param {string} type */
export function webRequestType(type) {
  return WEB_REQUEST_TYPES[type] ?? type;
}

/** Where a response to `url` redirects, if it does. @param {{status: number, headers: HeaderPairs}} response @param {string} url */
export function redirectTarget({ status, headers }, url) {
  const location = status >= 300 && status < 400 ? headerOf(headers, "location") : undefined;
  return location === undefined ? undefined : (URL.parse(location, url)?.href ?? location);
}

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

/** @param {HeaderPairs} headers */
export function isEventStream(headers) {
  return /^text\/event-stream/i.test(headerOf(headers, "content-type") ?? "");
}

/** By its declared type. @param {HeaderPairs} headers */
export function isBinary(headers) {
  const type = headerOf(headers, "content-type");
  return type !== undefined && !/^text\/|json|[/+]xml|script|form-|graphql|yaml/i.test(type);
}
