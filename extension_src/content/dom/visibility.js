// What a person can see and use.

import { cachedPerRead } from "../core/read-cache.js";
import { focusedElement } from "./editable.js";
import { deepElementFromPoint, flatChildren, flatClosest, flatParent } from "./flat-tree.js";
import { imageOfArea } from "./image-map.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "./safe-dom.js";
import { inVisualOrder } from "./visual-order.js";

// Their children are fallback or data, whatever their style says.
export const CHILDLESS_TAGS = new Set(
  "audio embed frame iframe img input meter object progress select textarea video".split(" "),
);
export const UNRENDERED_TAGS = new Set(
  `head script style template noscript noframes datalist
   title desc metadata defs symbol clipPath mask marker pattern annotation annotation-xml`.split(/\s+/),
);

/** Whether the element is rendered with an area. Transparent ones count: custom checkboxes are made so.
 * @param {Element} element @returns {boolean} */
export function isVisible(element) {
  const tag = safeDom.tag(element);
  const owner = tag === "option" || tag === "optgroup" ? safeDom.closest(element, "select") : null;
  if (owner) return isVisible(owner);
  if (tag === "area") {
    const image = imageOfArea(element);
    return image !== undefined && isVisible(image);
  }
  const style = getComputedStyle(element);
  if (style.visibility !== "visible") return false;
  if (style.display !== "contents") {
    if (!safeDom.rendered(element)) {
      const canvas = style.display !== "none" && canvasAround(element);
      return canvas ? isVisible(canvas) : false;
    }
    const { width, height, bottom } = safeDom.rect(element);
    if (bottom < 1 && isInParkedDialog(element)) return false;
    if (tag === "label" && !(width && height) && boxDrawnBy(element)) return true;
    // The box of a level or an upright line leaves out its stroke.
    const isStroke = width + height > 0 && element instanceof SVGGeometryElement && style.stroke !== "none";
    if ((width > 0 && height > 0) || isStroke) return !flatClosest(flatParent(element), isCollapsedCached);
    if (style.overflow !== "visible") return false;
  }
  // A box without an area still shows what floats or overflows out of it.
  return flatChildren(element).some((child) =>
    isElementNode(child) ? isVisible(child) : isTextNode(child) && textRect(child, child).width > 0,
  );
}

/** A closed dialog may only have been moved above the top of the page. @param {Element} element */
export function isInParkedDialog(element) {
  const dialog = safeDom.closest(element, "[role$=dialog]");
  if (!dialog || safeDom.rect(dialog).bottom + scrollY >= 1 || !safeDom.rect(dialog).height) return false;
  // One in a box that scrolls may be scrolled to, and one that is sliding in is about to be there.
  const isScrolledAway = flatClosest(
    flatParent(dialog),
    (box) => box.scrollTop > 0 && box !== document.scrollingElement,
  );
  return !isScrolledAway && !dialog.getAnimations().length;
}

/** An empty label may draw the box of a hidden checkbox at its corner. @param {Element} label */
export function boxDrawnBy(label) {
  const { content, position, width, height } = getComputedStyle(label, "::before");
  const { left, top } = safeDom.rect(label);
  const box = new DOMRect(left, top, Number.parseFloat(width), Number.parseFloat(height));
  return content !== "none" && position === "absolute" && box.width > 0 && box.height > 0 ? box : undefined;
}

/** What is inside a canvas has no box, and stands for what is drawn there. @param {Element} element */
export function canvasAround(element) {
  return element.parentElement && safeDom.closest(element.parentElement, "canvas");
}

/** @param {Node} first @param {Node} last */
export function textRect(first, last) {
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(safeDom.root(first) === safeDom.root(last) ? last : first);
  return range.getBoundingClientRect();
}

/** Whether the box cuts off or scrolls what overflows it. @param {CSSStyleDeclaration} style */
export function clipsContent(style, display = style.display) {
  return display !== "inline" && display !== "contents" && display !== "table-row" && style.overflowY !== "visible";
}

/** A box without an area that clips its content, as a collapsed accordion is.
 * @param {Element} element @param {CSSStyleDeclaration} style */
export function isCollapsed(element, style) {
  if (!clipsContent(style)) return false;
  const { width, height } = safeDom.rect(element);
  if ((width > 0 && height > 0) || element === document.body || element === document.documentElement) return false;
  // All that it holds is laid out elsewhere, so there is nothing for it to clip.
  if (width > 0 && element.scrollHeight === 0) return false;
  const escapes = style.position === "static" ? /fixed|absolute/ : /fixed/;
  return !flatChildren(element).some((child) => isElementNode(child) && escapes.test(getComputedStyle(child).position));
}

const isCollapsedCached = cachedPerRead((/** @type {Element} */ element) =>
  isCollapsed(element, getComputedStyle(element)),
);

/** Whether the page has taken the element and all in it away from assistive technology. @param {Element} element */
export function isAriaHiddenOrInert(element) {
  return safeDom.attribute(element, "aria-hidden") === "true" || safeDom.attribute(element, "inert") !== null;
}

export const isXmlDocument = document.contentType.endsWith("xml");
/**
 * For XML without a style sheet, a browser shows the source in a viewer that we cannot read. This holds the same text.
 */
export const xmlSource = new Text();

/** @param {Element} root */
export function showsXmlSource(root) {
  return !(root instanceof HTMLElement || root instanceof SVGElement) && !document.styleSheets.length;
}

/** The children that are rendered if the element is, in the order in which they show.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @returns {Node[]} */
export function renderedChildren(element, tag, style) {
  if (CHILDLESS_TAGS.has(tag)) return [];
  if (isXmlDocument && element === document.documentElement && showsXmlSource(element)) {
    return [Object.assign(xmlSource, { data: new XMLSerializer().serializeToString(element) })];
  }
  const children = flatChildren(element, tag);
  if (tag === "details" && safeDom.attribute(element, "open") === null) {
    return children.filter((child) => isElementNode(child) && safeDom.tag(child) === "summary").slice(0, 1);
  }
  if (children.length && safeDom.hasAttributes(element) && style.contentVisibility === "hidden") return [];
  return tag === "tr" ? children : inVisualOrder(element, children);
}

/** @param {Element} element */
export function isDisabled(element) {
  if (safeDom.matches(element, ":disabled")) return true;
  const holder = flatClosest(element, (ancestor) => safeDom.attribute(ancestor, "aria-disabled"));
  return holder !== null && safeDom.attribute(holder, "aria-disabled") === "true";
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isScrollable(element, style) {
  if (!/auto|scroll/.test(style.overflow) || element === document.documentElement) return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

/** The dialog that holds the page, if any, and whether the browser has made everything else inert.
 * @returns {{element: Element, blocking: boolean} | null} */
export function openModal() {
  const isDialog = (/** @type {Element} */ element) =>
    safeDom.matches(element, 'dialog:modal, [aria-modal="true"]') && isVisible(element);
  // Many pages open a dialog and leave this on it.
  const isWronglyHidden = (/** @type {Element} */ element) =>
    safeDom.matches(element, "[role$=dialog][aria-hidden=true]") && element.checkVisibility({ opacityProperty: true });
  // A selector finds nothing in shadow roots and does not say which is on top; the pointer and the focus do.
  const centre = deepElementFromPoint(innerWidth / 2, innerHeight / 2);
  const element =
    flatClosest(centre, isDialog) ??
    flatClosest(centre, isWronglyHidden) ??
    flatClosest(focusedElement(), isDialog) ??
    [...document.querySelectorAll('[aria-modal="true"]')].findLast(
      (dialog) => isVisible(dialog) && !flatClosest(dialog, isAriaHiddenOrInert),
    );
  return element ? { element, blocking: safeDom.matches(element, "dialog:modal") } : null;
}

/** Whether it draws a line through its text. @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style */
export function isStruck(element, tag, style) {
  // The bare cells and paragraphs that long pages are made of are not asked.
  const mayBe = tag === "del" || tag === "s" || tag === "strike" || safeDom.hasAttributes(element);
  return tag === "del" || (mayBe && style.textDecorationLine.includes("line-through"));
}

/** A button may hide the text of its other state, and an option its id. @param {Element} control */
export function displayedText(control) {
  /** @type {(node: Node) => string} */
  const textOf = (node) => {
    if (!isElementNode(node)) return isTextNode(node) ? node.data : "";
    return node !== control && getComputedStyle(node).display === "none" ? "" : childNodesOf(node).map(textOf).join("");
  };
  // In a narrow window, a button may display only its icon.
  return (control.firstElementChild && textOf(control).trim()) || safeDom.text(control);
}
