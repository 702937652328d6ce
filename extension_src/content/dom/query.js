// Queries that go into shadow roots.

import { hostedRoot } from "./flat-tree.js";
import { isOurs } from "./own-nodes.js";
import { isElementNode, safeDom } from "./safe-dom.js";

/** @typedef {Document | ShadowRoot | Element} SearchScope */

/** @param {SearchScope} scope @param {string} selector @returns {Iterable<Element>} */
export function queryScope(scope, selector) {
  return isElementNode(scope) ? safeDom.all(scope, selector) : scope.querySelectorAll(selector);
}

/** Every element under `scope`, with each shadow root's content straight after its host.
 * @param {SearchScope} scope @param {(root: ShadowRoot) => void} [onRoot] @param {Element[]} found */
export function elementsUnder(scope, onRoot, found = []) {
  const enter = (/** @type {Element} */ host) => {
    const root = hostedRoot(host);
    if (!root || isOurs(host)) return;
    onRoot?.(root);
    elementsUnder(root, onRoot, found);
  };
  if (isElementNode(scope)) enter(scope);
  const elements = /** @type {NodeListOf<Element>} */ (queryScope(scope, "*"));
  for (let index = 0, count = elements.length; index < count; index++) {
    const element = /** @type {Element} */ (elements[index]);
    found.push(element);
    enter(element);
  }
  return found;
}

/** @param {SearchScope} scope @param {string} selector plain CSS */
export function queryDeep(scope, selector) {
  const matches = new Set(queryScope(scope, selector));
  const inLight = matches.size;
  const all = elementsUnder(scope, (root) => {
    for (const element of root.querySelectorAll(selector)) matches.add(element);
  });
  return (matches.size === inLight ? [...matches] : all.filter((e) => matches.has(e))).filter((e) => !isOurs(e));
}
