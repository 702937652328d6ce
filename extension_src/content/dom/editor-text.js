// The text of an editor. Some draw their line numbers inside the editable element.

import { holdsCodeLines, isSpacer } from "./code-lines.js";
import { laidOutText, safeDom } from "./safe-dom.js";

/** @param {Element} element */
function isLineNumber(element) {
  if (element.firstElementChild || !/^\d+$/.test(safeDom.text(element))) return false;
  return [element, element.parentElement].some((box) => box && getComputedStyle(box).position === "absolute");
}

/**
 * `innerText` puts an empty line between paragraphs and doubles an empty one, and `fill` would keep those.
 * @param {Element} editor
 */
function paragraphsOf(editor) {
  const isPlain =
    editor.childElementCount > 1 && [...editor.childNodes].every((node) => node instanceof HTMLParagraphElement);
  if (!isPlain && !holdsCodeLines(editor, getComputedStyle(editor))) return laidOutText(editor);
  const paragraphs = [...editor.children].filter((one) => !isSpacer(one));
  return paragraphs.map((paragraph) => laidOutText(paragraph).replace(/\n$/, "")).join("\n");
}

/** @param {Element} editor */
export function editorText(editor) {
  const text = paragraphsOf(editor);
  if (!/^\s*\d+\n/.test(text)) return text;
  const numbers = [...safeDom.all(editor, "div, span")].filter(isLineNumber).map(safeDom.text);
  const lines = [];
  for (const line of text.split("\n")) {
    if (line === numbers[0]) numbers.shift();
    else lines.push(line);
  }
  return lines.join("\n");
}
