// Text that CSS adds with ::before and ::after (CSS Generated Content 3).

import { safeDom } from "../dom/safe-dom.js";
import { counterValues } from "./counters.js";
import { drawsSecret, hasIconFont, isOrnament } from "./decoration.js";
import { generatingSelector, mayHaveGeneratedText } from "./generating-rules.js";

const CONTENT_TOKEN = /"((?:[^"\\]|\\.)*)"|([a-z-]+)\(((?:"(?:[^"\\]|\\.)*"|[^)])*)\)|\//gs;
const ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
const NO_DRAWN_TEXT = ["", ""];

/** @param {Document | ShadowRoot} root */
export function mayGenerateText(root) {
  return generatingSelector(root) !== "";
}

/** For a name. @param {Element} element @param {string} text what is between its ::before and its ::after */
export function withGeneratedText(element, text, tag = safeDom.tag(element)) {
  if (!mayHaveGeneratedText(element, tag)) return text;
  return generatedText(element, "::before", false) + text + generatedText(element, "::after", false);
}

/** What a person reads before and after an element's content: markers and numbers, but no icons or ornaments.
 * @param {Element} element @param {string} tag @returns {string[]} */
export function drawnText(element, tag) {
  if (!mayHaveGeneratedText(element, tag)) return NO_DRAWN_TEXT;
  // Where the rules cannot be read, the bare cells and paragraphs that long pages are made of are not asked.
  const isBare = !safeDom.hasAttributes(element) && safeDom.first(element);
  if (isBare && generatingSelector(safeDom.root(element)) === "*") return NO_DRAWN_TEXT;
  return /** @type {const} */ (["::before", "::after"]).map((pseudo) => {
    const text = generatedText(element, pseudo, true);
    return isOrnament(text, element) ? "" : text;
  });
}

/** Pages reserve room with a hidden copy of a text, and keep tooltips ready in the same way.
 * @param {Element} element @param {CSSStyleDeclaration} style of its pseudo-element */
function isKeptHidden(element, style) {
  // A hidden element has the name that it would have if shown.
  if (style.visibility !== "visible" && getComputedStyle(element).visibility === "visible") return true;
  if (style.opacity === "0" || style.fontSize === "0px" || style.transform.startsWith("matrix(0, 0, 0, 0")) return true;
  return style.overflow === "hidden" && (style.height === "0px" || style.width === "0px");
}

/** @param {number} value @param {string} style */
export function numeral(value, style) {
  if (style.endsWith("-roman") && value > 0 && value < 40) {
    const roman = "x".repeat(value / 10) + ROMAN_UNITS[value % 10];
    return style.startsWith("upper") ? roman.toUpperCase() : roman;
  }
  if (style === "decimal-leading-zero") return String(value).padStart(2, "0");
  if (!/^(lower|upper)-(alpha|latin)$/.test(style) || value < 1 || value > 26) return String(value);
  return String.fromCharCode((style.startsWith("lower") ? 96 : 64) + value);
}

/** @param {string} call "counter" or "counters" @param {string} argument @param {Element} element @param {string} pseudo */
function counterText(call, argument, element, pseudo) {
  const [, name = "", separator, style = ""] = /^([^,]*)(?:, "(.*)")?(?:, (.*))?$/.exec(argument) ?? [];
  const values = counterValues(name, element, pseudo, call === "counters");
  if (!values) return "";
  const shown = values.length ? values.slice(call === "counters" ? 0 : -1) : [0];
  return shown.map((value) => numeral(value, style)).join(separator);
}

/** @param {Element} element @param {"::before" | "::after"} pseudo @param {boolean} asDrawn and not for a name */
function generatedText(element, pseudo, asDrawn) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || content === '""' || style.display === "none") return "";
  if (isKeptHidden(element, style) || (asDrawn && hasIconFont(style))) return "";
  let text = "";
  let alternative = false;
  for (const [token, string, call, argument = ""] of content.matchAll(CONTENT_TOKEN)) {
    if (token === "/") {
      text = "";
      alternative = true;
    } else if (string !== undefined) {
      text += string.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis, (_, code, character) =>
        code ? String.fromCodePoint(Number.parseInt(code, 16)) : character,
      );
    } else if (call === "attr") text += safeDom.attribute(element, argument.trim()) ?? "";
    else if (call?.startsWith("counter") && (alternative || asDrawn))
      text += counterText(call, argument, element, pseudo);
  }
  // Icon fonts draw with private-use characters, which say nothing as text.
  text = text.replace(/\p{Co}/gu, "");
  if (asDrawn && drawsSecret(text, element)) return "";
  // A number must not run into the text that a margin sets it apart from.
  const isApart =
    asDrawn && [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(parseFloat);
  return text && (alternative || isApart || style.display !== "inline") ? ` ${text} ` : text;
}
