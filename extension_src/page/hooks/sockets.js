// Copies the messages of the page's WebSockets, which webRequest does not show.

import { STREAM_MESSAGE_CHARS } from "../../shared/network.js";
import { tell } from "../channel.js";
import { applyFunction, replace } from "../patching.js";
import { socketSent } from "./requests.js";

const toJsonText = JSON.stringify;
const { construct } = Reflect;

/** @type {WeakMap<WebSocket, number>} */
const socketIds = new WeakMap();
let lastSocketId = 0;

/** @param {WebSocket} socket @param {object} [event] */
function reportSocket(socket, event) {
  const id = socketIds.get(socket);
  if (id) tell("socket", toJsonText({ __proto__: null, id, url: socket.url, ...event }));
}

/** @param {WebSocket} socket @param {boolean} sent @param {any} data */
function reportMessage(socket, sent, data) {
  const bytes = data?.byteLength ?? (data instanceof Blob ? data.size : undefined);
  const text = bytes === undefined ? String(data).slice(0, STREAM_MESSAGE_CHARS + 1) : undefined;
  reportSocket(socket, { message: { __proto__: null, sent, bytes, text } });
}

replace(
  WebSocket.prototype,
  "send",
  (native) =>
    /** @this {WebSocket} @param {unknown[]} args */
    function (...args) {
      applyFunction(native, this, args);
      if (this.readyState !== this.OPEN) return;
      socketSent(this);
      reportMessage(this, true, args[0]);
    },
);

/** @type {ProxyHandler<typeof WebSocket>} */
const constructing = {
  construct(target, args, newTarget) {
    const socket = /** @type {WebSocket} */ (construct(target, args, newTarget));
    socketIds.set(socket, ++lastSocketId);
    socket.addEventListener("open", () => reportSocket(socket));
    socket.addEventListener("message", ({ data }) => reportMessage(socket, false, data));
    socket.addEventListener("close", ({ code, reason }) =>
      reportSocket(socket, { closed: `${code} ${reason}`.trim() }),
    );
    return socket;
  },
};
replace(window, "WebSocket", (native) => new Proxy(native, constructing));
// Pages compare the two.
replace(WebSocket.prototype, "constructor", () => WebSocket);
