// Replacing the selected text of the focused control in one edit.

import { focusLost, getsTrustedKeys } from "../act/focus.js";
import { confirmTrustedKey, startKeyInterceptor } from "../act/key-interceptor.js";
import { noteArrival } from "../core/action.js";
import { focusedElement, isTextField } from "../dom/editable.js";
import { refOf } from "../dom/refs.js";
import { deleteContents } from "../input/contents.js";
import { editAtCaret, hasManyLines } from "../input/editing.js";

/** @import { FillOptions, FillSteps } from "./read-back.js" */

/** Call after each wait: text must not go in late, or into another field. @param {Element} focused @param {FillOptions} options */
export function checkFocus(focused, { call, chosen }) {
  call.check();
  chosen?.check();
  if (focusedElement() !== focused) throw focusLost(focused);
}

/** @param {Element} focused @param {string} text @param {FillOptions} options @returns {FillSteps<void>} */
export async function* insertText(focused, text, options) {
  checkFocus(focused, options);
  if (options.trusted && text && getsTrustedKeys() && !hasManyLines(text)) {
    const read = () => (isTextField(focused) ? focused.value : focused.textContent);
    const before = read();
    startKeyInterceptor(options.call, { pinned: focused, text: true, chosen: options.chosen });
    yield { next: "insert", ref: refOf(focused) };
    return confirmTrustedKey(() => read() !== before);
  }
  noteArrival(options.call);
  if (text) editAtCaret(focused, "insertText", text);
  else await deleteContents(focused);
}
