// Hooks run in the page's main world, where there is no debugger. This is their line to the content script
// (content/core/hooks.js). When nobody answers on it, every hook behaves like the browser's own function.

// Taken now, before the page's scripts can replace them.
const NativeCustomEvent = CustomEvent;
const dispatchOnWindow = window.dispatchEvent.bind(window);
const applyFunction = Reflect.apply;

/** @type {Record<string, (data: any) => void>} */
const hookListeners = { __proto__: /** @type {any} */ (null) };
/** @type {(() => void)[]} */
const undoSteps = [];
/** @type {any} */
let latestAnswer;

/** Synchronous. @param {string} type @param {unknown} [data] @returns {any} The content script's answer, if any. */
function tell(type, data) {
  latestAnswer = undefined;
  dispatchOnWindow(new NativeCustomEvent("browser-bridge-from-page", { detail: { type, data } }));
  return latestAnswer;
}

/** @param {string} type @param {(data: any) => void} listener */
function on(type, listener) {
  hookListeners[type] = listener;
}

/** @param {() => void} undo */
function onUnhook(undo) {
  undoSteps[undoSteps.length] = undo;
}

/** Replaces a function until the tab is released. @param {any} object @param {string} key @param {(original: any) => any} make */
function replace(object, key, make) {
  const original = object[key];
  const replacement = make(original);
  object[key] = replacement;
  onUnhook(() => {
    // The page may have wrapped ours in its own.
    if (object[key] === replacement) object[key] = original;
  });
}

/** Adds a window listener until the tab is released. @param {string} type @param {(event: any) => void} listener */
function listen(type, listener) {
  addEventListener(type, listener, true);
  onUnhook(() => removeEventListener(type, listener, true));
}

listen("browser-bridge-to-page", ({ detail }) => hookListeners[detail.type]?.(detail.data));
// The build wraps these files in a check for this, so that they are set up only once.
listen("browser-bridge-hooked", (event) => event.preventDefault());

on("answer", (answer) => {
  latestAnswer = answer;
});
on("release", () => {
  for (let index = undoSteps.length - 1; index >= 0; index--) undoSteps[index]();
});
