// Firefox lets no extension give a response a status. So the background hands the response to this hook and cancels
// the request, and `fetch` or XMLHttpRequest gives the page that response in place of the failure.

import { bytesOf } from "../../shared/network.js";
import { on, tell } from "../channel.js";
import { applyFunction, replace, replaceGetter } from "../patching.js";

/** @import { PageFulfilment } from "../../shared/protocol.js" */
/** @typedef {{url: string, status: number, headers: Headers, bytes: Uint8Array<ArrayBuffer>}} Answer */

const NativeResponse = Response;
const NativeRequest = Request;
const NativeUrl = URL;
const WITHOUT_BODY = [204, 205, 304];

/** @type {Map<string, {count: number, answers: Answer[]}>} By method and URL. An answer is for whichever fails next. */
const running = new Map();

/** @param {unknown} method @param {unknown} url */
function keyOf(method, url) {
  return `${String(method).toUpperCase()} ${NativeUrl.parse(String(url), document.baseURI)?.href.split("#")[0]}`;
}

/** @param {string} key @returns {(failed: boolean) => Answer | undefined} To be called once, when it has ended. */
function track(key) {
  const same = running.get(key) ?? { count: 0, answers: [] };
  running.set(key, same);
  same.count++;
  return (failed) => {
    if (--same.count === 0) running.delete(key);
    return failed ? same.answers.shift() : undefined;
  };
}

on("fulfil", (/** @type {PageFulfilment} */ { method, url, status, headers, body }) => {
  const same = running.get(keyOf(method, url));
  if (!same || same.answers.length >= same.count) return;
  const bytes = bytesOf(WITHOUT_BODY.includes(status) ? "" : body);
  same.answers.push({ url: url.split("#")[0], status, headers: new Headers(headers), bytes });
  tell("fulfilling", undefined);
});

/** @param {Answer} answer */
function responseOf({ url, status, headers, bytes }) {
  const response = new NativeResponse(WITHOUT_BODY.includes(status) ? null : bytes, { status, headers });
  return Object.defineProperty(response, "url", { value: url });
}

const { then } = (async () => {})();
replace(
  window,
  "fetch",
  (native) =>
    /** @this {unknown} @param {[input: unknown, init?: RequestInit]} args */
    function (...args) {
      const result = applyFunction(native, this, args);
      const [input, init] = args;
      const request = input instanceof NativeRequest ? input : { method: "GET", url: input };
      if (typeof result?.then !== "function") return result;
      const ended = track(keyOf(init?.method ?? request.method, request.url));
      const onResponse = (/** @type {Response} */ response) => ended(false) ?? response;
      const onFailure = (/** @type {Error} */ error) => {
        const answer = ended(error?.name === "TypeError");
        if (!answer) throw error;
        return responseOf(answer);
      };
      return applyFunction(then, result, [onResponse, onFailure]);
    },
);

/** @type {WeakMap<object, {key?: string, ended?: ReturnType<typeof track>, answer?: Answer, response?: unknown}>} */
const states = new WeakMap();
const { prototype } = XMLHttpRequest;
const answerTo = (/** @type {unknown} */ request) => states.get(/** @type {object} */ (request))?.answer;
const textOf = (/** @type {Answer} */ { bytes }) => new TextDecoder().decode(bytes);

/** @param {XMLHttpRequestResponseType} type @param {Answer} answer */
function responseAs(type, answer) {
  if (type === "arraybuffer") return answer.bytes.buffer;
  if (type === "blob") return new Blob([answer.bytes], { type: answer.headers.get("content-type") ?? "" });
  if (type !== "json") return textOf(answer);
  try {
    return JSON.parse(textOf(answer));
  } catch {
    return null;
  }
}

/** @this {XMLHttpRequest} */
function onStateChange() {
  const state = states.get(this);
  if (this.readyState !== this.DONE || !state?.ended) return;
  state.answer = state.ended(this.status === 0);
  state.ended = undefined;
  state.response = state.answer && responseAs(this.responseType, state.answer);
}

/** @type {WeakMap<EventTarget, XMLHttpRequest>} */
const uploaders = new WeakMap();

/** @this {EventTarget} @param {Event} event */
function onError(event) {
  if (!answerTo(uploaders.get(this) ?? this)) return;
  event.stopImmediatePropagation();
  this.dispatchEvent(new ProgressEvent("load"));
}

replace(
  prototype,
  "open",
  (native) =>
    /** @this {XMLHttpRequest} @param {unknown[]} args */
    function (...args) {
      states.get(this)?.ended?.(false);
      // A synchronous request throws when it fails.
      states.set(this, args.length > 2 && !args[2] ? {} : { key: keyOf(args[0], args[1]) });
      return applyFunction(native, this, args);
    },
);

replace(
  prototype,
  "send",
  (native) =>
    /** @this {XMLHttpRequest} @param {unknown[]} args */
    function (...args) {
      applyFunction(native, this, args);
      const state = states.get(this);
      if (!state?.key || this.responseType === "document") return;
      state.ended = track(state.key);
      // Capturing listeners run before the page's. One on `upload` before `send` would make the request need a preflight.
      this.addEventListener("readystatechange", onStateChange, true);
      uploaders.set(this.upload, this);
      for (const target of [this, this.upload]) target.addEventListener("error", onError, true);
    },
);

/** @type {Record<string, (answer: Answer, request: object) => unknown>} */
const PROPERTIES = {
  status: ({ status }) => status,
  responseURL: ({ url }) => url,
  responseText: textOf,
  response: (_answer, request) => states.get(request)?.response,
};
for (const [name, read] of Object.entries(PROPERTIES)) {
  replaceGetter(prototype, name, (real, request) => {
    const answer = answerTo(request);
    return answer ? read(answer, /** @type {object} */ (request)) : real;
  });
}

/** @type {Record<string, (headers: Headers, name: string) => unknown>} */
const METHODS = {
  getResponseHeader: (headers, name) => headers.get(name),
  getAllResponseHeaders: (headers) => [...headers].map(([name, value]) => `${name}: ${value}\r\n`).join(""),
};
for (const [name, read] of Object.entries(METHODS)) {
  replace(
    prototype,
    name,
    (native) =>
      /** @this {XMLHttpRequest} @param {string[]} args */
      function (...args) {
        const answer = answerTo(this);
        return answer ? read(answer.headers, args[0]) : applyFunction(native, this, args);
      },
  );
}
