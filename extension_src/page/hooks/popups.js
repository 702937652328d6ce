// The popup blocker stops `window.open` after synthetic input, and nothing an extension can do lifts it. So the
// background opens a tab, and each side gets a stand-in for the other's window. A stand-in passes on messages and,
// within one origin, calls and assignments. It cannot return anything, as the other window is in another process.

const OPENER = "opener";
const OWN_WINDOW = "browser-bridge-own-window";

/** @type {Map<string, {window: any, state: {name: string, closed: boolean}}>} by the id that this side gave it */
const standIns = new Map();

/** Chrome has `URL.parse` only from 126. @param {string} address @param {string} [base] */
function parsedAddress(address, base) {
  return URL.canParse(address, base) ? new URL(address, base) : undefined;
}

/**
 * @param {string} to
 * @param {object} message
 */
function sendToWindow(to, message) {
  tell(
    "toWindow",
    JSON.stringify({ ...message, to }, (_key, value) => (value === window ? OWN_WINDOW : value)),
  );
}

/**
 * Something in the other window, such as `opener.app.refresh`.
 * @param {string} id
 * @param {string[]} path
 * @returns {any}
 */
function remoteMember(id, path) {
  return new Proxy(() => {}, {
    get: (_target, key) =>
      key === Symbol.toPrimitive ? () => "" : isRemoteKey(key) ? remoteMember(id, [...path, key]) : undefined,
    apply: (_target, _self, args) => sendToWindow(id, { kind: "call", path, args }),
    set(_target, key, value) {
      sendToWindow(id, { kind: "assign", path: [...path, key], args: [value] });
      return true;
    },
  });
}

/**
 * `await` and JSON.stringify look for these two, and must not find them.
 * @param {string | symbol} key
 * @returns {key is string}
 */
function isRemoteKey(key) {
  return typeof key === "string" && key !== "then" && key !== "toJSON";
}

/**
 * @param {string} id
 * @param {{name: string, href: string, sameOrigin: boolean, load?: (url: string) => void}} other
 */
function createStandIn(id, { name, href, sameOrigin, load }) {
  const remote = remoteMember(id, []);
  const go = (/** @type {string} */ url) => {
    href = new URL(url, document.baseURI).href;
    if (load) load(href);
    else remote.location.assign(href);
  };
  const place = { assign: go, replace: go, reload: () => remote.location.reload(), toString: () => href };
  Object.defineProperty(place, "href", { get: () => href, set: go });
  for (const part of /** @type {const} */ (["origin", "protocol", "host", "hostname", "pathname", "search", "hash"])) {
    Object.defineProperty(place, part, { get: () => parsedAddress(href)?.[part] });
  }
  const state = {
    name,
    closed: false,
    opener: id === OPENER ? null : window,
    focus() {},
    blur() {},
    close() {
      if (id === OPENER) return;
      state.closed = true;
      sendToWindow(id, { kind: "close" });
    },
    /** @param {unknown} data @param {string | WindowPostMessageOptions} [to] */
    postMessage(data, to) {
      sendToWindow(id, {
        kind: "message",
        data,
        targetOrigin: (typeof to === "string" ? to : to?.targetOrigin) ?? "/",
      });
    },
  };
  Object.defineProperty(state, "location", { get: () => place, set: go });
  /** @type {any} */
  const standIn = new Proxy(state, {
    get(target, key) {
      if (key in target) return Reflect.get(target, key);
      if (["window", "self", "top", "parent"].includes(String(key))) return standIn;
      return sameOrigin && isRemoteKey(key) ? remote[key] : undefined;
    },
    set: (target, key, value) => Reflect.set(key in target ? target : remote, key, value),
  });
  standIns.set(id, { window: standIn, state });
  return standIn;
}

/** @param {string} name */
function namesExistingWindow(name) {
  if (["_self", "_parent", "_top"].includes(name.toLowerCase())) return true;
  const frames = /** @type {NodeListOf<HTMLIFrameElement>} */ (document.querySelectorAll("iframe, frame"));
  return name !== "" && (name === window.name || [...frames].some((frame) => frame.name === name));
}

replace(window, "open", (native) => (/** @type {any[]} */ ...args) => {
  const [url, target, features] = [0, 1, 2].map((index) => String(args[index] ?? ""));
  const name = target.toLowerCase() === "_blank" ? "" : target;
  const href = url ? parsedAddress(url, document.baseURI)?.href : "about:blank";
  const blank = href === "about:blank";
  if (!href || namesExistingWindow(name) || navigator.userActivation.isActive) return native(...args);
  const reused = name && [...standIns.values()].find(({ state }) => state.name === name && !state.closed);
  if (reused) {
    if (!blank) reused.window.location = href;
    return reused.window;
  }
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (!tell("mayOpenWindow", id)) return native(...args);

  const linked = !/\bno(opener|referrer)\b/i.test(features);
  // A blank window is opened in order to be sent somewhere later; the tab is made then.
  const load = (/** @type {string} */ to) => sendToWindow(id, { kind: "load", url: to, name, linked });
  if (!blank) load(href);
  return linked ? createStandIn(id, { name, href, sameOrigin: blank || new URL(href).origin === origin, load }) : null;
});

function openerStandIn() {
  const known = standIns.get(OPENER)?.window;
  const opener = !known && tell("opener");
  return known ?? (opener ? createStandIn(OPENER, { name: "", href: "", sameOrigin: opener.sameOrigin }) : null);
}

for (const [key, substitute] of Object.entries({ opener: openerStandIn, name: () => tell("opener")?.name ?? "" })) {
  const native = Object.getOwnPropertyDescriptor(window, key);
  if (!native?.get || window !== window.top) continue;
  const get = () => native.get?.call(window) || substitute();
  Object.defineProperty(window, key, { ...native, get });
  onUnhook(
    () => Object.getOwnPropertyDescriptor(window, key)?.get === get && Object.defineProperty(window, key, native),
  );
}

replace(window, "close", (native) => () => (tell("opener") ? sendToWindow(OPENER, { kind: "close" }) : native()));

on("fromWindow", ({ from, kind, origin, data, path, args }) => {
  const source = from === OPENER ? openerStandIn() : standIns.get(from)?.window;
  if (kind === "closed") {
    if (source) source.closed = true;
  } else if (kind === "message") {
    dispatchOnWindow(Object.defineProperty(new MessageEvent("message", { data, origin }), "source", { value: source }));
  } else {
    const values = args.map((/** @type {unknown} */ value) => (value === OWN_WINDOW ? source : value));
    const holder = path
      .slice(0, -1)
      .reduce((/** @type {any} */ object, /** @type {string} */ key) => object[key], window);
    if (kind === "call") holder[path.at(-1)](...values);
    else holder[path.at(-1)] = values[0];
  }
});
