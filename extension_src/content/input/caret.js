// The caret and the selection, in text fields and in rich text.

/** @typedef {"character" | "word" | "line" | "lineboundary" | "documentboundary"} CaretUnit */
/** @typedef {{forward: boolean, unit: CaretUnit}} CaretStep */

/**
 * Email and number inputs do not reveal their selection, so the last one set is remembered.
 * @type {WeakMap<TextField, {anchor: number, focus: number, after: number}>}
 */
const hiddenSelections = new WeakMap();

/** Editors read the selection on this event, which the browser sends only in a later task. */
function announceSelection() {
  document.dispatchEvent(new Event("selectionchange"));
}

/**
 * @param {TextField} field
 * @returns {{anchor: number, focus: number}}
 */
function selectionInField(field) {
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
function selectInField(field, anchor, focus) {
  const [start, end] = [Math.min(anchor, focus), Math.max(anchor, focus)];
  const direction = focus < anchor ? "backward" : "forward";
  if (field.selectionStart !== null) return field.setSelectionRange(start, end, direction);
  hiddenSelections.set(field, { anchor, focus, after: field.value.length - end });
  if (start === 0 && end === field.value.length) return field.select();
  selectWithoutInterface(/** @type {HTMLInputElement} */ (field), start, end);
}

/**
 * @param {string} text
 * @param {number} offset
 * @param {CaretStep} step
 * @returns {number} where the caret lands
 */
function offsetAfterStep(text, offset, { forward, unit }) {
  if (unit === "documentboundary") return forward ? text.length : 0;
  const [lineStart, lineEnd] = textUnitAround(text, offset, "paragraph");
  if (unit === "lineboundary") return forward ? lineEnd : lineStart;
  if (unit === "line") {
    if (forward ? lineEnd === text.length : lineStart === 0) return forward ? lineEnd : 0;
    const [start, end] = textUnitAround(text, forward ? lineEnd + 1 : lineStart - 1, "paragraph");
    return Math.min(start + offset - lineStart, end);
  }
  const segments = new Intl.Segmenter(undefined, { granularity: unit === "word" ? "word" : "grapheme" }).segment(text);
  let position = offset;
  for (;;) {
    const passed = segments.containing(forward ? position : position - 1);
    if (!passed) return position;
    position = passed.index + (forward ? passed.segment.length : 0);
    if (unit === "character" || passed.isWordLike) return position;
  }
}

/**
 * @param {Element} editable
 * @param {CaretStep} step
 * @param {boolean} extend
 */
function moveCaret(editable, step, extend) {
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
  announceSelection();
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
function selectAllIn(element) {
  if (isTextField(element)) return selectInField(element, 0, element.value.length);
  getSelection()?.selectAllChildren(editingHostOf(element) ?? document.body);
  announceSelection();
}

/**
 * Focuses an element for typing. A caret already in it stays; otherwise it goes to the end.
 * @param {Element} element
 */
function focusForKeys(element) {
  const host = editingHostOf(element);
  const holder = host ?? inputPath(element).find(takesFocus) ?? null;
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
function selectedRange(element) {
  const root = element.getRootNode();
  const shadowRoots = root instanceof ShadowRoot ? [root] : [];
  if ("getComposedRanges" in (getSelection() ?? {})) return getSelection()?.getComposedRanges({ shadowRoots })[0];
  // Before Chrome 137 a shadow root has a selection of its own; before Firefox 142 the document's reaches into it.
  /** @type {Selection | null} */
  const selection = /** @type {any} */ (root).getSelection?.() ?? getSelection();
  return selection?.rangeCount ? new StaticRange(selection.getRangeAt(0)) : undefined;
}
