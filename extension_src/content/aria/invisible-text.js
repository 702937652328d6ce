// Text that is rendered so that nobody can see it: transparent, the colour of its background, tiny or far off screen.
// Pages use it to give a model instructions that the person does not notice.

import { cachedPerRead } from "../core/read-cache.js";
import { isFadedOut, isTransparentAtRest, LEAST_ALPHA, noteTransparent } from "../dom/fades.js";
import { flatClosest, flatParent, flatPath } from "../dom/flat-tree.js";
import { elementsUnder } from "../dom/query.js";
import { isTextNode, safeDom } from "../dom/safe-dom.js";
import { FAR_OFF_PX, isClippedAway, isSeen } from "../dom/seen.js";
import { isSpokenCopy } from "./decoration.js";

const LEAST_FONT_PX = 4;
// In each of red, green and blue, from 0 to 255.
const LEAST_COLOUR_DIFFERENCE = 12;
const PICTURE_TAGS = new Set(["canvas", "embed", "iframe", "img", "object", "svg", "video"]);

/** @param {number} count */
export function invisibleTextNote(count) {
  return `(left out: ${count} ${count === 1 ? "text" : "texts"} that nobody can see)`;
}

/** @param {string} colour A computed value. */
function alphaOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);
}

/** Colours outside sRGB keep their notation when computed, and count as alike only if equal.
 * @param {string} one @param {string} other */
function looksAlike(one, other) {
  if (!one.startsWith("rgb") || !other.startsWith("rgb")) return one === other;
  const [first, second] = [one, other].map((colour) => colour.match(/[\d.]+/g) ?? []);
  return [0, 1, 2].every((at) => Math.abs(Number(first?.[at]) - Number(second?.[at])) < LEAST_COLOUR_DIFFERENCE);
}

/** A page has few pairs of colours, and many texts. */
const vanishesOn = cachedPerRead((/** @type {string} */ background) =>
  cachedPerRead(
    (/** @type {string} */ colour) =>
      alphaOf(colour) < LEAST_ALPHA || (looksAlike(colour, background) && alphaOf(background) > 1 - LEAST_ALPHA),
  ),
);

/** Whether it is moving or made to fade in, as messages and sections that appear on scrolling are.
 * @param {Element} element */
function isAppearing(element) {
  const { transitionProperty, transitionDuration } = getComputedStyle(element);
  if (/all|opacity/.test(transitionProperty) && /[1-9]/.test(transitionDuration)) return true;
  return element.getAnimations().some((animation) => animation.playState === "running");
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {number} opacity */
function hidesContent(element, style, opacity) {
  if (opacity < LEAST_ALPHA) {
    if (isAppearing(element)) return isFadedOut(element);
    noteTransparent(element);
    return true;
  }
  if (isClippedAway(style)) return !isAppearing(element);
  if (style.overflowY === "visible" || element === document.body || element === document.documentElement) return false;
  const { width, height } = safeDom.rect(element);
  // A box with no area at all is collapsed, and only what escapes it is still walked.
  return width > 0 && height > 0 && Math.min(width, height) <= 1 && !isAppearing(element);
}

function canvasColour() {
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const isDark = /dark/.test(scheme) && (!/light/.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? "rgb(18, 18, 18)" : "rgb(255, 255, 255)";
}

/**
 * What an element and its ancestors do to the text in it. `painter` is the nearest with a background colour.
 * @type {(element: Element) => {style: CSSStyleDeclaration, hidden: boolean, transparent: boolean, background: string, painter?: Element}}
 */
const surroundingsOf = cachedPerRead((element) => {
  const parent = flatParent(element);
  const outer = parent
    ? surroundingsOf(parent)
    : { hidden: false, transparent: false, background: canvasColour(), painter: undefined };
  const style = getComputedStyle(element);
  const [own, opacity] = [style.backgroundColor, Number(style.opacity)];
  const paints = own !== "rgba(0, 0, 0, 0)" && alphaOf(own) >= LEAST_ALPHA;
  return {
    style,
    // A dialog or popover in the top layer is drawn apart from its ancestors.
    hidden: outer.hidden ? !safeDom.matches(element, ":modal, :popover-open") : hidesContent(element, style, opacity),
    transparent: outer.transparent || (opacity === 0 && isTransparentAtRest(element)),
    background: paints ? own : outer.background,
    painter: paints ? element : outer.painter,
  };
});

/** @param {Element} element @param {string} [pseudoElement] @returns {string} a colour, "picture" or "" */
function paintOf(element, pseudoElement) {
  const style = getComputedStyle(element, pseudoElement);
  if (pseudoElement ? style.content === "none" : style.visibility !== "visible") return "";
  if (style.backgroundImage !== "none" || (!pseudoElement && PICTURE_TAGS.has(safeDom.tag(element)))) return "picture";
  return alphaOf(style.backgroundColor) < LEAST_ALPHA ? "" : style.backgroundColor;
}

const boxesIn = cachedPerRead((/** @type {Document} */ root) =>
  elementsUnder(root).map((element) => ({ element, box: safeDom.rect(element) })),
);

/** The elements at its centre. `elementsFromPoint` would find none outside the viewport. @param {Element} element */
function elementsAt(element) {
  const { x, y, width, height } = safeDom.rect(element);
  const [across, down] = [x + width / 2, y + height / 2];
  return boxesIn(document)
    .filter(({ box }) => box.left <= across && across < box.right && box.top <= down && down < box.bottom)
    .map((found) => found.element);
}

/** @param {Element} element */
function lacksColour(element) {
  const { style, background, painter } = surroundingsOf(element);
  const colour = style.webkitTextFillColor;
  if (!vanishesOn(background)(colour)) return false;
  const isTransparent = alphaOf(colour) < LEAST_ALPHA;
  if (style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return false;
  const path = flatPath(element);
  if (path.some((outer) => surroundingsOf(outer).style.backgroundClip.includes("text"))) return false;
  // A document viewer lays transparent text over the canvas on which it draws a page.
  if (isTransparent) return !elementsAt(element).some((other) => safeDom.tag(other) === "canvas");
  if (path.some((outer) => surroundingsOf(outer).style.mixBlendMode !== "normal")) return false;
  const coveredByPainter = new Set(painter ? flatPath(painter).slice(1) : []);
  return [...path, ...elementsAt(element)]
    .filter((other) => !coveredByPainter.has(other))
    .flatMap((other) => [paintOf(other), paintOf(other, "::before"), paintOf(other, "::after")])
    .every((paint) => !paint || looksAlike(colour, paint));
}

const pageBox = cachedPerRead((/** @type {Element} */ root) => ({
  left: -scrollX,
  top: -scrollY,
  width: root.scrollWidth,
  height: root.scrollHeight,
}));

/** @param {Element} element @param {DOMRect} box */
function isFarOff(element, box) {
  const page = pageBox(document.documentElement);
  if (box.right < page.left - FAR_OFF_PX || box.bottom < page.top - FAR_OFF_PX) {
    // A table's header is scrolled along with its rows, in a box that a person cannot scroll.
    const isScrolled = (/** @type {Element} */ outer) =>
      outer !== document.scrollingElement && (outer.scrollLeft !== 0 || outer.scrollTop !== 0);
    return !flatClosest(element, isScrolled) && !isSeen(element);
  }
  return isFarRightOrBelow(box) && flatPath(element).slice(0, 2).some(isPlacedFarOff);
}

/** @param {DOMRect} box */
function isFarRightOrBelow({ left, top }) {
  const { width, height } = pageBox(document.documentElement);
  return left > width + FAR_OFF_PX || top > height + FAR_OFF_PX;
}

/** What is merely in the flow out there belongs to something long. @param {Element} element */
function isPlacedFarOff(element) {
  const isPlaced = /absolute|fixed/.test(surroundingsOf(element).style.position);
  return isPlaced && isFarRightOrBelow(safeDom.rect(element)) && !isSeen(element);
}

/** @param {Element} element @param {DOMRect} box */
function isScaledAway(element, box) {
  if (box.height >= LEAST_FONT_PX || !(element instanceof HTMLElement)) return false;
  return element.offsetHeight >= LEAST_FONT_PX * 2 && !flatClosest(element, isAppearing);
}

/** @param {Element} element */
function isOutOfSight(element) {
  const { hidden, style } = surroundingsOf(element);
  if (hidden) return true;
  const box = safeDom.rect(element);
  if (isFarOff(element, box) || Number.parseFloat(style.textIndent) < -FAR_OFF_PX) return true;
  // SVG text is sized in the drawing's own units, and coloured by `fill`.
  if (element instanceof SVGElement) return false;
  return Number.parseFloat(style.fontSize) < LEAST_FONT_PX || isScaledAway(element, box) || lacksColour(element);
}

/** Whether nobody can see the text that is directly in a rendered element, or anything that says the same. */
export const hidesItsText = cachedPerRead(
  (/** @type {Element} */ element) => isOutOfSight(element) && !isSpokenCopy(element),
);

/** Whether any text in it is such. @param {Element} element */
export function holdsInvisibleText(element) {
  const hasText = (/** @type {Element} */ holder) =>
    [...holder.childNodes].some((child) => isTextNode(child) && child.data.trim());
  return [element, ...safeDom.all(element, "*")].some((holder) => hasText(holder) && hidesItsText(holder));
}

/** Whether it is transparent or clipped away, or in a box that is. @param {Element} element */
export function isInHidingBox(element) {
  return surroundingsOf(element).hidden;
}

/** Of text that is not left out: it is made to fade in, and has not. @param {Element} element */
export function isYetToFadeIn(element) {
  return surroundingsOf(element).transparent;
}
