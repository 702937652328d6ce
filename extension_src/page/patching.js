// Changing the page's own objects in a way that can be undone when the tab is released.

// Taken now, before the page's scripts can replace them.
export const NativeCustomEvent = CustomEvent;
export const dispatchOnWindow = window.dispatchEvent.bind(window);
export const applyFunction = Reflect.apply;

/** @type {(() => void)[]} */
const undoSteps = [];

/** @param {() => void} undo */
export function onUnhook(undo) {
  undoSteps[undoSteps.length] = undo;
}

export function unhook() {
  for (let index = undoSteps.length - 1; index >= 0; index--) undoSteps[index]();
}

/**
 * Replaces a function until the tab is released. The page may call it with anything, hence the loose types.
 * @param {any} object @param {string} key @param {(original: any) => unknown} make
 */
export function replace(object, key, make) {
  const original = object[key];
  const made = /** @type {Function} */ (make(original));
  // Libraries take a method whose source is not native code for a polyfill, and go another way: jQuery 3.6 then throws.
  const isMethod = typeof original === "function" && !original.prototype;
  const replacement = isMethod
    ? new Proxy(original, { apply: (_, self, args) => applyFunction(made, self, args) })
    : made;
  object[key] = replacement;
  onUnhook(() => {
    // The page may have wrapped ours in its own.
    if (object[key] === replacement) object[key] = original;
  });
}

/**
 * Changes what a property gives until the tab is released, if the browser has that property.
 * @param {object} object @param {string} key @param {(real: any, self: unknown) => unknown} change
 * @returns {(() => unknown) | undefined} The browser's own getter.
 */
export function replaceGetter(object, key, change) {
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  const native = descriptor?.get;
  if (!native) return undefined;
  /** @this {unknown} */
  function get() {
    return change(applyFunction(/** @type {() => unknown} */ (native), this, []), this);
  }
  Object.defineProperty(object, key, { ...descriptor, get });
  onUnhook(() => {
    if (Object.getOwnPropertyDescriptor(object, key)?.get === get) Object.defineProperty(object, key, descriptor);
  });
  return native;
}

/** @type {(() => void)[]} */
const listenerAdders = [];
/** `document.open()` takes every listener off the window, and replaces the document's children. */
const rewrites = new MutationObserver(() => {
  for (let index = 0; index < listenerAdders.length; index++) listenerAdders[index]();
});
onUnhook(() => rewrites.disconnect());

/**
 * Adds a window listener until the tab is released.
 * @template {string} Type @param {Type} type
 * @param {(event: Type extends keyof WindowEventMap ? WindowEventMap[Type] : CustomEvent) => void} listener
 */
export function listen(type, listener) {
  const add = () => addEventListener(type, /** @type {EventListener} */ (listener), true);
  add();
  listenerAdders[listenerAdders.length] = add;
  rewrites.observe(document, { childList: true });
  onUnhook(() => removeEventListener(type, /** @type {EventListener} */ (listener), true));
}
