// A console message, as the debugger and the page hooks both report it.

export const MESSAGE_CHARS = 4000;

/**
 * @typedef {object} ConsoleEntry
 * @property {string} level
 * @property {string} message
 * @property {string} [url] Of the source.
 * @property {number} [line]
 * @property {number} timestamp
 * @property {string} page The URL or origin of its frame.
 * @property {string[]} [mentionedUrls] Those in a message of the browser's own, which names no frame.
 * @property {boolean} [uncaught] It tells of an exception or a rejection that the page did not handle.
 * @property {string} [exceptionId] Of an uncaught exception, which the browser may revoke.
 * @property {() => Promise<string>} [expand] Describes the logged objects one level deeper.
 */

/** @param {string[]} texts The arguments, each described. @param {boolean} hasFormat The first was a string. */
export function formatMessage(texts, hasFormat) {
  if (!hasFormat || texts.length < 2) return texts.join(" ");
  const rest = texts.slice(1);
  const first = texts[0].replace(/%[sdifoOc%]/g, (specifier) => {
    if (specifier === "%%") return "%";
    const text = rest.shift() ?? specifier;
    if (text === specifier) return text;
    if (specifier === "%c") return "";
    return specifier === "%d" || specifier === "%i" ? String(Number.parseInt(text, 10)) : text;
  });
  return [first, ...rest].join(" ");
}
