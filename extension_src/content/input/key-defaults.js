// What a browser does for a real key and leaves out for a synthetic one.

import { isTextField, takesText } from "../dom/editable.js";
import { flatPath } from "../dom/flat-tree.js";
import { defaultButtonOf, PRESSED_BY_KEY, radioGroupOf, shownOptions, submitsOnEnter } from "../dom/forms.js";
import { moveCaret, selectAllIn } from "./caret.js";
import { commitEdit } from "./change-event.js";
import { copySelection, pasteInto, selectedTextIn } from "./clipboard.js";
import { editAtCaret } from "./editing.js";
import { moveFocus } from "./focus.js";
import { dismissablePopovers } from "./popovers.js";
import { mainScroller, scrollAlong, scrollerFor } from "./scrolling.js";
import { tabFrom } from "./tab-order.js";
import { pickOptions, pickValue } from "./values.js";

/** @import { KeyOutcome } from "./keyboard.js" */
/** @import { CaretUnit } from "./text-offsets.js" */
/** @import { Keystroke, ScrollDirection } from "../../shared/protocol.js" */

const KEY_SCROLL_PIXELS = 40;
/** @type {[RegExp, CaretUnit][]} how far an editing command reaches, by its name */
const CARET_UNITS = [
  [/Word/, "word"],
  [/OfLine/, "lineboundary"],
  [/OfDocument/, "documentboundary"],
  [/Up|Down/, "line"],
];

/** @type {WeakMap<HTMLSelectElement, {text: string, at: number}>} What has been typed at each to reach an option. */
const typedAhead = new WeakMap();

/**
 * @param {Element} element the focused one
 * @param {Keystroke} stroke
 * @returns {KeyOutcome | void}
 */
export function keyDefault(element, stroke) {
  const { key, text, command } = stroke;
  const shift = stroke.held.some((modifier) => modifier.key === "Shift");
  const plain = stroke.held.length === Number(shift);
  if (command === "copy" || command === "cut") return { copied: copySelection(element, command) };
  if (command.startsWith("paste")) return void pasteInto(element, stroke.clipboard ?? {});
  if (command === "selectAll") return selectAllIn(element);
  if (key === "Escape") return escapeDefault(element);
  if (key === "Tab") return plain ? { tabTo: tabFrom(element, shift) } : undefined;
  if (key === "Enter") return plain ? enterDefault(element, shift) : undefined;
  if (plain && stepControl(element, stroke)) return;
  if (isTextField(element) || takesText(element)) {
    return text ? editAtCaret(element, "insertText", text) : runEditingCommand(element, command);
  }
  if (key !== " " || !element.matches(`${PRESSED_BY_KEY}, input, select`)) scrollByKey(element, key, shift);
}

/**
 * @param {Element} editable
 * @param {string} command
 */
function runEditingCommand(editable, command) {
  if (command === "undo") return editAtCaret(editable, "historyUndo");
  if (command === "redo") return editAtCaret(editable, "historyRedo");
  const forward = /Right|Down|End|Forward/.test(command);
  const unit = CARET_UNITS.find(([pattern]) => pattern.test(command))?.[1] ?? "character";
  if (command.startsWith("move")) return moveCaret(editable, { forward, unit }, command.endsWith("ModifySelection"));
  if (!command.startsWith("delete")) return;
  if (unit !== "character" && !selectedTextIn(editable)) moveCaret(editable, { forward, unit }, true);
  editAtCaret(editable, forward ? "deleteContentForward" : "deleteContentBackward");
}

/**
 * @param {Element} element
 * @param {boolean} shift
 */
function enterDefault(element, shift) {
  if (element.matches(`${PRESSED_BY_KEY}, a[href], area[href]`)) return /** @type {HTMLElement} */ (element).click();
  if (element instanceof HTMLTextAreaElement) return editAtCaret(element, "insertLineBreak");
  if (!(element instanceof HTMLInputElement))
    return editAtCaret(element, shift ? "insertLineBreak" : "insertParagraph");
  commitEdit();
  if (element.form) submitImplicitly(element.form);
}

/**
 * HTML's implicit submission: the default button is clicked, and without one only a form of one field is sent.
 * @param {HTMLFormElement} form
 */
function submitImplicitly(form) {
  const button = defaultButtonOf(form);
  if (button) return button.click();
  if (submitsOnEnter(form)) HTMLFormElement.prototype.requestSubmit.call(form);
}

/** @param {Element} element */
export function spaceDefault(element) {
  if (element.matches(`${PRESSED_BY_KEY}, input:is([type=checkbox], [type=radio])`)) {
    /** @type {HTMLElement} */ (element).click();
  }
}

/** @param {Element} element */
function escapeDefault(element) {
  const popover = dismissablePopovers().at(-1);
  if (popover) return popover.hidePopover();
  const dialog = flatPath(element).find((parent) => parent.matches(":modal")) ?? document.querySelector(":modal");
  if (dialog instanceof HTMLDialogElement && dialog.getAttribute("closedby") !== "none") dialog.requestClose();
}

/**
 * Keys that change a select, a radio group, a slider or a number.
 * @param {Element} element
 * @param {Keystroke} stroke
 * @returns {boolean} whether the key was one of those
 */
function stepControl(element, { key, text }) {
  const onward = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (element instanceof HTMLSelectElement) return stepSelect(element, key, text, onward);
  if (!(element instanceof HTMLInputElement) || element.readOnly) return false;
  if (element.type === "radio" && onward) {
    const group = radioGroupOf(element).filter((radio) => !radio.matches(":disabled"));
    const next = group.at((group.indexOf(element) + onward) % group.length) ?? element;
    moveFocus(next);
    next.click();
    return true;
  }
  const vertical = { ArrowUp: 1, ArrowDown: -1 };
  /** @type {Record<string, Record<string, number>>} */
  const stepsByType = {
    number: vertical,
    range: { ...vertical, ArrowRight: 1, ArrowLeft: -1, PageUp: 10, PageDown: -10 },
  };
  if (element.type === "range" && (key === "Home" || key === "End")) {
    pickValue(element, key === "Home" ? element.min || "0" : element.max || "100");
    return true;
  }
  const steps = stepsByType[element.type]?.[key];
  if (!steps) return false;
  const stepped = /** @type {HTMLInputElement} */ (element.cloneNode());
  if (stepped.step === "any") stepped.step = "1";
  stepped.stepUp(steps);
  pickValue(element, stepped.value);
  return true;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} key
 * @param {string} text
 * @param {number | undefined} onward
 */
function stepSelect(select, key, text, onward) {
  const options = shownOptions(select).filter((option) => !option.matches(":disabled"));
  let next;
  if (key === "Home" || key === "End") next = options.at(key === "Home" ? 0 : -1);
  else if (onward === 1) next = options.find((option) => option.index > select.selectedIndex);
  else if (onward === -1) next = options.findLast((option) => option.index < select.selectedIndex);
  else if (text) {
    const earlier = typedAhead.get(select);
    const typed = (earlier && Date.now() - earlier.at < 1000 ? earlier.text : "") + text.toLowerCase();
    typedAhead.set(select, { text: typed, at: Date.now() });
    next = options.find((option) => option.label.toLowerCase().startsWith(typed));
  } else return false;
  if (next) pickOptions(select, [next]);
  return true;
}

/**
 * @param {Element} element
 * @param {string} key
 * @param {boolean} shift
 */
function scrollByKey(element, key, shift) {
  /** @type {Record<string, ScrollDirection>} */
  const directions = {
    ...{ ArrowUp: "up", PageUp: "up", Home: "up", ArrowLeft: "left", ArrowRight: "right" },
    ...{ ArrowDown: "down", PageDown: "down", End: "down", " ": shift ? "up" : "down" },
  };
  const direction = directions[key];
  if (!direction) return;
  const scroller = element === document.body ? mainScroller(direction) : scrollerFor(element, direction);
  const far = key === "Home" || key === "End" ? scroller.scrollHeight : scroller.clientHeight * 0.875;
  scrollAlong(scroller, direction, key.startsWith("Arrow") ? KEY_SCROLL_PIXELS : far);
}
