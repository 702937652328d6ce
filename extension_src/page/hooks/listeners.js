// Without a debugger, the listeners of an element are known only by seeing them added.

import { LISTENER_QUERY_EVENT, LISTENS_EVENT } from "../../shared/hook-events.js";
import { LISTENING_ELEMENTS, listensForPress } from "../../shared/press-listeners.js";
import { applyFunction, listen, NativeCustomEvent, replace } from "../patching.js";

/** @type {WeakMap<object, Set<string>>} */
const listenedTypes = new WeakMap();

/** @param {object} target @param {string} type */
export function hasListened(target, type) {
  return listenedTypes.get(target)?.has(type) ?? false;
}

/** @param {Function} native @param {unknown} target @param {any[]} args */
function noteListener(native, target, args) {
  const result = applyFunction(native, target, args);
  if (target instanceof Element) listenedTypes.set(target, (listenedTypes.get(target) ?? new Set()).add(args[0]));
  return result;
}

replace(EventTarget.prototype, "addEventListener", (native) => new Proxy(native, { apply: noteListener }));

listen(LISTENER_QUERY_EVENT, () => {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(LISTENING_ELEMENTS))) {
    const types = listenedTypes.get(element);
    const hasHandler = element.onclick || element.ondblclick || element.onmousedown;
    if (types || hasHandler) {
      const all = new Set([...(types ?? []), ...(hasHandler ? ["click"] : [])]);
      if (listensForPress(all)) element.dispatchEvent(new NativeCustomEvent(LISTENS_EVENT));
    }
  }
});
