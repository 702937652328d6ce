// `cua` for JavaScript: proxies of the Python objects in the parent (repl/remote.py), built from its description.
import { Buffer } from "node:buffer";
import { inspect, types } from "node:util";
import { passFunction } from "./callbacks.mjs";
import { eventObject, immediateValue } from "./event-objects.mjs";

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Array, Error, FinalizationRegistry, Map, Object, Proxy, Reflect, TypeError, URL, WeakMap } = globalThis;

/** @typedef {{handle: Handle, chain: [string, unknown[]][]}} Reference */
/** @typedef {Record<string, Record<string, {builds?: string, getter?: boolean, immediate?: boolean, callbacks?: boolean}>>} Classes */

/** @type {WeakMap<object, Reference>} */
const references = new WeakMap();
/** @type {Map<string, object>} */
const prototypes = new Map();

/** @type {Map<string, string>} By tab: its URL at the latest call, as the parent reports it. */
export const tabUrls = new Map();

/** @type {Record<string, (reference: Reference) => unknown>} Playwright's members that answer at once, so with no request. */
const LOCAL_MEMBERS = {
  "Page.url": ({ handle }) => tabUrls.get(`${handle.tab}`) ?? "about:blank",
  "Locator.description": ({ chain }) => (chain.at(-1)?.[0] === "describe" ? chain.at(-1)?.[1][0] : null),
};

/** @type {FinalizationRegistry<number>} */
let unusedHandles;

/**
 * Names an object in the parent. Every reference to that object shares this one instance, whether it is in a proxy, in
 * the arguments of another proxy's chain or in a request. So once this is collected, the parent may drop the object.
 */
class Handle {
  /** @param {number} id @param {unknown} tab The one that the object belongs to. */
  constructor(id, tab) {
    this.id = id;
    this.tab = tab;
    unusedHandles.register(this, id);
  }

  toJSON() {
    return this.id;
  }
}

/**
 * @param {Classes} classes
 * @param {(reference: Reference) => Promise<unknown>} request Must keep `reference` until it is answered.
 * @param {(handle: number) => void} release
 */
export function defineClasses(classes, request, release) {
  unusedHandles = new FinalizationRegistry(release);
  for (const [className, members] of Object.entries(classes)) {
    const prototype = {
      [inspect.custom]() {
        return `${className} ${inspect({ ...this })} with ${Object.keys(members).join(", ")}`;
      },
    };
    for (const [name, { builds, getter, immediate, callbacks }] of Object.entries(members)) {
      /** @this {object} @param {unknown[]} args */
      function member(...args) {
        const own = references.get(this);
        if (!own) throw new TypeError(`${name} was called without its ${className}`);
        const local = LOCAL_MEMBERS[`${className}.${name}`];
        if (local) return local(own);
        if (immediate) return immediateValue(this, name);
        const encoded = args.map((arg) => encode(arg, callbacks));
        /** @type {Reference} */
        const reference = { handle: own.handle, chain: [...own.chain, [name, encoded]] };
        return builds ? createProxy(builds, reference) : request(reference);
      }
      Object.defineProperty(prototype, name, getter ? { get: member } : { value: member, writable: true });
    }
    prototypes.set(className, prototype);
  }
}

/** @param {Record<string, Record<string, string>>} missing By class and name, what to say of a member that it lacks. */
export function defineMissing(missing) {
  for (const [className, messages] of Object.entries(missing)) {
    for (const [name, message] of Object.entries(messages)) {
      const fail = () => {
        throw Object.assign(new Error(`unsupported: ${message}`), { name: "BridgeError", code: "unsupported" });
      };
      // Some are objects, as in `page.request.get()`. Asking whether one exists is no error.
      const value = new Proxy(fail, {
        get: (target, key) =>
          Reflect.get(target, key) ?? (typeof key === "string" && key !== "then" ? fail : undefined),
      });
      Object.defineProperty(prototypes.get(className), name, { value, writable: true });
    }
  }
}

/** The name of a proxy's class, and undefined for any other value. @param {any} value */
export function classOf(value) {
  if (!references.has(value)) return undefined;
  return [...prototypes].find(([, prototype]) => prototype === Object.getPrototypeOf(value))?.[0];
}

/** @param {string} className @param {Reference} reference */
function createProxy(className, reference) {
  const object = Object.create(prototypes.get(className) ?? null);
  references.set(object, reference);
  return object;
}

/** @param {any} value @param {boolean} [callbacks] A function is to be called here, not in the page. @returns {unknown} */
function encode(value, callbacks) {
  if (typeof value === "function") return callbacks ? passFunction(value) : value.toString();
  if (value === null || typeof value !== "object") return value ?? null;
  if (Array.isArray(value)) return value.map((item) => encode(item, callbacks));
  if (types.isRegExp(value)) return { $: "regex", source: value.source, flags: value.flags };
  if (Buffer.isBuffer(value)) return { $: "bytes", base64: value.toString("base64") };
  if (types.isPromise(value)) throw new TypeError("an argument is a Promise. Put await before it");
  if (types.isDate(value) || value instanceof URL) return value.toJSON();
  if (references.has(value)) return { $: "remote", ...references.get(value) };
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return { $: "object", entries: Object.fromEntries(entries.map(([key, item]) => [key, encode(item, callbacks)])) };
}

/** @param {any} value @returns {unknown} */
export function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(decode);
  if (value.$ === "event")
    return eventObject(value, createProxy(value.class, { handle: new Handle(value.handle, null), chain: [] }), decode);
  if (value.$ === "error") return Object.assign(new Error(value.message), { name: value.name, stack: value.stack });
  if (value.$ === "url") return new URL(value.href);
  if (value.$ === "bytes") return Buffer.from(value.base64, "base64");
  if (value.$ === "remote")
    return Object.assign(
      createProxy(value.class, { handle: new Handle(value.handle, value.tab), chain: [] }),
      value.fields,
    );
  return Object.fromEntries(Object.entries(value.entries).map(([key, item]) => [key, decode(item)]));
}
