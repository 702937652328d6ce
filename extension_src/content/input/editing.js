// Edits at the caret. `execCommand` is the one way to edit that keeps undo, obeys maxlength and fires a trusted
// `input`.

import { platform } from "../../platform/content.js";
import { escapeMarkup } from "../core/text.js";
import { editContextOf, isTextField, takesText } from "../dom/editable.js";
import { BUBBLING, CANCELABLE } from "../dom/events.js";
import { selectedRange } from "./caret.js";
import { noteCaretMoved } from "./caret-scroll.js";
import { beginEdit } from "./change-event.js";

const MANY_LINES = 20;

const EDITING_COMMANDS = {
  insertText: "insertText",
  insertFromPaste: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  deleteByCut: "delete",
  historyUndo: "undo",
  historyRedo: "redo",
};

/**
 * @param {Element} editable the focused element
 * @param {keyof typeof EDITING_COMMANDS} inputType
 * @param {string} [data]
 * @param {string} [command] another command than the usual one for this type of input
 */
export function editAtCaret(editable, inputType, data, command = EDITING_COMMANDS[inputType]) {
  if (!takesText(editable)) return;
  beginEdit(editable);
  const manyLines = command === "insertText" && data !== undefined && hasManyLines(data);
  const setsValue = manyLines && editable instanceof HTMLTextAreaElement && fits(editable, data);
  if (setsValue || !platform.editingCommandsFireBeforeInput) {
    const range = isTextField(editable) ? undefined : selectedRange(editable);
    const init = { ...CANCELABLE, view: window, inputType, data, targetRanges: range ? [range] : [] };
    if (!editable.dispatchEvent(new InputEvent("beforeinput", init))) return;
  }
  const context = editContextOf(editable);
  if (setsValue) {
    editable.setRangeText(data, editable.selectionStart, editable.selectionEnd, "end");
    editable.dispatchEvent(new InputEvent("input", { ...BUBBLING, view: window, inputType, data }));
  } else if (context) {
    if (data) insertInEditContext(context, data);
  } else if (manyLines && !isTextField(editable) && !platform.editingCommandsFireBeforeInput) {
    document.execCommand("insertHTML", false, linesAsMarkup(editable, data));
  } else document.execCommand(command, false, data);
  noteCaretMoved();
}

/** Chrome inserts text line by line and lays all of it out after each, so these go in another way. @param {string} text */
export function hasManyLines(text) {
  return text.split("\n", MANY_LINES).length === MANY_LINES;
}

/** @param {HTMLTextAreaElement} field @param {string} text */
function fits({ maxLength, value, selectionStart, selectionEnd }, text) {
  return maxLength < 0 || value.length - (selectionEnd - selectionStart) + text.length <= maxLength;
}

/** @param {Element} editable @param {string} text */
function linesAsMarkup(editable, text) {
  const markup = escapeMarkup(text);
  if (getComputedStyle(editable).whiteSpaceCollapse !== "collapse") return markup;
  return markup.replace(/^ | $| (?= )/gm, "&nbsp;").replaceAll("\n", "<br>");
}

/**
 * @param {EditContext} context
 * @param {string} text
 */
function insertInEditContext(context, text) {
  const { selectionStart: updateRangeStart, selectionEnd: updateRangeEnd } = context;
  const caret = updateRangeStart + text.length;
  context.updateText(updateRangeStart, updateRangeEnd, text);
  context.updateSelection(caret, caret);
  const init = { text, updateRangeStart, updateRangeEnd, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new globalThis.TextUpdateEvent("textupdate", init));
}
