// Text fields. The text is inserted at once, and typed key by key where a mask or a formatter does not keep it so.

import { takeFocus } from "../act/focus.js";
import { hasCalendar } from "../act/leave.js";
import { isMarkedInvalid } from "../aria/states.js";
import { noteArrival } from "../core/action.js";
import { nextTask } from "../core/waiting.js";
import { editorAroundHiddenInput, focusedElement, isTextField } from "../dom/editable.js";
import { refOf } from "../dom/refs.js";
import { isVisuallyHidden } from "../dom/seen.js";
import { selectAllIn, selectInField } from "../input/caret.js";
import { beginEdit, commitEdit } from "../input/change-event.js";
import { selectContents } from "../input/contents.js";
import { moveFocus } from "../input/focus.js";
import { domKeystroke, fireKey, namedKeystroke } from "../input/keyboard.js";
import { keystrokesFor } from "../input/keystrokes.js";
import { checkAcceptable } from "./constraints.js";
import { fillCodeEditor, fillRichText } from "./editor.js";
import { expectHiddenFieldToFollow } from "./hidden-field.js";
import { checkFocus, insertText } from "./insertion.js";
import { fieldFilling, isKept, isTaken, readBack } from "./read-back.js";
import { isBlank } from "./value-matching.js";

/** @import { FillOptions, FillSteps } from "./read-back.js" */
/** @import { TextField } from "../dom/editable.js" */

const MOST_KEYS = 200;
// A mask is for numbers, dates and codes, which are short.
const LONGEST_MASKED = 40;
const UNIDENTIFIED = namedKeystroke("Unidentified", 0);

/** @param {Element} control @param {string} text @param {FillOptions} options @returns {FillSteps} */
export async function* fillText(control, text, options) {
  if (isTextField(control)) checkAcceptable(control, text);
  const focused = takeFocus(control);
  beginEdit(control);
  const editor = editorAroundHiddenInput(control, await selectContents(control));
  checkFocus(focused, options);
  if (editor) return yield* fillCodeEditor(control, editor, text, options);
  if (isTextField(control)) return yield* fillField(control, text, options);
  return yield* fillRichText(control, text, options);
}

/** @param {TextField} field focused and selected @param {string} text @param {FillOptions} options @returns {FillSteps} */
async function* fillField(field, text, options) {
  const wasInvalid = isMarkedInvalid(field);
  const filling = fieldFilling(field, text, field.value);
  const isHiddenUnchanged = options.watch ? expectHiddenFieldToFollow(field, text) : undefined;
  /** @type {string[]} */
  const results = [];
  for await (const enter of waysToEnter(field, text, options, results)) {
    yield* enter();
    await nextTask();
    if (await isTaken(filling)) {
      commitEdit(field);
      // A field that empties itself on `change` may have sent the text, and must not get it twice.
      const maybeSent = Boolean(text) && !field.value;
      const isDate = hasCalendar(field, options.inCell);
      if ((await isKept(filling, options)) || maybeSent) break;
      // Its calendar has closed, and checks the next text only if the focus opens it again.
      if (isDate && !options.inCell && focusedElement() === field) moveFocus(null);
    }
    if (!field.isConnected) break;
    results.push(field.value);
  }
  // A mark that was there before may only be renewed when the form is sent.
  const isRefused = text && !wasInvalid && isMarkedInvalid(field);
  const note = readBack(filling, options) ?? (isRefused ? { code: "valueInvalid" } : undefined);
  if (!note && field.tabIndex < 0 && isVisuallyHidden(field)) return { code: "fieldUnseen" };
  return note ?? ((await isHiddenUnchanged?.()) ? { code: "hiddenFieldUnchanged" } : undefined);
}

/**
 * The ways to get the text into a field, quickest first.
 * @param {TextField} field @param {string} text @param {FillOptions} options
 * @param {string[]} results What the field held after each way so far.
 * @returns {AsyncGenerator<() => FillSteps<void>>}
 */
async function* waysToEnter(field, text, options, results) {
  const insert = () => insertText(field, text, options);
  const retype = () => typeText(field, text, options, true);
  if (text.length > MOST_KEYS || /[\n\t]/.test(text)) return yield insert;

  // A mask that keeps its own digits shows inserted text until it next draws itself. One key tells it from a field.
  const at = field instanceof HTMLInputElement && text.length <= LONGEST_MASKED ? text.search(/\d/) : -1;
  const [digit] = keystrokesFor(text.charAt(at));
  const before = field.value;
  if (digit) noteArrival(options.call);
  if (digit && !(fireKey("keydown", digit, []) && fireKey("keypress", digit, []))) {
    fireKey("keyup", digit, []);
    await nextTask();
    if (isBlank(before) && field.value !== before && !/[\p{L}-]/u.test(text.slice(0, at))) {
      yield async function* typeRest() {
        yield { next: "type", ref: refOf(field), strokes: keystrokesFor(text.slice(at + 1)) };
      };
    }
    yield retype;
    // Some fields refuse all keys, so that their picker is used.
    if (field.value !== before) return;
    await refocus(field, options);
    return yield insert;
  }
  yield async function* insertAndRelease() {
    yield* insert();
    // Older pages filter or count when a key is released.
    if (focusedElement() === field) fireKey("keyup", digit ?? UNIDENTIFIED, []);
  };
  // Typing over the old text leaves it alone if the keys are refused.
  if (text) yield () => typeText(field, text, options, false);
  if (!text || results[0] !== results[1]) yield retype;
}

/** @param {TextField} field @param {FillOptions} options */
async function refocus(field, options) {
  takeFocus(field);
  beginEdit(field);
  await nextTask();
  checkFocus(field, options);
  selectAllIn(field);
}

/** @param {TextField} field @param {string} text @param {FillOptions} options @param {boolean} clear @returns {FillSteps<void>} */
async function* typeText(field, text, options, clear) {
  await refocus(field, options);
  const deleteBackward = async () => {
    const before = field.value;
    checkFocus(field, options);
    await domKeystroke(namedKeystroke("Backspace", 8, { command: "deleteBackward" }));
    await nextTask();
    return field.value !== before;
  };
  if (clear) {
    // One mask drops a character for each key whatever is selected, and another keeps its decimals unless all is.
    for (let keys = 0; keys < MOST_KEYS && field.value; keys++) {
      selectInField(field, field.value.length, field.value.length);
      if (!(await deleteBackward())) break;
    }
    selectAllIn(field);
    if (!isBlank(field.value)) await deleteBackward();
  }
  if (text) yield { next: "type", ref: refOf(field), strokes: keystrokesFor(text) };
}
