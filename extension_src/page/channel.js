// Messages to and from the content script; content/core/hooks.js and content/hook-handlers.js are the other end.
// When nothing answers, every hook behaves like the browser's own function.

import { FROM_HOOKS_EVENT, TO_HOOKS_EVENT } from "../shared/hook-events.js";
import { dispatchOnWindow, listen, NativeCustomEvent } from "./patching.js";

/** @import { FromHooks, ToHooks } from "../shared/hook-messages.js" */

/** @type {Record<string, (data: never) => void>} */
const hookListeners = Object.create(null);
/** @type {unknown} */
let latestAnswer;

/**
 * Synchronous.
 * @template {keyof FromHooks} Type @param {Type} type @param {FromHooks[Type]["data"]} data
 * @returns {FromHooks[Type]["answer"] | undefined} The content script's answer, if any.
 */
export function tell(type, data) {
  latestAnswer = undefined;
  dispatchOnWindow(new NativeCustomEvent(FROM_HOOKS_EVENT, { detail: { type, data } }));
  return /** @type {FromHooks[Type]["answer"]} */ (latestAnswer);
}

/** @template {keyof ToHooks} Type @param {Type} type @param {(data: ToHooks[Type]) => void} listener */
export function on(type, listener) {
  hookListeners[type] = listener;
}

listen(TO_HOOKS_EVENT, ({ detail }) => hookListeners[detail.type]?.(/** @type {never} */ (detail.data)));

on("answer", (answer) => {
  latestAnswer = answer;
});
