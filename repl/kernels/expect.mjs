// The global `expect`. Locators and pages go to repl/api/assertions.py; plain values are checked here, at once.
import { setTimeout as sleep } from "node:timers/promises";
import { inspect, isDeepStrictEqual, types } from "node:util";
import { classOf } from "./remote.mjs";

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Array, Date, Error, Math, Number, Object, Proxy, RegExp, String, TypeError } = globalThis;

const DEFAULT_MS = 5000;
const PAUSE_MS = 50;
const SHOWN_CHARS = 500;

/** Stands for any value that passes its test, as `expect.any(Number)` does. */
class Pattern {
  /** @param {string} name @param {(value: any) => boolean} test */
  constructor(name, test) {
    this.name = name;
    this.test = test;
  }
}

/** @param {unknown} value @returns {boolean} */
const isObject = (value) => typeof value === "object" && value !== null;

/**
 * Properties that are undefined do not count. With `partial`, nor do those that `wanted` lacks.
 * @param {any} value @param {any} wanted @returns {boolean}
 */
function equals(value, wanted, partial = false) {
  if (wanted instanceof Pattern) return wanted.test(value);
  if (Object.is(value, wanted)) return true;
  if (!isObject(value) || !isObject(wanted)) return false;
  if (Array.isArray(value) || Array.isArray(wanted)) {
    if (!Array.isArray(value) || !Array.isArray(wanted) || value.length !== wanted.length) return false;
    return Array.from(wanted).every((item, index) => equals(value[index], item, partial));
  }
  // A proxy of `cua` has no properties of its own to compare.
  if (classOf(value) || classOf(wanted)) return false;
  const isPlain = (/** @type {object} */ one) => Object.prototype.toString.call(one) === "[object Object]";
  if (!isPlain(wanted) || !(partial || isPlain(value))) return isDeepStrictEqual(value, wanted);
  const keys = [...Object.keys(wanted), ...(partial ? [] : Object.keys(value))];
  return keys.every((key) => equals(value[key], wanted[key], partial));
}

/** @param {string} text @param {string | RegExp} wanted */
function hasText(text, wanted) {
  return types.isRegExp(wanted) ? text.search(wanted) >= 0 : text.includes(wanted);
}

/** @param {any} error @param {any} wanted */
function isLikeError(error, wanted) {
  if (typeof wanted === "function") return error instanceof wanted;
  if (wanted instanceof Error) return error?.message === wanted.message;
  return wanted === undefined || hasText(String(error?.message ?? error), wanted);
}

/** @type {Record<string, (value: any, ...expected: any[]) => unknown>} */
const MATCHERS = {
  toBe: Object.is,
  toEqual: (value, wanted) => equals(value, wanted),
  toStrictEqual: (value, wanted) => isDeepStrictEqual(value, wanted),
  toMatchObject: (value, wanted) => equals(value, wanted, true),
  toBeTruthy: (value) => value,
  toBeFalsy: (value) => !value,
  toBeNull: (value) => value === null,
  toBeUndefined: (value) => value === undefined,
  toBeDefined: (value) => value !== undefined,
  toBeNaN: Number.isNaN,
  toBeInstanceOf: (value, type) => value instanceof type,
  toBeGreaterThan: (value, other) => value > other,
  toBeGreaterThanOrEqual: (value, other) => value >= other,
  toBeLessThan: (value, other) => value < other,
  toBeLessThanOrEqual: (value, other) => value <= other,
  toBeCloseTo: (value, other, digits = 2) => Math.abs(value - other) < 10 ** -digits / 2,
  toContain: (value, item) => (typeof value === "string" ? value : [...value]).includes(item),
  toContainEqual: (value, wanted) => [...value].some((item) => equals(item, wanted)),
  toHaveLength: (value, length) => value.length === length,
  toMatch: hasText,
  toHaveProperty(value, path, ...wanted) {
    const keys = Array.isArray(path) ? path : (path.match(/[^.[\]]+/g) ?? []);
    const owner = keys
      .slice(0, -1)
      .reduce((/** @type {any} */ object, /** @type {string} */ key) => object?.[key], value);
    return owner != null && keys.at(-1) in Object(owner) && (!wanted.length || equals(owner[keys.at(-1)], wanted[0]));
  },
  toThrow(work, wanted) {
    if (typeof work !== "function") throw new TypeError("toThrow needs a function. For a promise, use `rejects`");
    try {
      work();
    } catch (error) {
      return isLikeError(error, wanted);
    }
    return false;
  },
};
MATCHERS.toThrowError = MATCHERS.toThrow;

/** @param {unknown} value */
function shown(value) {
  return inspect(value, { depth: 4, breakLength: Number.POSITIVE_INFINITY }).slice(0, SHOWN_CHARS);
}

/** @typedef {{name: string, expected: unknown[], isNegated: boolean, message?: string}} Check */

/** @param {unknown} value @param {Check} check */
function verify(value, { name, expected, isNegated, message }) {
  if (!Object.hasOwn(MATCHERS, name)) {
    const known = Object.keys(MATCHERS).join(", ");
    throw new TypeError(`expect has no matcher ${name} for ${shown(value)}. For a plain value it has ${known}`);
  }
  if (types.isPromise(value)) throw new TypeError("expect was given a Promise. Put await before it");
  if (Boolean(MATCHERS[name](value, ...expected)) !== isNegated) return;
  const call = `expect(${shown(value)}).${isNegated ? "not." : ""}${name}(${expected.map(shown).join(", ")})`;
  throw new Error(`${message ? `${message}: ` : ""}${call} failed`);
}

/**
 * An object with every matcher, and `not`.
 * @param {(check: Check) => unknown} run @param {string} [message] @param {Record<string, unknown>} [more] @returns {any}
 */
function matchers(run, message, more = {}, isNegated = false) {
  return new Proxy(more, {
    get(_, name) {
      if (name === "not") return matchers(run, message, {}, !isNegated);
      if (typeof name !== "string" || !name.startsWith("to")) return more[/** @type {string} */ (name)];
      return (/** @type {unknown[]} */ ...expected) => run({ name, expected, isNegated, message });
    },
  });
}

/** Throws the last failure. @param {() => unknown} attempt */
async function retry(attempt, timeout = DEFAULT_MS) {
  for (const limit = Date.now() + (timeout || Number.POSITIVE_INFINITY); ; await sleep(PAUSE_MS)) {
    try {
      return void (await attempt());
    } catch (error) {
      // Its cell has ended, if an action is refused so.
      if (Date.now() >= limit || /^timeout: .*cell/.test(/** @type {Error} */ (error)?.message)) throw error;
    }
  }
}

/** @param {any} promise @param {Check} check */
async function verifyRejection(promise, check) {
  const reason = await (typeof promise === "function" ? promise() : promise).then(
    (/** @type {unknown} */ value) => {
      throw new Error(`expect(promise).rejects failed: it gave ${shown(value)}`);
    },
    (/** @type {unknown} */ error) => error,
  );
  const rethrow = () => {
    throw reason;
  };
  verify(check.name.startsWith("toThrow") ? rethrow : reason, check);
}

/** @param {{locator: Function, page: Function}} remote The proxy of `Expect`. */
export function createExpect(remote) {
  /** @param {any} value @param {string | {message?: string}} [about] */
  function expect(value, about) {
    const message = typeof about === "string" ? about : about?.message;
    if (classOf(value) === "Locator") return remote.locator(value, message);
    if (classOf(value) === "Page") return remote.page(value, message);
    const run = (/** @type {Check} */ check) =>
      check.name === "toPass" && !check.isNegated
        ? retry(value, /** @type {any} */ (check.expected[0])?.timeout ?? 0)
        : verify(value, check);
    return matchers(run, message, {
      resolves: matchers(async (check) => verify(await value, check), message),
      rejects: matchers((check) => verifyRejection(value, check), message),
    });
  }
  /** @type {Record<string, (wanted: any) => (value: any) => boolean>} */
  const patterns = {
    anything: () => (value) => value != null,
    any: (type) => (value) => value != null && Object(value) instanceof type,
    stringContaining: (part) => (value) => typeof value === "string" && value.includes(part),
    stringMatching: (pattern) => (value) => typeof value === "string" && hasText(value, new RegExp(pattern)),
    arrayContaining: (items) => (value) =>
      Array.isArray(value) && items.every((/** @type {unknown} */ item) => MATCHERS.toContainEqual(value, item)),
    objectContaining: (fields) => (value) =>
      isObject(value) && Object.keys(fields).every((key) => equals(value[key], fields[key])),
  };
  for (const [name, test] of Object.entries(patterns)) {
    Object.assign(expect, { [name]: (/** @type {unknown} */ wanted) => new Pattern(name, test(wanted)) });
  }
  /** @param {() => unknown} read @param {{timeout?: number, message?: string}} [options] */
  expect.poll = (read, { timeout, message } = {}) =>
    matchers((check) => retry(async () => verify(await read(), check), timeout), message);
  // A cell has no list of failures to add to, so this stops at the first.
  expect.soft = expect;
  return expect;
}
