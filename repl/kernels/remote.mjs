// `cua` for JavaScript: stand-ins for the Python objects in the parent (repl/remote.py), built from its description.
import { Buffer } from "node:buffer";
import { inspect, types } from "node:util";

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Array, Map, Object, TypeError, URL, WeakMap } = globalThis;

/** @typedef {{handle: number, chain: [string, unknown[]][]}} Reference */
/** @typedef {Record<string, Record<string, {builds?: string, getter?: boolean}>>} Classes */

/** @type {WeakMap<object, Reference>} */
const references = new WeakMap();
/** @type {Map<string, object>} */
const prototypes = new Map();

/**
 * @param {Classes} classes
 * @param {(reference: Reference) => Promise<unknown>} request
 */
export function defineClasses(classes, request) {
  for (const [className, members] of Object.entries(classes)) {
    const prototype = {
      [inspect.custom]() {
        return `${className} ${inspect({ ...this })} with ${Object.keys(members).join(", ")}`;
      },
    };
    for (const [name, { builds, getter }] of Object.entries(members)) {
      /** @this {object} @param {unknown[]} args */
      function member(...args) {
        const own = references.get(this);
        if (!own) throw new TypeError(`${name} was called without its ${className}`);
        /** @type {Reference} */
        const reference = { handle: own.handle, chain: [...own.chain, [name, args.map(encode)]] };
        return builds ? standIn(builds, reference) : request(reference);
      }
      Object.defineProperty(prototype, name, getter ? { get: member } : { value: member, writable: true });
    }
    prototypes.set(className, prototype);
  }
}

/** @param {string} className @param {Reference} reference */
function standIn(className, reference) {
  const object = Object.create(prototypes.get(className) ?? null);
  references.set(object, reference);
  return object;
}

/** @param {any} value @returns {unknown} */
function encode(value) {
  if (typeof value === "function") return value.toString();
  if (value === null || typeof value !== "object") return value ?? null;
  if (Array.isArray(value)) return value.map(encode);
  if (types.isRegExp(value)) return { $: "regex", source: value.source, flags: value.flags };
  if (types.isPromise(value)) throw new TypeError("an argument is a Promise. Put await before it");
  if (types.isDate(value) || value instanceof URL) return value.toJSON();
  if (references.has(value)) return { $: "remote", ...references.get(value) };
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return { $: "object", entries: Object.fromEntries(entries.map(([key, item]) => [key, encode(item)])) };
}

/** @param {any} value @returns {unknown} */
export function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(decode);
  if (value.$ === "bytes") return Buffer.from(value.base64, "base64");
  if (value.$ === "remote")
    return Object.assign(standIn(value.class, { handle: value.handle, chain: [] }), value.fields);
  return Object.fromEntries(Object.entries(value.entries).map(([key, item]) => [key, decode(item)]));
}
