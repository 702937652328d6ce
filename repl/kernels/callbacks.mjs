// The functions that cells have passed as callbacks, which the parent calls by number (repl/js_functions.py).

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Boolean, Error, Map, String, WeakMap } = globalThis;

/** @type {Map<number, Function>} */
const passed = new Map();
/** @type {WeakMap<Function, number>} The number under which each was first passed, by which `off` knows it again. */
const identities = new WeakMap();
let lastNumber = 0;

/** @param {Function} callback */
export function passFunction(callback) {
  const number = ++lastNumber;
  passed.set(number, callback);
  if (!identities.has(callback)) identities.set(callback, number);
  return { $: "function", number, identity: identities.get(callback) };
}

/** @param {number[]} numbers */
export function forgetFunctions(numbers) {
  for (const number of numbers) passed.delete(number);
}

/** Only whether the result is truthy goes back. @param {number} number @param {unknown[]} args */
export async function callBack(number, args) {
  try {
    return { value: Boolean(await passed.get(number)?.(...args)) };
  } catch (error) {
    return { error: error instanceof Error && error.name === "BridgeError" ? error.message : String(error) };
  }
}
