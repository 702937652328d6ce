// Requests, dialogs and the like. They arrive with the values of their methods that are not async.

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Error, FinalizationRegistry, Map, Object, WeakMap, WeakRef } = globalThis;

/** @typedef {{value?: unknown, error?: [string, string]}} Outcome */

/** @type {WeakMap<object, Record<string, Outcome>>} */
const outcomes = new WeakMap();
/** @type {Map<number, WeakRef<object>>} By the identity of the object in the parent. */
const known = new Map();
/** @type {FinalizationRegistry<number>} */
const collected = new FinalizationRegistry((identity) => known.get(identity)?.deref() || known.delete(identity));

/**
 * The proxy that the script already has for this object, or else `fresh`, with its values brought up to date.
 * @param {{identity: number, values: Record<string, Outcome>}} sent @param {object} fresh
 * @param {(value: unknown) => unknown} decode
 */
export function eventObject({ identity, values }, fresh, decode) {
  const object = known.get(identity)?.deref() ?? fresh;
  const own = outcomes.get(object) ?? {};
  if (object === fresh) {
    known.set(identity, new WeakRef(object));
    collected.register(object, identity);
    outcomes.set(object, own);
  }
  for (const [name, { value, error }] of Object.entries(values))
    own[name] = error ? { error } : { value: decode(value) };
  return object;
}

/** @param {object} object @param {string} name */
export function immediateValue(object, name) {
  const { value, error } = outcomes.get(object)?.[name] ?? {};
  if (error) throw Object.assign(new Error(error.join(": ")), { name: "BridgeError", code: error[0] });
  return value;
}
