// In a tab without the focus, the page's own calls move the focus and fire no events. The content script is told of
// each such call, and fires what the browser left out (content/input/focus.js).

import { tell } from "../channel.js";
import { applyFunction, replace } from "../patching.js";

/** @type {[{prototype: object}, string[]][]} */
const FOCUSING_METHODS = [
  [HTMLElement, ["focus", "blur", "showPopover", "hidePopover", "togglePopover"]],
  [SVGElement, ["focus", "blur"]],
  [HTMLDialogElement, ["show", "showModal", "close"]],
  [HTMLFormElement, ["reportValidity"]],
  [HTMLInputElement, ["select", "reportValidity"]],
  [HTMLTextAreaElement, ["select", "reportValidity"]],
  [HTMLSelectElement, ["reportValidity"]],
];

/** @param {() => unknown} native @param {unknown} element @param {unknown[]} args */
function callAndReport(native, element, args) {
  tell("focusCallStarts", undefined);
  try {
    return applyFunction(native, element, args);
  } finally {
    tell("focusCallEnds", undefined);
  }
}

for (const [{ prototype }, methods] of FOCUSING_METHODS) {
  for (const method of methods) replace(prototype, method, (native) => new Proxy(native, { apply: callAndReport }));
}
