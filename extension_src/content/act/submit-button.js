// Which of a form's buttons `fill_form` may press, and which one Enter has pressed.

import { Failure, quote } from "../../shared/failure.js";
import { describe, LONGEST_NAME } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { emit } from "../core/port.js";
import { clipText, comparableText, hasLetterOrDigit } from "../core/text.js";
import { focusedElement } from "../dom/editable.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { defaultButtonOf, isSubmitButton, submitButtonsOf } from "../dom/forms.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisuallyHidden } from "../dom/seen.js";
import { isVisible } from "../dom/visibility.js";

// Whoever has filled a form in hardly means such a button, unless the only other choice is to go back. One without
// words is often the cross on a tag.
const DISCARDS = /^\P{L}*($|(cancel|clear|delete|discard|remove|reset)\b)/iu;
const CANCELS = /^\W*(back|close|keep|no)\b/i;
const PREVIEWS = /^\W*preview\b/i;
const LISTED_BUTTONS = 6;

/** @param {string} name Of a button. */
function savesNothing(name) {
  return DISCARDS.test(name) || CANCELS.test(name);
}

/**
 * Where each row of a form has the same buttons, the form's first one would act on the first row.
 * @param {Element[]} fields @param {HTMLFormElement} form
 */
export function buttonOfRow(fields, form) {
  const shown = submitButtonsOf(form).filter(isVisible);
  const buttonsIn = (/** @type {Element} */ box) => shown.filter((one) => flatContains(box, one));
  const row = flatClosest(fields[0], (box) => buttonsIn(box).length > 0);
  if (!row || !safeDom.matches(row, `${ROW_SELECTOR}, td`) || flatContains(row, form)) return undefined;
  const item = safeDom.closest(row, ROW_SELECTOR) ?? row;
  const own = buttonsIn(item);
  const names = own.map(nameOf);
  const repeats = (/** @type {Element | null} */ other) =>
    other && buttonsIn(other).some((one) => names.includes(nameOf(one)));
  if (!repeats(item.previousElementSibling) && !repeats(item.nextElementSibling)) return undefined;
  if (own.length === 1 && fields.every((field) => flatContains(item, field))) return own[0];
  const choices = own.map((one) => describe(one)).join(", ");
  throw new Failure(
    "ambiguous_target",
    `every field was set, but each row has its own buttons, so the form was not submitted. Click one: ${choices}.`,
  );
}

/**
 * The default button, unless that is hidden and another is to be seen: it may be the OK of a picker that is closed.
 * @param {HTMLFormElement} form
 */
export function buttonOfForm(form) {
  const first = defaultButtonOf(form);
  const hiddenName = first && !isVisible(first) && labelOfButton(first);
  const shown = hiddenName ? submitButtonsOf(form).filter(isShownButton) : [];
  if (shown.some((one) => labelOfButton(one) === hiddenName)) return first;
  return shown.find((one) => !savesNothing(labelOfButton(one)) && !PREVIEWS.test(labelOfButton(one))) ?? first;
}

/** A page may keep one off the screen, for Enter. @param {Element} button */
export function isShownButton(button) {
  return isVisible(button) && !flatClosest(button, isVisuallyHidden);
}

/** A hidden button has no accessible name. @param {Element} button */
function labelOfButton(button) {
  const text = button instanceof HTMLInputElement ? button.value : safeDom.text(button);
  return clipText(isVisible(button) ? nameOf(button) : comparableText(text), LONGEST_NAME);
}

/**
 * The first button may only preview, or be for another part of the form, such as the actions over a table.
 * @param {HTMLFormElement} form @param {Element} button
 */
export function checkOtherButtons(form, button) {
  // A page may hide them all, and press them from buttons outside the form.
  const rest = submitButtonsOf(form).filter((one) => one !== button && (isVisible(one) || !isVisible(button)));
  const [name, ...others] = [button, ...rest].map(labelOfButton);
  // One without words that nobody sees is only there for Enter.
  const isForEnter = !name && !isShownButton(button);
  if (!others.length || button !== buttonOfForm(form) || isForEnter) return;
  if (DISCARDS.test(name) && others.some((other) => !savesNothing(other))) {
    const choices = [button, ...rest]
      .filter(isVisible)
      .slice(-LISTED_BUTTONS)
      .map((one) => describe(one));
    const remedy = choices.length > 1 ? `Click one: ${choices.join(", ")}.` : "Click the button that saves.";
    const cause = `every field was set, but the form's first button is ${quote(name)}, so it was not submitted`;
    throw new Failure("ambiguous_target", `${cause}. ${remedy}`);
  }
  // A long form has the same buttons at both ends. One that is repeated for each editor is another matter.
  const different = others.filter((other) => other !== name && !(others.includes(name) && savesNothing(other)));
  // A note of the action's would be lost with the page that submitting replaces.
  if (different.length) emit("note", { code: "defaultButtonUsed", button: name, other: different[0] });
}

/** Enter in a field clicks the form's first button, whatever that does. @param {MouseEvent} event A click. */
export function noteFirstButton(event) {
  const [[button], field] = [event.composedPath(), focusedElement()];
  if (event.detail || !isSubmitButton(button) || !(field instanceof HTMLInputElement) || isSubmitButton(field)) return;
  if (!field.form || button !== defaultButtonOf(field.form) || submitButtonsOf(field.form).length < 2) return;
  const name = labelOfButton(button);
  if ((hasLetterOrDigit(name) && DISCARDS.test(name)) || PREVIEWS.test(name))
    emit("note", { code: "firstButtonPressed", reason: quote(name) });
}
