// Inputs whose value is picked, not typed: dates, times and colours.

import { takeFocus } from "../act/focus.js";
import { noteArrival } from "../core/action.js";
import { nextTask } from "../core/waiting.js";
import { PICKED_FORMATS } from "../dom/forms.js";
import { pickValue } from "../input/values.js";
import { checkAcceptable } from "./constraints.js";
import { isKept, readBack } from "./read-back.js";

/** @import { Filling, FillOptions } from "./read-back.js" */

/** @param {HTMLInputElement} input @param {string} text @param {FillOptions} options */
export async function fillPicked(input, text, options) {
  checkAcceptable(input, text);
  const before = input.value;
  takeFocus(input);
  noteArrival(options.call);
  // The browser writes the value in its own way: colours in lower case, times without seconds that are zero.
  const { value: wanted } = Object.assign(document.createElement("input"), { type: input.type, value: text });
  pickValue(input, text);
  const isHeld = () => [input.value, `${input.value}:00`].includes(wanted) || input.value === `${wanted}:00`;
  /** @type {Filling} */
  const filling = { control: input, before, read: () => input.value, outcome: () => (isHeld() ? "held" : "lost") };
  await nextTask();
  await isKept(filling, options);
  return readBack(filling, options);
}

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isPickerInput(element) {
  return element instanceof HTMLInputElement && Object.hasOwn(PICKED_FORMATS, element.type);
}
