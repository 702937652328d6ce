// The caret and the selection, in text fields and in rich text.

import { platform } from "../../platform/content.js";
import { editingHostOf, focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { flatPath } from "../dom/flat-tree.js";
import { noteCaretMoved } from "./caret-scroll.js";
import { moveFocus } from "./focus.js";
import { offsetAfterStep } from "./text-offsets.js";

/** @import { TextField } from "../dom/editable.js" */
/** @import { CaretStep } from "./text-offsets.js" */

/**
 * Email and number inputs do not reveal their selection, so the last one set is remembered.
 * @type {WeakMap<TextField, {anchor: number, focus: number, after: number}>}
 */
const hiddenSelections = new WeakMap();

/** Editors read the selection on this event, which the browser sends only in a later task. */
export function fireSelectionChange() {
  document.dispatchEvent(new Event("selectionchange"));
}

/**
 * @param {TextField} field
 * @returns {{anchor: number, focus: number}}
 */
export function selectionInField(field) {
  const { selectionStart: start, selectionEnd: end, value } = field;
  if (start !== null && end !== null) {
    return field.selectionDirection === "backward" ? { anchor: end, focus: start } : { anchor: start, focus: end };
  }
  const known = hiddenSelections.get(field);
  if (known && Math.max(known.anchor, known.focus) + known.after === value.length) return known;
  // Typing and deleting leave the text after the caret as it was.
  const caret = Math.max(value.length - (known?.after ?? 0), 0);
  return { anchor: caret, focus: caret };
}

/**
 * @param {TextField} field
 * @param {number} anchor
 * @param {number} focus
 */
export function selectInField(field, anchor, focus) {
  const [start, end] = [Math.min(anchor, focus), Math.max(anchor, focus)];
  const direction = focus < anchor ? "backward" : "forward";
  if (field.selectionStart !== null) return field.setSelectionRange(start, end, direction);
  hiddenSelections.set(field, { anchor, focus, after: field.value.length - end });
  if (start === 0 && end === field.value.length) return field.select();
  platform.selectWithoutRangeApi(/** @type {HTMLInputElement} */ (field), start, end);
}

/**
 * @param {Element} editable
 * @param {CaretStep} step
 * @param {boolean} extend
 */
export function moveCaret(editable, step, extend) {
  if (isTextField(editable)) {
    const { anchor, focus } = selectionInField(editable);
    const collapses = !extend && anchor !== focus && step.unit === "character";
    const edge = step.forward ? Math.max(anchor, focus) : Math.min(anchor, focus);
    const offset = collapses ? edge : offsetAfterStep(editable.value, focus, step);
    return selectInField(editable, extend ? anchor : offset, offset);
  }
  const selection = getSelection();
  if (step.unit === "documentboundary") {
    selection?.[extend ? "extend" : "collapse"](...textEdgeOf(editable, step.forward));
  } else {
    selection?.modify(extend ? "extend" : "move", step.forward ? "forward" : "backward", step.unit);
    noteCaretMoved();
  }
  fireSelectionChange();
}

/**
 * The first or last caret position inside an element's own blocks. Text typed between the blocks would be in none.
 * @param {Element} editable
 * @param {boolean} atEnd
 * @returns {[Node, number]}
 */
function textEdgeOf(editable, atEnd) {
  /** @type {Node} */
  let node = editable;
  for (;;) {
    const child = atEnd ? node.lastChild : node.firstChild;
    if (child instanceof Text) return [child, atEnd ? child.length : 0];
    if (child instanceof HTMLBRElement) return [node, atEnd ? node.childNodes.length - 1 : 0];
    if (!(child instanceof HTMLElement && child.isContentEditable && child.hasChildNodes())) {
      return [node, atEnd ? node.childNodes.length : 0];
    }
    node = child;
  }
}

/** @param {Element} element */
export function selectAllIn(element) {
  if (isTextField(element)) return selectInField(element, 0, element.value.length);
  getSelection()?.selectAllChildren(editingHostOf(element) ?? document.body);
  fireSelectionChange();
}

/**
 * Focuses an element for typing. A caret already in it stays; otherwise it goes to the end.
 * @param {Element} element
 */
export function focusForKeys(element) {
  const host = editingHostOf(element);
  const holder = host ?? flatPath(element).find(takesFocus) ?? null;
  const hadCaret = host ? element.contains(selectedRange(host)?.startContainer ?? null) : focusedElement() === holder;
  moveFocus(holder);
  if (!hadCaret && (host || isTextField(element)))
    moveCaret(element, { forward: true, unit: "documentboundary" }, false);
}

/**
 * The selection as seen from an element, which may be in a shadow root.
 * @param {Element} element
 * @returns {StaticRange | undefined}
 */
export function selectedRange(element) {
  const root = element.getRootNode();
  const shadowRoots = root instanceof ShadowRoot ? [root] : [];
  if ("getComposedRanges" in (getSelection() ?? {})) return getSelection()?.getComposedRanges({ shadowRoots })[0];
  // Before Chrome 137 a shadow root has a selection of its own; before Firefox 142 the document's reaches into it.
  const selection = /** @type {{getSelection?: () => Selection | null}} */ (root).getSelection?.() ?? getSelection();
  return selection?.rangeCount ? new StaticRange(selection.getRangeAt(0)) : undefined;
}
