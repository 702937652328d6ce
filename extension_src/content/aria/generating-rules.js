// Which elements may have text in a ::before or an ::after. Asking for a pseudo-element's style is slow, so the style
// sheets are searched once for the few rules that put text there.

import { cachedPerRead } from "../core/read-cache.js";
import { safeDom } from "../dom/safe-dom.js";

const PSEUDO_ELEMENT = /::?(before|after)\b/g;
// Nothing, or the one character of an icon font.
const NO_TEXT = /^(|none|normal|""|"\p{Co}")$/u;

/** @typedef {{count: number, first: CSSRule | undefined, selectors: string[], imports: CSSImportRule[]}} SheetSummary */

/** @type {WeakMap<CSSStyleSheet, SheetSummary>} */
const sheetSummaries = new WeakMap();

/** @param {CSSRuleList} rules @param {string} outer the selector that they are nested in @param {SheetSummary} summary */
function summarizeRules(rules, outer, summary) {
  for (const rule of rules) {
    const { selectorText, style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule);
    const selector = (outer ? selectorText?.replaceAll("&", `:is(${outer})`) : selectorText) ?? outer;
    if (selector.search(PSEUDO_ELEMENT) >= 0 && !NO_TEXT.test(style?.content ?? ""))
      summary.selectors.push(selector.replace(PSEUDO_ELEMENT, ":where(*)"));
    if (cssRules?.length) summarizeRules(cssRules, selector, summary);
    else if (!selectorText && rule instanceof CSSImportRule) summary.imports.push(rule);
  }
}

/** @param {CSSStyleSheet | null} sheet @returns {string[]} */
function selectorsOfSheet(sheet) {
  if (!sheet) return [];
  const rules = sheet.cssRules;
  let summary = sheetSummaries.get(sheet);
  if (summary?.count !== rules.length || summary.first !== rules[0]) {
    summary = { count: rules.length, first: rules[0], selectors: [], imports: [] };
    summarizeRules(rules, "", summary);
    sheetSummaries.set(sheet, summary);
  }
  return [...summary.selectors, ...summary.imports.flatMap((rule) => selectorsOfSheet(rule.styleSheet))];
}

/** A selector for them: "" if there are none, and "*" if it cannot be known. */
export const generatingSelector = cachedPerRead((/** @type {Document | ShadowRoot} */ root) => {
  try {
    const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOfSheet);
    // `:is` forgives a selector that cannot be matched from here, such as `::part()`.
    return selectors.length ? `:is(${selectors.join(",")})` : "";
  } catch {
    // The rules of a sheet from another origin cannot be read.
    return "*";
  }
});

/** @param {Element} element @param {string} tag */
export function mayHaveGeneratedText(element, tag) {
  // A custom element may be styled from inside, through `:host`.
  if (tag.includes("-")) return true;
  const selector = generatingSelector(safeDom.root(element));
  return selector === "*" || (selector !== "" && safeDom.matches(element, selector));
}
