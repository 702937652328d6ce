// CSS and XPath steps, by Playwright's rules: a selector stays within its scope, and its combinators cross shadow
// roots.

import { cachedPerRead } from "../core/read-cache.js";
import { hostedRoot } from "../dom/flat-tree.js";
import { isOurs } from "../dom/own-nodes.js";
import { queryScope } from "../dom/query.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";

/** @import { SearchScope } from "../dom/query.js" */

/** @typedef {[combinator: string, compound: string]} SelectorLink */

/** Matches in the scope's own tree first, then those in its shadow roots. @param {SearchScope} scope
 * @param {string} selector @param {Element[]} found */
export function piercingQuery(scope, selector, found = []) {
  for (const element of queryScope(scope, selector)) if (!isOurs(element)) found.push(element);
  for (const root of shadowRootsIn(scope)) piercingQuery(root, selector, found);
  return found;
}

const shadowRootsIn = cachedPerRead((/** @type {SearchScope} */ scope) => {
  const roots = [];
  for (const host of [...(isElementNode(scope) ? [scope] : []), ...queryScope(scope, "*")]) {
    const root = hostedRoot(host);
    if (root && !isOurs(host)) roots.push(root);
  }
  return roots;
});

/** @param {Node} node @returns {Node | null} */
function parentOrHost(node) {
  const parent = safeDom.parent(node);
  return parent instanceof ShadowRoot ? parent.host : parent;
}

/** @param {Node} node @returns {Node | null} */
function previousElement(node) {
  return Reflect.get(Element.prototype, "previousElementSibling", node);
}

/** Whether `element` ends a run of `chain[0..index]` that starts at the scope.
 * @param {Node} element @param {SelectorLink[]} chain @param {number} index @param {SearchScope} scope
 * @returns {boolean} */
function endsChain(element, chain, index, scope) {
  const link = chain[index];
  if (!link) return element === scope;
  const [combinator, compound] = link;
  if (element === scope || !isElementNode(element) || !safeDom.matches(element, compound)) return false;
  const back = combinator === " " || combinator === ">" ? parentOrHost : previousElement;
  for (let other = back(element); other; other = back(other)) {
    if (endsChain(other, chain, index - 1, scope)) return true;
    if (other === scope || combinator === ">" || combinator === "+") break;
  }
  return false;
}

/** @param {SearchScope} scope @param {SelectorLink[]} chain */
export function queryChain(scope, chain) {
  const [first, last] = [chain[0], chain.at(-1)];
  if (!first || !last) return [isElementNode(scope) ? scope : document.documentElement];
  for (const [, compound] of chain) safeDom.matches(document.documentElement, compound); // Throws if it is not CSS.
  const searched = (/[+~]/.test(first[0]) && safeDom.parent(scope)) || scope;
  const candidates = piercingQuery(/** @type {SearchScope} */ (searched), last[1]);
  if (chain.length === 1 && first[0] === " ") return candidates;
  return candidates.filter((element) => endsChain(element, chain, chain.length - 1, scope));
}

/** @param {SearchScope} scope @param {string} expression */
export function queryXPath(scope, expression) {
  const relative = scope !== document && expression.startsWith("/") ? `.${expression}` : expression;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return /** @type {Node[]} */ (nodes).filter(isElementNode).filter((element) => !isOurs(element));
}
