// Says when a script's request starts and ends, so that an action can wait for those that it set off.

import { tell } from "../channel.js";
import { applyFunction, replace } from "../patching.js";

const NativeMessageChannel = MessageChannel;
let lastRequestId = 0;

/** @returns {() => void} Reports its end. */
function requestBegins() {
  const id = ++lastRequestId;
  tell("request", { id, pending: true });
  // A task later, when the page has begun to read the body, so that the request never seems over in between.
  return () => {
    const { port1, port2 } = new NativeMessageChannel();
    port1.onmessage = () => {
      port1.close();
      tell("request", { id, pending: false });
    };
    port2.postMessage(null);
  };
}

/** @param {any} object @param {string} key */
function hookPromise(object, key) {
  const { finally: always } = (async () => {})();
  replace(
    object,
    key,
    (native) =>
      /** @this {unknown} @param {unknown[]} args */
      function (...args) {
        const result = applyFunction(native, this, args);
        // The derived promise is handed on, so that a rejection which the page ignores is still reported as unhandled.
        return typeof result?.then === "function" ? applyFunction(always, result, [requestBegins()]) : result;
      },
  );
}

hookPromise(window, "fetch");
hookPromise(Response.prototype, "json");
hookPromise(Response.prototype, "text");

replace(
  XMLHttpRequest.prototype,
  "send",
  (native) =>
    /** @this {XMLHttpRequest} @param {unknown[]} args */
    function (...args) {
      const ended = requestBegins();
      this.addEventListener("loadend", ended, { once: true });
      try {
        return applyFunction(native, this, args);
      } catch (error) {
        ended();
        throw error;
      }
    },
);

/** @type {WeakMap<WebSocket, number>} The sockets that have had no message since they sent one. */
const unansweredSockets = new WeakMap();

/** @param {WebSocket} socket */
export function socketSent(socket) {
  let id = unansweredSockets.get(socket);
  if (id === undefined) {
    const ownId = ++lastRequestId;
    id = ownId;
    unansweredSockets.set(socket, id);
    const answered = () => {
      unansweredSockets.delete(socket);
      for (const type of ["message", "close"]) socket.removeEventListener(type, answered);
      tell("request", { id: ownId, pending: false, socket: true });
    };
    for (const type of ["message", "close"]) socket.addEventListener(type, answered);
  }
  tell("request", { id, pending: true, socket: true });
}
