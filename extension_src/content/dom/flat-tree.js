// The flat tree: the page as it is rendered, with shadow roots and slots resolved.

import { platform } from "../../platform/content.js";
import { cachedPerRead } from "../core/read-cache.js";
import { areaAtPoint } from "./image-map.js";
import { childNodesOf, isElementNode, safeDom } from "./safe-dom.js";

// Asking the browser for a closed root is slow, and only these and custom elements can have one.
const SHADOW_HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

const shadowRootOf = cachedPerRead((/** @type {Element} */ element) => platform.shadowRootOf(element) ?? null);

/** @param {Element} element @returns {ShadowRoot | null} */
export function hostedRoot(element, tag = safeDom.tag(element)) {
  return SHADOW_HOST_TAGS.has(tag) || tag.includes("-") ? shadowRootOf(element) : null;
}

/** @param {Node} node @returns {Node[]} elements and text, in rendered order */
export function flatChildren(node, tag = isElementNode(node) ? safeDom.tag(node) : "") {
  if (tag === "slot" && node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return [...assigned];
  }
  return childNodesOf(hostedRoot(/** @type {Element} */ (node), tag) ?? node);
}

/** @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const parent = safeDom.parent(node);
  if (!parent) return null;
  if (!isElementNode(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = hostedRoot(parent);
  if (!root) return parent;
  // `assignedSlot` is null where the root is closed.
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element or its nearest flat ancestor that passes.
 * @param {Element | null} element @param {(element: Element) => unknown} test */
export function flatClosest(element, test) {
  let current = element;
  while (current && !test(current)) current = flatParent(current);
  return current;
}

/** @param {Node} ancestor @param {Node} node */
export function flatContains(ancestor, node) {
  if (ancestor === node) return true;
  // Every watched field is asked at every edit, and going up looks for a shadow root at each step.
  if (ancestor instanceof HTMLInputElement) return false;
  return flatClosest(flatParent(node), (element) => element === ancestor) !== null;
}

/**
 * The element and its ancestors as they are rendered, innermost first.
 * @param {Element | null | undefined} element
 * @returns {Element[]}
 */
export function flatPath(element) {
  const path = [];
  for (let /** @type {Node | null | undefined} */ node = element; node; node = flatParent(node)) {
    if (node instanceof Element) path.push(node);
  }
  return path;
}

/**
 * What the pointer would hit, inside shadow roots too.
 * @param {number} x @param {number} y @returns {Element | null}
 */
export function deepElementFromPoint(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = platform.shadowRootOf(element);
    if (!root) break;
    let inner = root.elementFromPoint(x, y);
    // Slotted text is hit as its host, though events pass through whatever holds the slot.
    if (inner === element) inner = root.elementsFromPoint(x, y).find((one) => one.getRootNode() === root) ?? null;
    if (inner?.getRootNode() !== root) break;
    element = inner;
  }
  // Firefox gives the image, though it sends a real click to the area.
  return (element instanceof HTMLImageElement && element.useMap && areaAtPoint(element, { x, y })) || element;
}
