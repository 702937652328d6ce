// The values that an input can hold.

import { isTextField } from "../dom/editable.js";
import { PICKED_FORMATS } from "../dom/forms.js";
import { rejectedValue } from "./read-back.js";

/** @import { TextField } from "../dom/editable.js" */

/**
 * Refuses, before anything is changed, what the browser itself would drop or cut.
 * @param {TextField} field
 * @param {string} text
 */
export function checkAcceptable(field, text) {
  const { type, maxLength } = field;
  if (isTextField(field) && type !== "number") {
    if (maxLength < 0 || text.length <= maxLength) return;
    const remedy = maxLength === 1 ? "For a row of boxes, use `type`." : "Shorten the text.";
    throw rejectedValue(field, `takes at most ${maxLength} characters, not ${text.length}. ${remedy}`);
  }
  const probe = document.createElement("input");
  probe.type = type === "range" ? "number" : type;
  probe.value = text;
  const wellFormed = type === "color" ? /^#[\da-f]{6}$/i.test(text) : probe.value !== "" || (!text && type !== "range");
  if (!wellFormed)
    throw rejectedValue(field, `does not take this value. Write it like ${PICKED_FORMATS[type] ?? "-12.5"}.`);
  const { min, max } = /** @type {HTMLInputElement} */ (field);
  const [low, high] = [Number(min || 0), Number(max || 100)];
  if (type === "range" && (Number(text) < low || Number(text) > high)) {
    throw rejectedValue(field, `goes from ${low} to ${high}. Pass a value in that range.`);
  }
}
