// Between the background and the hooks on the page's requests and sockets.

import { STREAM_MESSAGE_CHARS } from "../../shared/network.js";
import { tellPage } from "../core/hooks.js";
import { emit } from "../core/port.js";

/** @import { PageFulfilment } from "../../shared/protocol.js" */

let isFulfilling = false;

export function onFulfilling() {
  isFulfilling = true;
}

/** @param {PageFulfilment} fulfilment */
export function fulfilInPage(fulfilment) {
  isFulfilling = false;
  tellPage("fulfil", fulfilment);
  return isFulfilling;
}

/** @param {string} json From page/hooks/sockets.js. */
export function reportSocketEvent(json) {
  const { id, url, message, closed } = JSON.parse(json);
  const content =
    typeof message?.text === "string"
      ? { text: message.text.slice(0, STREAM_MESSAGE_CHARS + 1) }
      : { bytes: Number(message?.bytes) || 0 };
  emit("socket", {
    id: Number(id),
    url: String(url),
    message: message ? { sent: Boolean(message.sent), at: Date.now(), ...content } : undefined,
    closed: closed === undefined ? undefined : String(closed).slice(0, 200),
  });
}
