// Synthetic events leave `:hover` alone. Each rule that uses it is widened to match an attribute as well, and the
// attribute follows the pointer.

const HOVER_ATTRIBUTE = "data-browser-bridge-hover";
// Strings and escapes are matched first, so that `[title=":hover"]` and `.md\:hover` stay as they are.
const HOVER_TOKENS = /"(?:\\.|[^"\\])*"|\\.|:hover(?![\w-])/g;

/** @type {Map<CSSStyleRule, string>} each widened rule's own selector */
const widenedHoverRules = new Map();
/** @type {WeakMap<CSSStyleSheet, number>} how many rules a sheet had when it was last read */
let widenedSheetSizes = new WeakMap();
/** @type {Element[]} */
let hoverMarked = [];

/** @param {Element[]} path the element under the pointer and its ancestors */
function setCssHover(path) {
  for (const root of new Set(path.map((element) => element.getRootNode()))) {
    if (!(root instanceof Document || root instanceof ShadowRoot)) continue;
    for (const sheet of [...root.styleSheets, ...adoptedSheetsOf(root)]) widenSheet(sheet);
  }
  if (!widenedHoverRules.size) return;
  // An editor would take the attribute for part of its document.
  const marked = path.filter((element) => !element.parentElement?.isContentEditable);
  for (const element of hoverMarked) if (!marked.includes(element)) element.removeAttribute(HOVER_ATTRIBUTE);
  for (const element of marked) element.toggleAttribute(HOVER_ATTRIBUTE, true);
  hoverMarked = marked;
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {CSSStyleSheet[]}
 */
function adoptedSheetsOf(root) {
  // Where the isolated world sees the page through wrappers, this list can be read only on the page's own object.
  const unwrapped = /** @type {{wrappedJSObject?: Document}} */ (root).wrappedJSObject ?? root;
  return Array.from(unwrapped.adoptedStyleSheets);
}

/** @param {CSSStyleSheet} sheet */
function widenSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return; // Still loading, or from an origin that keeps its rules to itself.
  }
  if (widenedSheetSizes.get(sheet) === rules.length) return;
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
    if (!widenedHoverRules.size) onRelease(restoreCssHover);
    widenedHoverRules.set(rule, selector);
    rule.selectorText = selector.replace(HOVER_TOKENS, (token) =>
      token === ":hover" ? `:is(:hover, [${HOVER_ATTRIBUTE}])` : token,
    );
  }
}

function restoreCssHover() {
  for (const element of hoverMarked) element.removeAttribute(HOVER_ATTRIBUTE);
  for (const [rule, selector] of widenedHoverRules) rule.selectorText = selector;
  hoverMarked = [];
  widenedHoverRules.clear();
  widenedSheetSizes = new WeakMap();
}
