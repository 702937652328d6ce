// The text of an element, as locators see it.

import { cachedPerRead } from "../core/read-cache.js";
import { hostedRoot } from "../dom/flat-tree.js";
import { LABELABLE_TAGS, labelsOf, referencedBy } from "../dom/labels.js";
import { isOurs } from "../dom/own-nodes.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isXmlDocument, showsXmlSource, UNRENDERED_TAGS } from "../dom/visibility.js";

/** @import { SearchScope } from "../dom/query.js" */

/** @param {Node} node */
function holdsNoText(node) {
  return isElementNode(node) && (/^(script|style|noscript|head)$/.test(safeDom.tag(node)) || isOurs(node));
}

/** Text content with that of shadow roots, and a button's value. @type {(node: Node) => string} */
export const locatorText = cachedPerRead((/** @type {Node} */ node) => {
  if (isTextNode(node)) return node.data;
  if (holdsNoText(node)) return "";
  if (node instanceof HTMLInputElement) return ["submit", "button", "reset"].includes(node.type) ? node.value : "";
  return textHolders(node).map(locatorText).join("");
});

/** @param {Node} node */
function textHolders(node) {
  const root = isElementNode(node) && hostedRoot(node);
  return root ? [...childNodesOf(node), root] : childNodesOf(node);
}

/**
 * Whether the element is the smallest that has the text.
 * @param {Element} element @param {(text: string) => boolean} test
 */
export function isSmallestWithText(element, test) {
  if (!test(locatorText(element)) || safeDom.closest(element, "head") || holdsNoText(element)) return false;
  const holders = textHolders(element).filter((node) => isElementNode(node) || node instanceof ShadowRoot);
  return !holders.some((holder) => !holdsNoText(holder) && test(locatorText(holder)));
}

/**
 * Whether a run of text directly in the element passes.
 * @param {Element} element @param {(text: string) => boolean} test
 */
export function hasOwnText(element, test) {
  if (element instanceof HTMLInputElement) return test(locatorText(element));
  const pieces = childNodesOf(element).map((node) => (isTextNode(node) ? node.data : isElementNode(node) ? "\0" : ""));
  return !holdsNoText(element) && !safeDom.closest(element, "head") && pieces.join("").split("\0").some(test);
}

/** @param {Element} element */
export function labelTexts(element) {
  const referenced = referencedBy(element, "aria-labelledby");
  if (referenced.length) return referenced.map(locatorText);
  const stated = safeDom.attribute(element, "aria-label");
  if (stated?.trim()) return [stated];
  return LABELABLE_TAGS.has(safeDom.tag(element)) ? labelsOf(element).map(locatorText) : [];
}

/**
 * The innermost elements whose text passes the test.
 * @param {SearchScope} scope @param {(text: string) => boolean} test
 */
export function holdersOfText(scope, test) {
  const holds = (/** @type {Node} */ node) => test(safeDom.text(node));
  const inner = (/** @type {Node} */ node) => childNodesOf(node).filter(isElementNode).filter(holds);
  const holders = [];
  const stack = inner(scope);
  if (isXmlDocument && stack[0] && showsXmlSource(stack[0])) return stack;
  for (let element = stack.pop(); element; element = stack.pop()) {
    const tag = safeDom.tag(element);
    if (UNRENDERED_TAGS.has(tag) || tag === "textarea") continue;
    const deeper = inner(element);
    const ownText = () => childNodesOf(element).some((node) => isTextNode(node) && holds(node));
    if (!deeper.length || ownText()) holders.push(element);
    for (const child of deeper) stack.push(child);
  }
  if (scope instanceof ShadowRoot && childNodesOf(scope).some((node) => isTextNode(node) && holds(node))) {
    holders.push(scope.host);
  }
  return holders;
}
