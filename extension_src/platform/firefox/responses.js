// Firefox keeps no response body for extensions, so the start of each is copied as it passes.

import { eventStreamParser } from "../../shared/event-stream.js";
import { BODY_BYTES, headerOf, isBinary, isEventStream } from "../../shared/network.js";
import { host } from "../host.js";
import { firefox } from "./api.js";

/** @type {NonNullable<import("../interface.js").Platform["copyResponse"]>} */
export function copyResponse(tab, exchange, requestId, status, headers) {
  const isDownload = /^attachment/i.test(headerOf(headers, "content-disposition") ?? "");
  // Firefox may hand a navigation of any other type to the download manager, and a filter would be in its way.
  const isShown = exchange.type !== "document" || /^text\/(html|plain)/i.test(headerOf(headers, "content-type") ?? "");
  const isRedirect = status >= 300 && status < 400 && headerOf(headers, "location");
  if (isBinary(headers) || isRedirect || !isShown || (isDownload && exchange.type === "document")) return;

  const filter = firefox.webRequest.filterResponseData(requestId);
  const decoder = new TextDecoder();
  const readEvents =
    isEventStream(headers) &&
    eventStreamParser((message) => host.recordStreamMessage(tab, exchange, { sent: false, ...message }));
  let text = "";
  let bytes = 0;
  // A stream that never ends can be read as far as it has come.
  // The request may be reported as over before the last of its body has passed here.
  exchange.fetchBodies = async () => host.keepBody(tab, exchange, "responseBody", text, exchange.ms !== undefined);
  const finish = (cut = false) => {
    exchange.fetchBodies = undefined;
    host.keepBody(tab, exchange, "responseBody", text, cut);
    text = "";
  };
  filter.ondata = (/** @type {any} */ { data }) => {
    filter.write(data);
    if (readEvents && !tab.isCaptured) return filter.disconnect();
    if (readEvents) readEvents(data);
    if (bytes > BODY_BYTES) return;
    bytes += data.byteLength;
    text += decoder.decode(data, { stream: true });
    if (bytes <= BODY_BYTES) return;
    finish(true);
    if (!readEvents) filter.disconnect();
  };
  filter.onstop = () => {
    filter.close();
    if (bytes > BODY_BYTES) return;
    exchange.bytes = bytes;
    finish();
  };
  filter.onerror = () => {
    if (bytes && bytes <= BODY_BYTES) finish();
    exchange.fetchBodies = undefined;
  };
}
