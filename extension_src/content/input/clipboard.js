// Copy, cut and paste with content that the session holds. The system's clipboard is never read or written.

/** @typedef {Record<string, string>} ClipboardContent data by media type */

/**
 * @param {string} type
 * @param {ClipboardContent} content
 */
function clipboardEventWith(type, content) {
  const clipboardData = new DataTransfer();
  for (const [format, data] of Object.entries(content)) clipboardData.setData(format, data);
  // Firefox ignores `clipboardData`, and gives the event a store only when it is offered `dataType` and `data`.
  const offered = { dataType: "text/plain", data: content["text/plain"] ?? "" };
  tellPage("clipboard", { type, content });
  return new ClipboardEvent(type, { ...CANCELABLE, clipboardData, ...offered });
}

/** @param {Element} element */
function selectedTextIn(element) {
  if (!isTextField(element)) return String(getSelection());
  const { anchor, focus } = selectionInField(element);
  return element.value.substring(anchor, focus);
}

/**
 * @param {Element} element the focused one
 * @param {"copy" | "cut"} type
 * @returns {ClipboardContent | undefined}
 */
function copySelection(element, type) {
  if (isSecret(element)) return undefined;
  const event = clipboardEventWith(type, {});
  if (!element.dispatchEvent(event)) {
    const data = event.clipboardData;
    const written = [...(data?.types ?? [])]
      .map((format) => [format, data?.getData(format)])
      .filter(([, value]) => value);
    return written.length ? Object.fromEntries(written) : undefined;
  }
  /** @type {ClipboardContent} */
  const content = { "text/plain": selectedTextIn(element) };
  if (!content["text/plain"]) return undefined;
  if (!isTextField(element)) {
    const holder = inertElement();
    holder.append(getSelection()?.getRangeAt(0).cloneContents() ?? "");
    content["text/html"] = holder.innerHTML;
  }
  if (type === "cut") editAtCaret(element, "deleteByCut");
  return content;
}

/** An element in which markup loads nothing and runs nothing. */
function inertElement() {
  return document.implementation.createHTMLDocument("").createElement("div");
}

/**
 * Markup copied on one site must not run on another, so it is cleaned as a browser's own paste would clean it.
 * A browser that cannot clean it pastes the plain text.
 * @param {ClipboardContent} content
 * @returns {ClipboardContent}
 */
function safeToPaste({ "text/html": html, ...rest }) {
  const holder = /** @type {HTMLElement & {setHTML?: (html: string, options: object) => void}} */ (inertElement());
  if (!html) return rest;
  if (holder.setHTML) holder.setHTML(html, { sanitizer: { removeElements: ["style", "link", "meta", "base"] } });
  else holder.innerHTML = html;
  /** @type {ClipboardContent} */
  const cleaned = "setHTML" in holder ? { "text/html": holder.innerHTML } : {};
  for (const block of holder.querySelectorAll("p, div, li, tr, br, h1, h2, h3, h4, h5, h6")) block.after("\n");
  return { "text/plain": holder.textContent.trimEnd(), ...rest, ...cleaned };
}

/**
 * @param {Element} element the focused one
 * @param {ClipboardContent} content
 * @returns {boolean} whether the page took the paste into its own hands
 */
function pasteInto(element, content) {
  const safe = safeToPaste(content);
  if (!element.dispatchEvent(clipboardEventWith("paste", safe))) return true;
  const host = editingHostOf(element);
  const { "text/html": html, "text/plain": text } = safe;
  if (html && host && host.contentEditable !== "plaintext-only")
    editAtCaret(element, "insertFromPaste", html, "insertHTML");
  else if (text) editAtCaret(element, "insertFromPaste", text);
  return false;
}

operations.paste = async ({ target, content }, call) => {
  const { element, point } = await actionable(target, { editable: true, visible: !target.focused }, call);
  const control = target.focused || element === document.body ? element : controlOf(element);
  showCursor(control, point);
  const focused = target.focused || !takesText(control) ? control : takeFocus(control);
  const text = () => (isTextField(focused) ? focused.value : focused.innerHTML);
  const [before, replaced] = [text(), selectedTextIn(focused)];
  noteArrival(call);
  // A page that cancels a paste into an input has either refused it, or shows it elsewhere, as tags.
  let redrawn = false;
  const observer = new MutationObserver((records) => {
    redrawn ||= records.some(({ addedNodes: [added] }) => !added || !isOurs(added));
  });
  observer.observe(focused.getRootNode(), { subtree: true, childList: true, characterData: true });
  try {
    const cancelled = pasteInto(focused, content);
    if (cancelled && !(focused instanceof HTMLInputElement)) return {};
    if (!takesText(focused)) throw takesNoText(focused);
    const isTaken = () => text() !== before || replaced === content["text/plain"] || (cancelled && redrawn);
    if (!(await becomesTrue(isTaken, STATE_CHANGE_MS))) {
      throw rejectedValue(focused, "took none of the pasted text. Check what it accepts.");
    }
  } finally {
    observer.disconnect();
  }
  return {};
};
