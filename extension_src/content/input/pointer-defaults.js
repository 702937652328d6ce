// What a browser does for a real mouse and leaves out for a synthetic one.

import { focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { flatPath } from "../dom/flat-tree.js";
import { fireSelectionChange, selectInField } from "./caret.js";
import { moveFocus } from "./focus.js";
import { textUnitAround } from "./text-offsets.js";
import { pickOptions, pickValue } from "./values.js";

/** @import { PointerInput } from "./pointer.js" */

/**
 * @param {Element} target
 * @param {PointerInput} input
 */
export function pressDefault(target, input) {
  if (!target.isConnected) return;
  const focusable = flatPath(target).find(takesFocus) ?? null;
  moveFocus(focusable);
  if ((input.button ?? "left") !== "left") return;
  if (target instanceof HTMLOptionElement) pressOption(target, input.modifiers ?? []);
  else if (target instanceof HTMLInputElement && target.type === "range") slideTo(target, input.x);
  else if (isTextField(target) || !focusable?.matches("button, input, select, a, summary")) placeCaret(target, input);
}

/**
 * @param {HTMLOptionElement} option
 * @param {string[]} modifiers
 */
function pressOption(option, modifiers) {
  const select = option.closest("select");
  if (!select || option.matches(":disabled")) return;
  let chosen = [option];
  if (select.multiple && modifiers.includes("Shift")) {
    const ends = [Math.max(select.selectedIndex, 0), option.index];
    chosen = [...select.options].slice(Math.min(...ends), Math.max(...ends) + 1);
  } else if (select.multiple && (modifiers.includes("Control") || modifiers.includes("Meta"))) {
    chosen = [...select.options].filter((other) => other.selected !== (other === option));
  }
  pickOptions(select, chosen);
}

/**
 * @param {HTMLInputElement} slider
 * @param {number} x
 */
export function slideTo(slider, x) {
  if (slider.disabled) return;
  const { left, width } = slider.getBoundingClientRect();
  const along = (x - left) / width;
  const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
  pickValue(slider, String(min + (max - min) * (slider.matches(":dir(rtl)") ? 1 - along : along)));
}

/**
 * One press places the caret, a second selects the word and a third the paragraph.
 * @param {Element} target
 * @param {PointerInput} input
 */
function placeCaret(target, { x, y, clickCount = 1, modifiers = [] }) {
  const root = target.getRootNode();
  const position = document.caretPositionFromPoint(x, y, { shadowRoots: root instanceof ShadowRoot ? [root] : [] });
  if (isTextField(target)) {
    const offset = position?.offsetNode === target ? position.offset : target.value.length;
    const granularity = clickCount === 2 ? "word" : "paragraph";
    const [start, end] = clickCount === 1 ? [offset, offset] : textUnitAround(target.value, offset, granularity);
    selectInField(target, start, end);
    return;
  }
  const selection = getSelection();
  if (!position || !selection || isTextField(position.offsetNode) || getComputedStyle(target).userSelect === "none")
    return;
  const { offsetNode, offset } = position;
  // Firefox counts the characters inside a date input, which has no children to put a caret between.
  if (offsetNode instanceof HTMLInputElement) return;
  if (modifiers.includes("Shift") && selection.rangeCount) selection.extend(offsetNode, offset);
  else if (clickCount === 1 || !(offsetNode instanceof Text)) selection.collapse(offsetNode, offset);
  else if (clickCount > 2) selection.selectAllChildren(target);
  else {
    const [start, end] = textUnitAround(offsetNode.data, offset, "word");
    selection.setBaseAndExtent(offsetNode, start, offsetNode, end);
  }
  fireSelectionChange();
}

/** @param {Element} clicked */
export function focusLabelled(clicked) {
  const owner = flatPath(clicked).find((element) => element instanceof HTMLLabelElement || takesFocus(element));
  if (owner instanceof HTMLLabelElement && owner.control && focusedElement() === document.body)
    moveFocus(owner.control);
}
