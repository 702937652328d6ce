// Synthetic events leave `:hover` alone. Each rule that uses it is widened to match an attribute as well, and the
// attribute follows the pointer.

const HOVER_ATTRIBUTE = "data-browser-bridge-hover";
// Strings and escapes are matched first, so that `[title=":hover"]` and `.md\:hover` stay as they are.
const HOVER_TOKENS = /"(?:\\.|[^"\\])*"|\\.|:hover(?![\w-])/g;

/** @type {Map<CSSStyleRule, string>} each widened rule's own selector */
const widenedHoverRules = new Map();
/** @type {WeakMap<CSSStyleSheet, number>} how many rules a sheet had when it was last read */
let widenedSheetSizes = new WeakMap();
/** @type {Map<string, string>} the widened rules of sheets that cannot be read, by address */
const foreignHoverRules = new Map();
/** @type {Element[]} */
let hoverMarked = [];

/** @param {Element[]} path the element under the pointer and its ancestors */
function setCssHover(path) {
  for (const root of new Set(path.map((element) => element.getRootNode()))) {
    if (!(root instanceof Document || root instanceof ShadowRoot)) continue;
    for (const sheet of [...root.styleSheets, ...adoptedSheetsOf(root)]) widenSheet(sheet);
  }
  if (!widenedHoverRules.size && ![...foreignHoverRules.values()].some(Boolean)) return;
  // An editor would take the attribute for part of its document.
  const marked = path.filter((element) => !element.parentElement?.isContentEditable);
  for (const element of hoverMarked) if (!marked.includes(element)) element.removeAttribute(HOVER_ATTRIBUTE);
  for (const element of marked) element.toggleAttribute(HOVER_ATTRIBUTE, true);
  hoverMarked = marked;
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
    if (!selector?.includes(":hover") || selector.includes(HOVER_ATTRIBUTE)) continue;
    widenedHoverRules.set(rule, selector);
    rule.selectorText = widenedSelector(selector);
  }
}

/** @param {string} selector */
function widenedSelector(selector) {
  return selector.replace(HOVER_TOKENS, (token) => (token === ":hover" ? `:is(:hover, [${HOVER_ATTRIBUTE}])` : token));
}

/**
 * A sheet from another origin keeps its rules to itself. The background fetches it again, and adds its hover rules
 * where the page cannot read them.
 */
async function loadForeignHoverRules() {
  const loading = [...document.styleSheets].map(async (sheet) => {
    const { href, media, disabled } = sheet;
    if (!href || disabled || foreignHoverRules.has(href) || readableRules(sheet)) return;
    foreignHoverRules.set(href, "");
    const copy = new CSSStyleSheet();
    copy.replaceSync((await askBackground("styleSheetText", href)) ?? "");
    const rules = hoverRulesText(copy.cssRules);
    if (!rules) return;
    const css = `@media ${media.mediaText || "all"} {${rules}}`;
    foreignHoverRules.set(href, css);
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

onRelease(restoreCssHover);

function restoreCssHover() {
  for (const element of hoverMarked) element.removeAttribute(HOVER_ATTRIBUTE);
  for (const [rule, selector] of widenedHoverRules) rule.selectorText = selector;
  for (const css of foreignHoverRules.values()) if (css) emit("hoverStyles", { css, remove: true });
  foreignHoverRules.clear();
  hoverMarked = [];
  widenedHoverRules.clear();
  widenedSheetSizes = new WeakMap();
}
