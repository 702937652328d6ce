// Copy, cut and paste with content that the session holds. The system's clipboard is never read or written.

import { tellPage } from "../core/hooks.js";
import { editingHostOf, isTextField } from "../dom/editable.js";
import { CANCELABLE } from "../dom/events.js";
import { isSecret } from "../dom/secrets.js";
import { selectionInField } from "./caret.js";
import { editAtCaret } from "./editing.js";

/** @import { ClipboardContent } from "../../shared/protocol.js" */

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
export function selectedTextIn(element) {
  if (!isTextField(element)) return String(getSelection());
  const { anchor, focus } = selectionInField(element);
  return element.value.substring(anchor, focus);
}

/**
 * @param {Element} element the focused one
 * @param {"copy" | "cut"} type
 * @returns {ClipboardContent | undefined}
 */
export function copySelection(element, type) {
  if (isSecret(element)) return undefined;
  const written = copiedByPage(element, type);
  if (written) return Object.keys(written).length ? written : undefined;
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

/**
 * Fires the event, and gives what the page put on the clipboard; undefined if it leaves the copying to the browser.
 * @param {Element} element the focused one
 * @param {"copy" | "cut"} type
 * @returns {ClipboardContent | undefined}
 */
export function copiedByPage(element, type) {
  const event = clipboardEventWith(type, {});
  if (element.dispatchEvent(event)) return undefined;
  const data = event.clipboardData;
  const formats = [...(data?.types ?? [])].map((format) => [format, data?.getData(format)]);
  return Object.fromEntries(formats.filter(([, value]) => value));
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
export function pasteInto(element, content) {
  const safe = safeToPaste(content);
  if (!element.dispatchEvent(clipboardEventWith("paste", safe))) return true;
  const host = editingHostOf(element);
  const { "text/html": html, "text/plain": text } = safe;
  if (html && host && host.contentEditable !== "plaintext-only")
    editAtCaret(element, "insertFromPaste", html, "insertHTML");
  else if (text) editAtCaret(element, "insertFromPaste", text);
  return false;
}
