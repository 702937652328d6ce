// Edits at the caret. `execCommand` is the one way to edit that keeps undo, obeys maxlength and fires a trusted `input`.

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

/** @param {Element} element */
function takesText(element) {
  if (isTextField(element)) return !element.readOnly && !element.matches(":disabled");
  return editingHostOf(element) !== undefined || editContextOf(element) !== undefined;
}

/**
 * @param {Element} editable the focused element
 * @param {keyof typeof EDITING_COMMANDS} inputType
 * @param {string} [data]
 * @param {string} [command] another command than the usual one for this type of input
 */
function editAtCaret(editable, inputType, data, command = EDITING_COMMANDS[inputType]) {
  if (!takesText(editable)) return;
  beginEdit(editable);
  if (!editingCommandsFireBeforeInput) {
    const range = isTextField(editable) ? undefined : selectedRange(editable);
    const init = { ...CANCELABLE, view: window, inputType, data, targetRanges: range ? [range] : [] };
    if (!editable.dispatchEvent(new InputEvent("beforeinput", init))) return;
  }
  const context = editContextOf(editable);
  if (!context) document.execCommand(command, false, data);
  else if (data) insertInEditContext(context, data);
  noteCaretMoved();
}

/**
 * @param {any} context an EditContext, which TypeScript's DOM library does not describe
 * @param {string} text
 */
function insertInEditContext(context, text) {
  const { selectionStart: updateRangeStart, selectionEnd: updateRangeEnd } = context;
  const caret = updateRangeStart + text.length;
  context.updateText(updateRangeStart, updateRangeEnd, text);
  context.updateSelection(caret, caret);
  const init = { text, updateRangeStart, updateRangeEnd, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new /** @type {any} */ (globalThis).TextUpdateEvent("textupdate", init));
}

/**
 * The element that takes the text meant for a target: itself, its label's control, or the one editor inside it.
 * @param {Element} target
 * @returns {Element}
 */
function controlOf(target) {
  if (target instanceof HTMLLabelElement && target.control) return target.control;
  if (target.matches("input, textarea, select") || takesText(target) || checkedStateOf(target) !== undefined)
    return target;
  /** @type {Element[]} */
  const inside = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || inside.length > 1) return;
    if (!takesText(node) && !(node instanceof HTMLSelectElement)) for (const child of flatChildren(node)) visit(child);
    else if (node.checkVisibility() && node.ariaHidden !== "true") inside.push(node);
  };
  visit(target);
  return inside.length === 1 ? inside[0] : target;
}
