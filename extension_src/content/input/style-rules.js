// Synthetic events leave `:hover` alone, and `:focus` matches nothing in a background tab. Each style rule that uses
// one is widened to match an attribute as well, and the attributes follow the pointer and the focus.

import { widenPseudoClasses } from "../../shared/pseudo-classes.js";
import { askBackground, emit } from "../core/port.js";
import { onRelease } from "../core/release.js";

const ATTRIBUTE_PREFIX = "data-browser-bridge-";
// Most focus rules only draw a ring. Those that may show or hide something are the ones worth a restyle.
const SHOWS_OR_HIDES =
  /(^|[;{]\s*)(display|visibility|opacity|pointer-events|clip|clip-path|transform|scale|left|top|(max-)?(height|width)):/;

/** @type {Map<CSSStyleRule, string>} each widened rule's own selector */
const widenedRules = new Map();
/** @type {WeakMap<CSSStyleSheet, number>} how many rules a sheet had when it was last read */
let widenedSheetSizes = new WeakMap();
/** @type {Map<string, string>} the widened rules of sheets that cannot be read, by address */
const crossOriginHoverRules = new Map();
let hasFocusRules = false;
/** @type {Map<string, Element[]>} the elements that have each attribute, by the name of its pseudo-class */
const markedElements = new Map();

/** @param {Element[]} path the element under the pointer and its ancestors */
export function setCssHover(path) {
  widenSheetsAround(path);
  if (widenedRules.size || [...crossOriginHoverRules.values()].some(Boolean)) mark("hover", path);
}

/** @param {Element[]} path the focused element and its ancestors; none where the browser matches `:focus` itself */
export function setCssFocus(path) {
  widenSheetsAround(path);
  if (!hasFocusRules) return;
  mark("focus", path.slice(0, 1));
  mark("focus-within", path);
}

/** @param {Element[]} path */
function widenSheetsAround(path) {
  for (const root of new Set(path.map((element) => element.getRootNode()))) {
    if (!(root instanceof Document || root instanceof ShadowRoot)) continue;
    for (const sheet of [...root.styleSheets, ...adoptedSheetsOf(root)]) widenSheet(sheet);
  }
}

/** @param {string} pseudoClass @param {Element[]} elements */
function mark(pseudoClass, elements) {
  const attribute = ATTRIBUTE_PREFIX + pseudoClass;
  // An editor would take the attribute for part of its document.
  const marked = elements.filter((element) => !element.parentElement?.isContentEditable);
  for (const element of markedElements.get(pseudoClass) ?? [])
    if (!marked.includes(element)) element.removeAttribute(attribute);
  for (const element of marked) element.toggleAttribute(attribute, true);
  markedElements.set(pseudoClass, marked);
}

/** @param {Document | ShadowRoot} root */
function adoptedSheetsOf(root) {
  try {
    return [...root.adoptedStyleSheets];
  } catch {
    return []; // Firefox keeps them from content scripts before 153.
  }
}

/** @param {CSSStyleSheet} sheet */
function readableRules(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return undefined; // Still loading, or from another origin.
  }
}

/** @param {CSSStyleSheet} sheet */
function widenSheet(sheet) {
  const rules = readableRules(sheet);
  if (!rules || widenedSheetSizes.get(sheet) === rules.length) return;
  widenedSheetSizes.set(sheet, rules.length);
  widenRules(rules);
}

/** @param {CSSRuleList} rules */
function widenRules(rules) {
  for (const anyRule of rules) {
    const rule = /** @type {CSSStyleRule & CSSImportRule} */ (anyRule);
    if (rule.styleSheet) widenSheet(rule.styleSheet);
    if (rule.cssRules?.length) widenRules(rule.cssRules);
    const selector = rule.selectorText;
    if (!selector || selector.includes(ATTRIBUTE_PREFIX)) continue;
    const isFocusRule = /:focus(?!-visible)/.test(selector) && SHOWS_OR_HIDES.test(rule.style.cssText);
    if (!isFocusRule && !selector.includes(":hover")) continue;
    hasFocusRules ||= isFocusRule;
    widenedRules.set(rule, selector);
    rule.selectorText = widenedSelector(selector);
  }
}

/** @param {string} selector */
function widenedSelector(selector) {
  return widenPseudoClasses(selector, (name) => (name === "focus-visible" ? [] : [`[${ATTRIBUTE_PREFIX}${name}]`]));
}

/**
 * A sheet from another origin keeps its rules to itself. The background fetches it again, and adds its hover rules
 * where the page cannot read them.
 */
export async function loadCrossOriginHoverRules() {
  const loading = [...document.styleSheets].map(async (sheet) => {
    const { href, media, disabled } = sheet;
    if (!href || disabled || crossOriginHoverRules.has(href) || readableRules(sheet)) return;
    crossOriginHoverRules.set(href, "");
    const copy = new CSSStyleSheet();
    copy.replaceSync((await askBackground("styleSheetText", href)) ?? "");
    const rules = hoverRulesText(copy.cssRules);
    if (!rules) return;
    const css = `@media ${media.mediaText || "all"} {${rules}}`;
    crossOriginHoverRules.set(href, css);
    await askBackground("hoverStyles", { css });
  });
  await Promise.all(loading);
}

/**
 * @param {CSSRuleList} rules
 * @returns {string}
 */
function hoverRulesText(rules) {
  const texts = [...rules].map((anyRule) => {
    const { cssText, cssRules, selectorText } = /** @type {CSSStyleRule} */ (anyRule);
    if (!cssText.includes(":hover")) return "";
    if (selectorText || !cssRules) return widenedSelector(cssText);
    return `${cssText.slice(0, cssText.indexOf("{"))}{${hoverRulesText(cssRules)}}`;
  });
  return texts.join("");
}

onRelease(restoreStyleRules);

function restoreStyleRules() {
  for (const pseudoClass of markedElements.keys()) mark(pseudoClass, []);
  for (const [rule, selector] of widenedRules) rule.selectorText = selector;
  for (const css of crossOriginHoverRules.values()) if (css) emit("hoverStyles", { css, remove: true });
  crossOriginHoverRules.clear();
  hasFocusRules = false;
  widenedRules.clear();
  widenedSheetSizes = new WeakMap();
}
