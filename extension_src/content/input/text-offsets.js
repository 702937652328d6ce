// Where characters, words and lines start and end in plain text.

/** @typedef {"character" | "word" | "line" | "lineboundary" | "documentboundary"} CaretUnit */
/** @typedef {{forward: boolean, unit: CaretUnit}} CaretStep */

/**
 * @param {string} text
 * @param {number} offset
 * @param {"word" | "paragraph"} granularity
 * @returns {[number, number]}
 */
export function textUnitAround(text, offset, granularity) {
  if (granularity === "paragraph") {
    const end = text.indexOf("\n", offset);
    return [text.slice(0, offset).lastIndexOf("\n") + 1, end < 0 ? text.length : end];
  }
  const word = new Intl.Segmenter(undefined, { granularity })
    .segment(text)
    .containing(Math.min(offset, text.length - 1));
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

/**
 * @param {string} text
 * @param {number} offset
 * @param {CaretStep} step
 * @returns {number} where the caret lands
 */
export function offsetAfterStep(text, offset, { forward, unit }) {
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
