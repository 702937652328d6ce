// The proxy that a popup and its opener each get for the other's window, which is in another process. It passes on
// messages and, within one origin, calls and assignments. Only what the other side has reported can be read from it.

import { tell } from "../channel.js";
import { tellOnceConnected } from "../prompt-channel.js";
import { createWrittenDocument } from "./written-document.js";

/** @import { WindowMessage } from "../../shared/protocol.js" */

export const OPENER = "opener";
const OWN_WINDOW = "browser-bridge-own-window";
const EVENT = "browser-bridge-event";
// These only find an element, so they can be run again as a step on the way to each call or assignment.
const LOOKUPS = ["getElementById", "getElementsByName", "querySelector"];

/** @typedef {(string | {method: string, args: unknown[]})[]} MemberPath */

const URL_PARTS = /** @type {const} */ ([
  "href",
  "origin",
  "protocol",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
]);

/** @param {string} to @param {WindowMessage & {path?: MemberPath, args?: unknown[]}} message */
export function sendToWindow(to, message) {
  tellOnceConnected("toWindow", JSON.stringify({ ...message, to }, encodeValue));
}

/** @param {string} _key @param {unknown} value */
function encodeValue(_key, value) {
  if (value instanceof Event) return { [EVENT]: value.type, bubbles: value.bubbles, cancelable: value.cancelable };
  return value === window ? OWN_WINDOW : value;
}

/**
 * Does here what the other window did to a member of its proxy.
 * @param {{kind: string, path?: MemberPath, args?: any[]}} message @param {RemoteWindow} sender
 */
export function applyRemoteOperation({ kind, path = [], args = [] }, sender) {
  const values = args.map((value) =>
    value === OWN_WINDOW ? sender.proxy : value?.[EVENT] ? new Event(value[EVENT], value) : value,
  );
  /** @type {any} */
  let holder = window;
  for (const step of path.slice(0, -1))
    holder = typeof step === "string" ? holder[step] : holder[step.method](...step.args);
  const member = String(path.at(-1));
  if (kind === "call") holder[member](...values);
  else holder[member] = values[0];
}

/**
 * Something in the other window, such as `opener.app.refresh`.
 * @param {string} id @param {MemberPath} path @param {object} [known] The members that can be read.
 * @returns {any}
 */
function remoteMember(id, path, known = {}) {
  return new Proxy(() => {}, {
    get(_target, key) {
      if (Object.hasOwn(known, key)) return Reflect.get(known, key);
      if (key === Symbol.toPrimitive) return unreadableValue;
      return isRemoteKey(key) ? remoteMember(id, [...path, key]) : undefined;
    },
    apply(_target, _self, args) {
      const method = String(path.at(-1));
      const isLookup = LOOKUPS.includes(method) || (/^(\$|jQuery)$/.test(method) && typeof args[0] === "string");
      if (isLookup) return remoteMember(id, [...path.slice(0, -1), { method, args }]);
      return sendToWindow(id, { kind: "call", path, args });
    },
    set(_target, key, value) {
      sendToWindow(id, { kind: "assign", path: [...path, String(key)], args: [value] });
      return true;
    },
  });
}

function unreadableValue() {
  tell("popupLimit", "read");
  return "";
}

/**
 * `await` and JSON.stringify look for these two, and must not find them.
 * @param {string | symbol} key
 * @returns {key is string}
 */
function isRemoteKey(key) {
  return typeof key === "string" && key !== "then" && key !== "toJSON";
}

export class RemoteWindow {
  closed = false;
  /** @type {ReturnType<typeof createWrittenDocument> | undefined} What this page has put in place of the other's document. */
  written;
  #id;
  /** @type {string | undefined} Unknown while the other window shows another origin. */
  #url;
  #title = "";
  #readyState = "complete";
  /** It has been sent to an address, and still shows the document before. */
  #navigating = false;
  /** A real window would wait in its print dialog, so the `close()` that follows is ignored. */
  #printing = false;
  #events = new EventTarget();

  /** @param {string} id @param {string} name @param {string | undefined} url */
  constructor(id, name, url) {
    this.#id = id;
    this.name = name;
    this.#url = url;
    /** @type {any} What the page holds. */
    this.proxy = this.#createProxy();
  }

  /** @param {string} address */
  navigate(address) {
    const url = new URL(address, document.baseURI).href;
    if (this.#id === OPENER) return sendToWindow(OPENER, { kind: "call", path: ["location", "assign"], args: [url] });
    this.#navigating = true;
    sendToWindow(this.#id, { kind: "load", url, name: this.name, linked: true });
  }

  /** The popup has a new document, address or ready state. @param {WindowMessage} state */
  update({ url, title = "", readyState = "loading" }) {
    const hasLoaded = readyState === "complete" && (this.#readyState !== "complete" || this.#navigating);
    this.#url = url;
    this.#title = title;
    this.#readyState = readyState;
    this.#navigating = this.#printing = false;
    this.written = undefined;
    if (hasLoaded) this.#events.dispatchEvent(new Event("load"));
  }

  /** @returns {string} The other window's address. Throws as the browser does if it is of another origin. */
  #sameOriginUrl() {
    if (this.#url === undefined) throw new DOMException("Blocked access to a cross-origin window.", "SecurityError");
    return this.#url;
  }

  #writtenDocument() {
    const isGone = () => this.written !== written || this.closed;
    /** @type {ReturnType<typeof createWrittenDocument>} */
    const written =
      this.written ??
      createWrittenDocument({
        send: (data) => {
          if (isGone() || this.#navigating) return;
          sendToWindow(this.#id, { kind: "write", data, name: this.name, linked: true });
        },
        onLoad: () => this.#events.dispatchEvent(new Event("load")),
        isGone,
      });
    this.written = written;
    return written.document;
  }

  #document() {
    const url = this.#sameOriginUrl();
    const { location } = this.proxy;
    if (this.#id === OPENER) return remoteMember(OPENER, ["document"], { URL: url, location });
    if (this.written || url === "about:blank") return this.#writtenDocument();
    /** @type {Record<string, unknown>} */
    const known = { URL: url, location, title: this.#title, readyState: this.#readyState };
    for (const method of /** @type {const} */ (["open", "write", "writeln", "close"])) {
      known[method] = (/** @type {[]} */ ...args) => this.#writtenDocument()[method](...args);
    }
    return remoteMember(this.#id, ["document"], known);
  }

  #createLocation() {
    const go = (/** @type {string} */ url) => this.navigate(url);
    const location = {
      assign: go,
      replace: go,
      reload: () => sendToWindow(this.#id, { kind: "call", path: ["location", "reload"] }),
      toString: () => this.#sameOriginUrl(),
    };
    for (const part of URL_PARTS) {
      const set = (/** @type {string} */ value) =>
        go(part === "href" ? value : Object.assign(new URL(this.#sameOriginUrl()), { [part]: value }).href);
      Object.defineProperty(location, part, { get: () => new URL(this.#sameOriginUrl())[part], set });
    }
    return location;
  }

  #createProxy() {
    const id = this.#id;
    const remote = remoteMember(id, []);
    const crossOrigin = {
      location: this.#createLocation(),
      opener: id === OPENER ? null : window,
      focus() {},
      blur() {},
      close: () => {
        if (id === OPENER || this.#printing) return;
        this.closed = true;
        sendToWindow(id, { kind: "close" });
      },
      /** @param {unknown} data @param {string | WindowPostMessageOptions} [to] */
      postMessage(data, to) {
        const targetOrigin = (typeof to === "string" ? to : to?.targetOrigin) ?? "/";
        sendToWindow(id, { kind: "message", data, targetOrigin });
      },
    };
    const sameOrigin = {
      name: this.name,
      /** @type {unknown} */
      onload: null,
      addEventListener: this.#events.addEventListener.bind(this.#events),
      removeEventListener: this.#events.removeEventListener.bind(this.#events),
      print: () => {
        this.#printing = true;
        tell("popupLimit", "print");
      },
    };
    this.#events.addEventListener("load", (event) => {
      if (typeof sameOrigin.onload === "function") sameOrigin.onload.call(this.proxy, event);
    });
    return new Proxy(crossOrigin, {
      get: (target, key, proxy) => {
        if (key === "closed") return this.closed;
        if (key in target) return Reflect.get(target, key);
        if (!isRemoteKey(key)) return undefined;
        if (["window", "self", "top", "parent", "frames"].includes(key)) return proxy;
        if (key === "document") return this.#document();
        this.#sameOriginUrl();
        return Reflect.get(key in sameOrigin ? sameOrigin : remote, key);
      },
      set: (target, key, value) => {
        if (key !== "location")
          return Reflect.set([target, sameOrigin].find((own) => key in own) ?? remote, key, value);
        this.navigate(value);
        return true;
      },
    });
  }
}
