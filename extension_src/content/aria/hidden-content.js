// What a person sees of an element that the page has marked `aria-hidden` or `inert`.

import { holdsControls, isBehindPopup } from "../dom/behind-popup.js";
import { hostedRoot } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { isSeen } from "../dom/seen.js";
import { drawsSecret, isDecoration } from "./decoration.js";
import { LONGEST_VALUE } from "./states.js";

/**
 * @typedef {"none" | "decoration" | "content" | "page"} HiddenContent "decoration" has no text worth showing, though
 *   it may be something to click. "page" is an ordinary part of the page, behind a popup.
 */

/** @param {Element} element @param {string} tag @returns {HiddenContent} */
export function hiddenContentOf(element, tag) {
  const text = safeDom.text(hostedRoot(element, tag) ?? element).trim() || safeDom.text(element).trim();
  const isInert = safeDom.attribute(element, "inert") !== null;
  // Most are icons, and are settled without measuring anything.
  if (!text && !isInert && !holdsControls(element)) return "decoration";
  const isDecorative = text !== "" && !holdsControls(element) && isDecoration(element, text);
  if (!isDecorative && isBehindPopup(element)) return "page";
  if (isInert || (text.length <= LONGEST_VALUE && drawsSecret(text, element))) return "none";
  if (isDecorative) return "decoration";
  return isSeen(element) ? "content" : "none";
}

/** Inside `aria-hidden` content, whether this part is kept out of sight. @param {Element} element @param {CSSStyleDeclaration} style */
export function isUnseenPart(element, style) {
  if (style.opacity === "0") return true;
  return (style.position === "absolute" || style.position === "fixed") && !isSeen(element);
}
