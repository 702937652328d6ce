// Checkboxes, switches, toggle buttons and radio buttons.

import { checkedStateOf } from "../aria/states.js";
import { flatChildren, flatClosest } from "../dom/flat-tree.js";
import { radioGroupOf } from "../dom/forms.js";
import { refOf } from "../dom/refs.js";
import { matchOption, noSuchOption, optionLabel } from "./options.js";
import { expectToStay, rejectedValue } from "./read-back.js";

/** @import { FillStep } from "../../shared/protocol.js" */

const RADIOS = "input[type=radio], [role=radio]";
const CHECKED_WORDS = /^(?:(true|on|yes|checked|1)|false|off|no|unchecked|0|)$/i;

/** @param {Element} element */
export function isCheckable(element) {
  return checkedStateOf(element) !== undefined;
}

/** @param {Element} element */
export function isRadioGroup(element) {
  return element.matches("[role=radiogroup], fieldset:has([type=radio])");
}

/**
 * Says which box the background is to click, and into which state.
 * @param {Element} control A checkable or a radio group. @param {string} text A state, or a radio button's label.
 * @returns {FillStep}
 */
export function fillCheckable(control, text) {
  const word = !isRadioGroup(control) && !namesRadio(control, text) && CHECKED_WORDS.exec(text);
  const [box, checked] = word ? [control, Boolean(word[1])] : [radioLabelled(control, text), true];
  expectToStay(box, () => checkedStateOf(box) !== checked);
  return { next: "check", ref: refOf(box), checked };
}

/**
 * The radio button with this label or value, in the group of a radio or inside a container.
 * @param {Element} control
 * @param {string} text
 */
function radioLabelled(control, text) {
  const radios = radiosAt(control);
  if (!radios.length) throw rejectedValue(control, "is checked or not. Pass true or false.");
  const radio = matchOption(radios, "label", text);
  if (!radio) throw noSuchOption(radios, text);
  return radio;
}

/** @param {Element} control a radio button, or something around a group of them @returns {Element[]} */
function radiosAt(control) {
  if (!control.matches(RADIOS)) return flatChildren(control).flatMap(radiosIn);
  const marked = markedGroupOf(control);
  if (marked.length > 1) return marked;
  // A page may keep its radio buttons exclusive by script, with no name in common and no group around them.
  const around = flatClosest(control, (box) => isRadioGroup(box) || radiosIn(box).length > 1);
  return around ? radiosIn(around).filter((radio) => markedGroupOf(radio).length === 1) : [control];
}

/** @param {Element} radio @returns {Element[]} */
function markedGroupOf(radio) {
  if (radio instanceof HTMLInputElement && radio.type === "radio") return radioGroupOf(radio);
  const group = flatClosest(radio, (box) => box.matches("[role=radiogroup]"));
  return group ? radiosIn(group) : [radio];
}

/** @param {Node} node @returns {Element[]} */
function radiosIn(node) {
  if (!(node instanceof Element)) return [];
  return node.matches(RADIOS) ? [node] : flatChildren(node).flatMap(radiosIn);
}

/**
 * Whether a word such as "No" is a label in the group, and so no state. `true` and `false` arrive in lower case.
 * @param {Element} control
 * @param {string} text
 */
function namesRadio(control, text) {
  if (["true", "false", ""].includes(text)) return false;
  return radiosAt(control).some((radio) => optionLabel(radio).toLowerCase() === text.toLowerCase());
}
