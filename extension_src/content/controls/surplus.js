// Takes out of a custom select what it holds and was not asked for.

import { becomesTrue } from "../core/waiting.js";
import { focusedElement } from "../dom/editable.js";
import { refOf } from "../dom/refs.js";
import { currentSelect, LIST_CLOSES_MS } from "./custom-select.js";
import { optionLabel } from "./options.js";
import { STATE_CHANGE_MS } from "./read-back.js";
import { clearerOf, otherChips, removerOf, wordsOf } from "./select-box.js";
import { mayOnlyBeHighlighted, openerOf, pressKey } from "./select-steps.js";

/** @import { FindSurplusArgs, Surplus } from "../../shared/protocol.js" */
/** @import { CustomSelect } from "./custom-select.js" */

const MOST_CHIPS = 200;

/** @param {CustomSelect} select */
export function heldTexts(select) {
  const names = [...select.held.values()].flat();
  return select.texts().filter((text) => names.includes(wordsOf(text)));
}

/** The marked options and the chips that were not asked for. @param {CustomSelect} select */
export function surplusOf(select) {
  const { control, box, held } = select;
  if (!control.isConnected) return [];
  select.counted();
  const texts = heldTexts(select);
  const isHeld = (/** @type {Element} */ option) =>
    !mayOnlyBeHighlighted(select, option) || (held.size && !texts.length);
  return [...otherMarked(select).filter(isHeld), ...otherChips(texts, box, control)];
}

/** @param {CustomSelect} select */
function otherMarked(select) {
  const { list, held, takesMany } = select;
  const names = [...held.values()].map(([label]) => label);
  const mayBeOneOfMany = (/** @type {Element} */ option) =>
    list.isOneOfMany(option) ? takesMany || !held.size : !option.matches("[role^=menuitem], [aria-checked]");
  const options = list.isOpen() ? list.options() : [];
  const isMarked = (/** @type {Element} */ option) =>
    list.isMarked(option) || (!held.size && option.ariaSelected === "true" && select.draws([optionLabel(option)]));
  return options.filter((option) => !names.includes(optionLabel(option)) && mayBeOneOfMany(option) && isMarked(option));
}

/** Backspace in the empty field takes the last chip, or first highlights it. @param {CustomSelect} select */
async function removeAllChips(select) {
  const field = select.searchField();
  if (!field) return;
  await select.searchFor("");
  select.search = undefined;
  for (let presses = 0, idle = 0; idle < 2 && presses < MOST_CHIPS && focusedElement() === field; presses++) {
    const before = select.shown();
    await pressKey(select, "Backspace", 8);
    idle = (await becomesTrue(() => select.shown() !== before, LIST_CLOSES_MS)) ? 0 : idle + 1;
    await select.searchFor("");
  }
  select.search = undefined;
  select.held.clear();
  select.removed.length = 0;
  select.resting = select.shown();
}

/**
 * The next step to take out what a select that holds several had before.
 * @param {FindSurplusArgs} args
 * @returns {Promise<Surplus>}
 */
export async function findSurplus({ mayOpen, mayClear, missed }) {
  const select = currentSelect();
  const { list, control, held, removed } = select;
  if (missed) removed.pop();
  await becomesTrue(() => !surplusOf(select).some((one) => optionLabel(one) === removed.at(-1)), STATE_CHANGE_MS);
  if (!control.isConnected) return {};
  const mayHideSome = !held.size || (select.takesMany && !heldTexts(select).length) || select.counted() > held.size;
  if (mayOpen && mayHideSome && !list.isOpen()) return openerOf(control);
  const next = surplusOf(select).find((one) => !removed.includes(optionLabel(one)));
  if (!next && held.size) return {};
  const isOption = next && list.options().includes(next);
  if (!isOption) await select.close();
  const press = isOption ? next : next && removerOf(next);
  if (next && press) {
    removed.push(optionLabel(next));
    return { press: refOf(press) };
  }
  const clearer = !held.size && !removed.includes("") && select.shown() && clearerOf(control);
  if (clearer) {
    removed.push("");
    return { press: refOf(clearer) };
  }
  if (!mayClear) return {};
  await removeAllChips(select);
  return { cleared: true };
}
