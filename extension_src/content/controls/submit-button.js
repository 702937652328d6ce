// Which of a form's buttons `fill_form` may press.

import { Failure, quote } from "../../shared/failure.js";
import { describe, LONGEST_NAME } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { emit } from "../core/port.js";
import { clipText } from "../core/text.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { defaultButtonOf, submitButtonsOf } from "../dom/forms.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";

// Whoever has filled a form in hardly means such a button, unless the only other choice is to go back. One without
// words is often the cross on a tag.
const DISCARDS = /^\P{L}*($|(cancel|clear|delete|discard|remove|reset)\b)/iu;
const CANCELS = /^\W*(back|close|keep|no)\b/i;
const LISTED_BUTTONS = 6;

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
 * The first button may only preview, or be for another part of the form, such as the actions over a table.
 * @param {HTMLFormElement} form @param {Element} button
 */
export function checkOtherButtons(form, button) {
  const shown = submitButtonsOf(form).filter((one) => one !== button && isVisible(one));
  const [name, ...others] = [button, ...shown].map((one) => clipText(nameOf(one), LONGEST_NAME));
  if (!others.length || button !== defaultButtonOf(form)) return;
  if (DISCARDS.test(name) && others.some((other) => !DISCARDS.test(other) && !CANCELS.test(other))) {
    const choices = [button, ...shown].slice(-LISTED_BUTTONS).map((one) => describe(one));
    const cause = `every field was set, but the form's first button is ${quote(name)}, so it was not submitted`;
    throw new Failure("ambiguous_target", `${cause}. Click one: ${choices.join(", ")}.`);
  }
  // A note of the action's would be lost with the page that submitting replaces.
  if (!others.includes(name)) emit("note", { code: "defaultButtonUsed", button: name, other: others[0] });
}
