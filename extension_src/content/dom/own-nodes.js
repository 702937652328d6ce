// The nodes that this script adds to a page, which everything that reads the page leaves out.

/** @type {WeakSet<Node>} */
const ourNodes = new WeakSet();

/** @param {Node} node */
export function markOurs(node) {
  ourNodes.add(node);
}

/** @param {Node} node */
export function isOurs(node) {
  return ourNodes.has(node);
}
