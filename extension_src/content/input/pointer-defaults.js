// What a browser does for a real mouse and leaves out for a synthetic one.

/**
 * @param {Element} target
 * @param {PointerInput} input
 */
function pressDefault(target, input) {
  if (!target.isConnected) return;
  const focusable = inputPath(target).find(takesFocus) ?? null;
  moveFocus(focusable);
  if ((input.button ?? "left") !== "left") return;
  if (target instanceof HTMLOptionElement) pressOption(target, input.modifiers ?? []);
  else if (target instanceof HTMLInputElement && target.type === "range") slideTo(target, input.x);
  else if (isTextField(target) || !focusable?.matches("button, input, select, a, summary")) placeCaret(target, input);
}

/**
 * @param {HTMLOptionElement} option
 * @param {string[]} modifiers
 */
function pressOption(option, modifiers) {
  const select = option.closest("select");
  if (!select || option.matches(":disabled")) return;
  let chosen = [option];
  if (select.multiple && modifiers.includes("Shift")) {
    const ends = [Math.max(select.selectedIndex, 0), option.index];
    chosen = [...select.options].slice(Math.min(...ends), Math.max(...ends) + 1);
  } else if (select.multiple && (modifiers.includes("Control") || modifiers.includes("Meta"))) {
    chosen = [...select.options].filter((other) => other.selected !== (other === option));
  }
  pickOptions(select, chosen);
}

/**
 * @param {HTMLInputElement} slider
 * @param {number} x
 */
function slideTo(slider, x) {
  if (slider.disabled) return;
  const { left, width } = slider.getBoundingClientRect();
  const along = (x - left) / width;
  const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
  pickValue(slider, String(min + (max - min) * (slider.matches(":dir(rtl)") ? 1 - along : along)));
}

/**
 * One press places the caret, a second selects the word and a third the paragraph.
 * @param {Element} target
 * @param {PointerInput} input
 */
function placeCaret(target, { x, y, clickCount = 1, modifiers = [] }) {
  const root = target.getRootNode();
  const position = document.caretPositionFromPoint(x, y, { shadowRoots: root instanceof ShadowRoot ? [root] : [] });
  if (isTextField(target)) {
    const offset = position?.offsetNode === target ? position.offset : target.value.length;
    const granularity = clickCount === 2 ? "word" : "paragraph";
    const [start, end] = clickCount === 1 ? [offset, offset] : textUnitAround(target.value, offset, granularity);
    selectInField(target, start, end);
    return;
  }
  const selection = getSelection();
  if (!position || !selection || isTextField(position.offsetNode) || getComputedStyle(target).userSelect === "none")
    return;
  const { offsetNode, offset } = position;
  if (modifiers.includes("Shift") && selection.rangeCount) selection.extend(offsetNode, offset);
  else if (clickCount === 1 || !(offsetNode instanceof Text)) selection.collapse(offsetNode, offset);
  else if (clickCount > 2) selection.selectAllChildren(target);
  else {
    const [start, end] = textUnitAround(offsetNode.data, offset, "word");
    selection.setBaseAndExtent(offsetNode, start, offsetNode, end);
  }
  announceSelection();
}

/**
 * @param {string} text
 * @param {number} offset
 * @param {"word" | "paragraph"} granularity
 * @returns {[number, number]}
 */
function textUnitAround(text, offset, granularity) {
  if (granularity === "paragraph") {
    const end = text.indexOf("\n", offset);
    return [text.slice(0, offset).lastIndexOf("\n") + 1, end < 0 ? text.length : end];
  }
  const word = new Intl.Segmenter(undefined, { granularity })
    .segment(text)
    .containing(Math.min(offset, text.length - 1));
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

/** @param {Element} clicked */
function focusLabelled(clicked) {
  const owner = inputPath(clicked).find((element) => element instanceof HTMLLabelElement || takesFocus(element));
  if (owner instanceof HTMLLabelElement && owner.control && focusedElement() === document.body)
    moveFocus(owner.control);
}

/** The open popovers that close on Escape or a click elsewhere, outermost first. */
function dismissablePopovers() {
  const open = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[popover]:popover-open"));
  return [...open].filter((element) => element.popover !== "manual");
}

/** @param {Element} target */
function lightDismiss(target) {
  const path = inputPath(target);
  const open = dismissablePopovers();
  const invoked = path.flatMap((element) =>
    element instanceof HTMLButtonElement ? [element.popoverTargetElement] : [],
  );
  if (open.some((popover) => path.includes(popover) || invoked.includes(popover))) return;
  for (const popover of open.reverse()) popover.togglePopover(false);
}
