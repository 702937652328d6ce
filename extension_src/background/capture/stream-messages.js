// The messages of a tab's WebSockets and event streams.

import { STREAM_MESSAGE_CHARS } from "../../shared/network.js";
import { sleep } from "../../shared/time.js";
import { captureOf, isRecording } from "./logs.js";

/** @import { Exchange } from "../../shared/network.js" */
/** @import { StreamMessage } from "../../shared/protocol.js" */
/** @import { FrameEventHandler, FramePort } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// For all the messages of one tab.
const KEPT_MESSAGES = 2000;
const KEPT_CHARS = 1024 * 1024;
const EVENT_CHARS = 200;
const HANDSHAKE_WAIT_MS = 5000;
const HANDSHAKE_PAUSE_MS = 20;

/** @param {StreamMessage} message */
const sizeOf = ({ text = "" }) => text.length;

/** @param {Tab} tab @param {Exchange} exchange @param {Omit<StreamMessage, "at"> & {at?: number}} message */
export function recordStreamMessage(tab, exchange, { text, event, ...rest }) {
  if (!isRecording(tab)) return;
  const { streams } = captureOf(tab);
  // A slice alone would keep the whole text alive.
  const kept = structuredClone({ text: text?.slice(0, STREAM_MESSAGE_CHARS), event: event?.slice(0, EVENT_CHARS) });
  const message = { at: Date.now(), ...rest, ...kept, cut: kept.text !== text || undefined };
  exchange.messageCount = (exchange.messageCount ?? 0) + 1;
  streams.messages.push({ id: exchange.id, message });
  streams.chars += sizeOf(message);
  while (streams.messages.length > KEPT_MESSAGES || streams.chars > KEPT_CHARS) {
    streams.chars -= sizeOf(streams.messages[0].message);
    streams.messages.shift();
  }
}

/** @param {Tab} tab @param {Exchange} exchange */
export function streamMessagesOf(tab, { id }) {
  return captureOf(tab).streams.messages.flatMap((one) => (one.id === id ? [one.message] : []));
}

/** @type {WeakMap<FramePort, Map<number, Promise<Exchange | undefined>>>} A document's open sockets, by its hook's ids. */
const hookedSockets = new WeakMap();

/** webRequest reports the handshake, perhaps after the hook does, and only the URL ties the two. @param {Tab} tab @param {string} url */
async function claimHandshake(tab, url) {
  for (let waited = 0; waited < HANDSHAKE_WAIT_MS; waited += HANDSHAKE_PAUSE_MS) {
    const found = captureOf(tab).network.entries.findLast(
      (one) => one.url === url && one.status && !one.error && one.messageCount === undefined,
    );
    if (found) return Object.assign(found, { messageCount: 0 });
    await sleep(HANDSHAKE_PAUSE_MS);
  }
  return undefined;
}

/** @type {FrameEventHandler<"socket">} */
export async function onSocketEvent({ id, url, message, closed }, tab, frameId) {
  const port = tab.ports.get(frameId);
  if (!port) return;
  const sockets = hookedSockets.get(port) ?? new Map();
  hookedSockets.set(port, sockets);
  if (!message && closed === undefined) sockets.set(id, claimHandshake(tab, url));
  const exchange = await sockets.get(id);
  if (exchange && message) recordStreamMessage(tab, exchange, message);
  if (exchange && closed !== undefined) exchange.closed = closed;
  if (closed !== undefined) sockets.delete(id);
}
