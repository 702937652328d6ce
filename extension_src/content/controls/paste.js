// Pasting into a control, and checking that it took the text.

import { showCursor } from "../act/cursor.js";
import { waitForEditable } from "../act/editable-target.js";
import { takeFocus, takesNoText } from "../act/focus.js";
import { returnToLeftField } from "../act/leave.js";
import { noteArrival, noteForAction } from "../core/action.js";
import { isCutShort } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { editorAroundHiddenInput, focusedElement, isTextField, takesText } from "../dom/editable.js";
import { isOurs } from "../dom/own-nodes.js";
import { laidOutText } from "../dom/safe-dom.js";
import { pasteInto, selectedTextIn } from "../input/clipboard.js";
import { controlOf } from "../locator/retarget.js";
import { rejectedValue, STATE_CHANGE_MS, shownValue } from "./read-back.js";
import { sameWhenUnformatted, withoutSpace } from "./value-matching.js";

/** @import { TextField } from "../dom/editable.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { PasteOperationArgs } from "../../shared/protocol.js" */

// So much of the end of a pasted text is in view, and in one row, in an editor that has taken it.
const END_CHARS = 3;

/** @param {PasteOperationArgs} args @param {PageCall} call */
export async function paste({ target, content }, call) {
  returnToLeftField(Boolean(target.focused));
  const { element, point } = await waitForEditable(target, { editable: true, visible: !target.focused }, call);
  const control = target.focused || element === document.body ? element : controlOf(element);
  showCursor(control, point);
  const focused = target.focused || !takesText(control) ? control : takeFocus(control);
  const text = () => (isTextField(focused) ? focused.value : focused.innerHTML);
  const [before, replaced] = [text(), selectedTextIn(focused)];
  noteArrival(call);
  // A page that cancels a paste has refused it, or draws it itself, perhaps elsewhere, as tags.
  let redrawn = false;
  const observer = new MutationObserver((records) => {
    redrawn ||= records.some(({ addedNodes: [added] }) => !added || !isOurs(added));
  });
  observer.observe(focused.getRootNode(), { subtree: true, childList: true, characterData: true });
  try {
    const cancelled = pasteInto(focused, content);
    if (cancelled && !takesText(focused)) return;
    if (!takesText(focused)) throw takesNoText(focused);
    const editor = cancelled ? editorAroundHiddenInput(focused, true) : undefined;
    // What draws on a canvas cannot be read.
    if (editor?.querySelector("canvas") && !laidOutText(editor).trim()) return;
    const lastLine = withoutSpace(content["text/plain"]?.trim().split("\n").at(-1) ?? "").slice(-END_CHARS);
    const isShown = () => (editor ? withoutSpace(laidOutText(editor)).includes(lastLine) : true);
    const isTaken = () =>
      text() !== before || replaced === content["text/plain"] || (cancelled && redrawn && isShown());
    if (!(await becomesTrue(isTaken, STATE_CHANGE_MS))) {
      throw rejectedValue(focused, "took none of the pasted text. Check what it accepts.");
    }
    if (!cancelled && isTextField(focused)) checkWhole(focused, content["text/plain"] ?? "");
  } finally {
    observer.disconnect();
  }
}

/** Fails if the field has cut the text off, and notes any other difference. @param {TextField} field @param {string} text */
function checkWhole(field, text) {
  const { value, maxLength } = field;
  // An editor empties its hidden input, and a row of code boxes deals the text out and moves the focus.
  if (!value || editorAroundHiddenInput(field, true) || focusedElement() !== field) return;
  if (withoutSpace(value).includes(withoutSpace(text))) return;
  const isFull = maxLength > 0 && value.length >= maxLength;
  if ((isFull && !sameWhenUnformatted(value, text)) || (value.length > 1 && isCutShort(value, text)))
    throw rejectedValue(field, "took only the start of the pasted text. Check what it accepts.");
  noteForAction({ code: "valueDiffers", value: shownValue(field, value) });
}
