// A date, tag or search field may only show, or gather, what a hidden field beside it holds for the form.

import { isMoment } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { isTextField } from "../dom/editable.js";
import { flatPath } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { isReformatOf } from "./value-matching.js";

/** @import { TextField } from "../dom/editable.js" */

const WRAPPERS = 5;
const FOLLOWS_MS = 100;

/** @param {Element | null} element @returns {element is TextField} */
function isHiddenField(element) {
  if (element instanceof HTMLInputElement && element.type === "hidden") return true;
  return isTextField(element) && !element.checkVisibility();
}

/** @param {string} name Of a field. */
function stemOf(name) {
  return name.replace(/(?<![a-z])(id|search\w*|text|label|display|autocomplete|lookup|hidden)(?![a-z])|[\W_]/gi, "");
}

/**
 * A field with suggestions and no roles keeps the choice under a like name: `food_id` for `food_search`.
 * @param {HTMLInputElement} field
 */
function searchedBy({ autocomplete, form, name }) {
  if (autocomplete !== "off" || !stemOf(name) || !form) return undefined;
  const hidden = [...safeDom.all(form, "input[type=hidden]")].filter(isHiddenField);
  return hidden.find((one) => one.name !== name && stemOf(one.name) === stemOf(name));
}

/**
 * Call before the field is filled.
 * @param {TextField} field @param {string} text
 * @returns {(() => Promise<boolean>) | undefined} Whether its hidden field is still as it was.
 */
export function expectHiddenFieldToFollow(field, text) {
  const shown = field.value;
  if (!(field instanceof HTMLInputElement) || (text && text === shown)) return undefined;
  const searched = searchedBy(field);
  const boxes = flatPath(field).slice(0, WRAPPERS);
  // A widget may also be drawn after the text field that it hides.
  const replaced = boxes.map((box) => box.previousElementSibling).filter(isTextField);
  const hidden = searched ?? [...boxes.map((box) => box.nextElementSibling), ...replaced].find(isHiddenField);
  if (!hidden || (text && isReformatOf(shown, text, ""))) return undefined;
  const old = hidden.value;
  const holdsDate = isMoment(shown) && isReformatOf(old, shown, "");
  const isOnlyField = () =>
    [...(hidden.parentElement?.querySelectorAll("input, textarea, select") ?? [])].every(
      (one) => one === field || !one.checkVisibility(),
    );
  // Straight in the form, it is more likely a token.
  const isSentInstead =
    !field.name && hidden.name && field.form && hidden.parentElement !== field.form && isOnlyField();
  if (!searched && !holdsDate && !isSentInstead) return undefined;
  const hasFollowed = () => (text ? hidden.value !== old || !field.value : !hidden.value);
  return async () => !(await becomesTrue(hasFollowed, FOLLOWS_MS));
}
