// Cells of a grid, which have an editor only while they are being edited.

import { Failure } from "../../shared/failure.js";
import { enterCanvasAround } from "../act/focus.js";
import { describe } from "../aria/describe.js";
import { noteArrival } from "../core/action.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { noteEntered } from "../dom/description.js";
import { focusedElement, isTextField, takesText } from "../dom/editable.js";
import { deepElementFromPoint, flatContains } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { middleOf } from "../dom/geometry.js";
import { isReused, refOf } from "../dom/refs.js";
import { CELLS } from "../dom/rows.js";
import { laidOutText, safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { moveFocus } from "../input/focus.js";
import { domKeystroke, fireKey, namedKeystroke } from "../input/keyboard.js";
import { isPickerInput } from "./picker.js";
import { isTaken, readBack, STATE_CHANGE_MS } from "./read-back.js";
import { isReformatOf } from "./value-matching.js";

/** @import { Filling, FillOptions, FillSteps } from "./read-back.js" */
/** @import { FillStep } from "../../shared/protocol.js" */

const EDITORS = `input, textarea, select, [contenteditable], ${CUSTOM_SELECTS}`;
const OPENS_MS = 300;
const CLOSES_MS = 150;
// How far from its cell an editor may float.
const NEAR_PIXELS = 24;
const ENTER = namedKeystroke("Enter", 13, { text: "\r" });

/** A cell, or the text in one. Pressing a link or a button would do something else. @param {Element} element */
export function isCell(element) {
  const cell = safeDom.closest(element, CELLS);
  if (cell === element && hasOpenEditor(cell)) return true;
  if (!cell || takesText(element) || laidOutText(cell).trim() !== laidOutText(element).trim()) return false;
  const controls = "a[href], button, input, textarea, select, [role=button], [role=slider], [role=spinbutton]";
  if (element.matches(controls)) return false;
  const { x, y } = middleOf(element);
  return !flatContains(cell, deepElementFromPoint(x, y)?.closest(controls) ?? document);
}

/** A grid may open the next cell's editor as it closes one, and keep the cell's value beside it. @param {Element} cell */
export function hasOpenEditor(cell) {
  const editor = focusedElement();
  return isTextField(editor) && safeDom.closest(editor, CELLS) === cell && showsValueOf(cell, editor.value);
}

/** Whether the cell has this text outside its editor. @param {Element} cell @param {string} value */
function showsValueOf(cell, value) {
  const editors = [...safeDom.all(cell, "textarea")].map(safeDom.text).join("");
  return value.trim() !== "" && cell.textContent.replace(editors, "").trim() === value.trim();
}

/** @param {Element} element */
function isEditor(element) {
  const holdsValue = takesText(element) || isPickerInput(element) || element.matches(`select, ${CUSTOM_SELECTS}`);
  return holdsValue && isVisible(element);
}

/** The editor in the cell, or the focused one over it. One further away belongs to something else. @param {Element} cell @param {DOMRect} box */
function editorOf(cell, box) {
  const focused = focusedElement();
  const { left, right, top, bottom } = safeDom.rect(focused);
  const gap = Math.max(left - box.right, box.left - right, top - box.bottom, box.top - bottom);
  const other = safeDom.closest(focused, CELLS);
  const isOver = gap < 0 || (gap < NEAR_PIXELS && (!other || other === cell) && floats(focused, cell));
  return isEditor(focused) && isOver ? focused : [...safeDom.all(cell, EDITORS)].find(isEditor);
}

/** @param {Element} editor @param {Element} cell */
function floats(editor, cell) {
  const holder = editor instanceof HTMLElement ? editor.offsetParent : null;
  return getComputedStyle(editor).position !== "static" || (holder !== null && !holder.contains(cell));
}

/**
 * @param {Element} target @param {string} text @param {FillOptions} options
 * @param {(editor: Element) => FillSteps<FillStep>} fillEditor
 * @returns {FillSteps}
 */
export async function* fillCell(target, text, options, fillEditor) {
  const cell = /** @type {Element} */ (safeDom.closest(target, CELLS));
  // The cells of a grid that is drawn on a canvas have no boxes, and take only the focus and keys.
  const canvas = safeDom.closest(cell, "canvas");
  let box = safeDom.rect(canvas ?? cell);
  // A grid may draw the cell anew for its editor, and again for its value.
  const current = () => {
    if (canvas) return cell.isConnected ? cell : (document.getElementById(cell.id) ?? cell);
    if (!cell.isConnected)
      return deepElementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.closest(CELLS) ?? cell;
    box = safeDom.rect(cell);
    return cell;
  };
  const read = () => (canvas ? current().textContent : laidOutText(current())).trim();
  const before = read();
  const openEditor = () => editorOf(current(), box);
  if (canvas) {
    noteArrival(options.call);
    await enterCanvasAround(cell);
    moveFocus(current());
    // The editor opens for the selected cell, and nothing in its place on the canvas tells which that is.
    if (!(await becomesTrue(() => current().ariaSelected !== "false", 2 * STATE_CHANGE_MS)))
      throw new Failure("not_editable", `${describe(cell)} cannot be selected. Click it by x and y, then \`type\`.`);
  } else if (!hasOpenEditor(cell)) {
    yield { next: "click", ref: refOf(target) };
    if (!(await becomesTrue(openEditor, OPENS_MS / 3))) {
      options.chosen?.check();
      yield { next: "click", ref: refOf(current()), clickCount: 2 };
    }
  }
  for (const key of [namedKeystroke("F2", 113), ENTER]) {
    if (await becomesTrue(openEditor, OPENS_MS)) break;
    options.call.check();
    const focused = focusedElement();
    const isGrid = focused.matches("[role=grid], canvas") && flatContains(focused, current());
    if (isGrid || flatContains(current(), focused)) pressForPage(key);
  }
  await becomesTrue(openEditor, OPENS_MS);
  const editor = openEditor();
  if (!editor)
    throw new Failure("not_editable", `${describe(current())} opens no editor. Pick a field, or another cell.`);

  // The editor may float outside the row.
  noteEntered(current(), text);
  const step = yield* fillEditor(editor);
  if (step.next) yield step;
  const isClosed = () => !editor.isConnected || !isEditor(editor) || focusedElement() !== editor;
  if (!isClosed()) {
    options.call.check();
    const form = /** @type {HTMLInputElement} */ (editor).form;
    if (form && current().contains(form)) await domKeystroke(ENTER);
    else pressForPage(ENTER);
    if (!(await becomesTrue(isClosed, CLOSES_MS))) moveFocus(null);
  }
  await nextTask();
  const outcome = () => (read() === text.trim() ? "held" : isReformatOf(read(), text, before) ? "reformatted" : "lost");
  /** @type {Filling} */
  const filling = { control: current(), before, read, outcome };
  await isTaken(filling);
  const note = readBack(filling, { watch: false });
  const ref = refOf(filling.control);
  // A server may refuse the value later. A cell that has been reused for another row has lost nothing.
  const isReverted = () => before !== text.trim() && read() === before && !isReused(ref);
  if (options.watch && !canvas) readBack({ ...filling, outcome: () => (isReverted() ? "lost" : "held") }, options);
  return note;
}

/**
 * A cell may keep its value beside its open editor. Call this before the editor is filled.
 * @param {Element} editor @param {string} text
 * @returns {(() => Promise<boolean>) | undefined} Whether the cell still has the old value.
 */
export function expectCellToFollow(editor, text) {
  const cell = safeDom.closest(editor, CELLS);
  const old = isTextField(editor) ? editor.value : "";
  const hasOld = () => cell !== null && showsValueOf(cell, old);
  if (old === text || !hasOld()) return undefined;
  return async () => !(await becomesTrue(() => !hasOld(), CLOSES_MS));
}

/** A key without the browser's default action, which for Enter is to submit the form around the grid. @param {typeof ENTER} stroke */
function pressForPage(stroke) {
  if (fireKey("keydown", stroke, []) && stroke.text) fireKey("keypress", stroke, []);
  fireKey("keyup", stroke, []);
}
