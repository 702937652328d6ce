// Selecting and deleting all that a field or an editor holds.

import { afterTwoPageFrames, nextTask } from "../core/waiting.js";
import { editingHostOf } from "../dom/editable.js";
import { fireSelectionChange, selectAllIn } from "./caret.js";
import { editAtCaret } from "./editing.js";
import { afterFocusHandlers } from "./focus.js";
import { domKeystroke, namedKeystroke, selectAllKeystroke } from "./keyboard.js";

/**
 * Selects all that a control holds. Editors keep a selection of their own, which only their shortcut is sure to reach.
 * @param {Element} control focused
 * @returns {Promise<boolean>} whether the page's own code manages the text
 */
export async function selectContents(control) {
  await afterFocusHandlers();
  if (control instanceof HTMLInputElement) {
    selectAllIn(control);
    return false;
  }
  const host = editingHostOf(control);
  if (host) {
    getSelection()?.selectAllChildren(control);
    // An editor of blocks takes the shortcut on a block that is all selected, or empty, to mean every block.
    const usesShortcut = host === control && control.textContent.trim() !== "";
    if (usesShortcut) getSelection()?.collapseToEnd();
    fireSelectionChange();
    // One with a model of its own records no edit in a paragraph that it has not yet seen the selection in.
    if (host !== control) await afterTwoPageFrames();
    if (!usesShortcut) return false;
  }
  const { handledByPage } = await domKeystroke(selectAllKeystroke());
  await nextTask();
  return handledByPage;
}

/** @param {Element} control with its contents selected */
export async function deleteContents(control) {
  if (!(control instanceof HTMLInputElement))
    await domKeystroke(namedKeystroke("Backspace", 8, { command: "deleteBackward" }));
  else if (control.value || control.validity.badInput) editAtCaret(control, "deleteContentBackward");
}
