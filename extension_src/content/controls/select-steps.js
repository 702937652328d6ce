// What the steps of choosing in a custom select share: opening it, keys for it, and what its marks mean.

import { receivesPointer } from "../act/hit-test.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { flatContains } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { refOf } from "../dom/refs.js";
import { focusForKeys } from "../input/caret.js";
import { domKeystroke, namedKeystroke } from "../input/keyboard.js";
import { optionLabel } from "./options.js";
import { STATE_CHANGE_MS } from "./read-back.js";
import { clearOfRemovers, faceOf } from "./select-box.js";

/** @import { CustomSelect } from "./custom-select.js" */

/** A menu's button may bear the name of an item, without that being chosen. @param {CustomSelect} select */
export function displaysValue({ control }) {
  return isTextField(control) || control.matches(CUSTOM_SELECTS) || control.querySelector(CUSTOM_SELECTS) !== null;
}

/** @param {CustomSelect} select @param {string} key @param {number} keyCode */
export async function pressKey(select, key, keyCode, held = /** @type {ReturnType<typeof namedKeystroke>[]} */ ([])) {
  const { control, box, list } = select;
  const focused = focusedElement();
  if (!flatContains(box, focused) && !list.holds(focused) && focused !== select.search?.field)
    focusForKeys(select.searchField() ?? [control, ...control.querySelectorAll("*")].find(takesFocus) ?? control);
  await domKeystroke(namedKeystroke(key, keyCode, { held }));
  await nextTask();
}

/** What to click for the list. In a dialog that is still opening, nothing takes the pointer yet. @param {Element} control */
export async function openerOf(control) {
  await becomesTrue(() => receivesPointer(faceOf(control)), STATE_CHANGE_MS);
  return { opener: refOf(clearOfRemovers(faceOf(control))) };
}

/**
 * A list that is searched may say `aria-selected` of an option that is or was under the keys. Then no chip agrees.
 * @param {CustomSelect} select @param {Element} option
 */
export function mayOnlyBeHighlighted(select, option) {
  const selected = select.list.options().filter((one) => one.ariaSelected === "true");
  if (!selected.includes(option) || !select.searchField() || select.draws(selected.map(optionLabel))) return false;
  return selected.length === 1 || select.drawsChoices;
}
