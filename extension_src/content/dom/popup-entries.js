// A list of suggestions may have no roles and no pointer cursor, only one listener for all its entries.

import { hasSimilarSibling } from "./rows.js";
import { safeDom } from "./safe-dom.js";

const MOST_WRAPPERS = 3;

/** @type {WeakSet<Element>} */
const entries = new WeakSet();

/**
 * Remembers the entries of a box that floats and holds nothing but like ones, one below another.
 * @param {Element} box One that is clickable or scrolls. @param {CSSStyleDeclaration} style @returns {boolean} Whether it is such a box.
 */
export function findPopupEntries(box, style) {
  // The rows of a virtual list float too.
  if (
    style.position !== "absolute" ||
    (safeDom.attribute(box, "class") && hasSimilarSibling(box) && !box.matches("body > *"))
  )
    return false;
  let list = box;
  for (let depth = 0; depth < MOST_WRAPPERS && list.childElementCount === 1; depth++) list = list.children[0];
  const rows = [...list.children];
  if (rows.length < 2 || !rows.every((row) => safeDom.attribute(row, "class") && hasSimilarSibling(row))) return false;
  if (
    safeDom.rect(rows[1]).top < safeDom.rect(rows[0]).bottom - 1 ||
    safeDom.all(list, "a, button, input, [role]").length
  )
    return false;
  for (const row of rows) entries.add(row);
  return true;
}

/** @param {Element} element */
export function isPopupEntry(element) {
  return entries.has(element);
}
