// Words for a cell that shows only a picture, such as a tick or a bar. Without them it would read as an empty cell.

import { clipText, collapseSpace } from "../core/text.js";
import { safeDom } from "../dom/safe-dom.js";

const LABELS = ["alt", "aria-label", "title"];
const HAS_OWN_LINE = "a[href], button, input, select, textarea, iframe, [aria-checked]";
const MOST_PARTS = 8;
const LONGEST_WORDS = 40;
const SMALLEST_PICTURE_PX = 4;

/** @param {Element} part */
function isDrawn(part) {
  const { width, height } = safeDom.rect(part);
  const isShown = part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return isShown && Math.max(width, height) >= SMALLEST_PICTURE_PX && width > 0;
}

/** @param {Element} part */
function isIcon(part) {
  const { backgroundImage, maskImage } = getComputedStyle(part);
  const glyph = getComputedStyle(part, "::before").content;
  return safeDom.tag(part) === "svg" || `${backgroundImage}${maskImage}`.includes("url(") || /^"\p{Co}"/u.test(glyph);
}

/** @param {Element} cell @returns {string} "" unless it has a picture and no text */
export function pictureIn(cell) {
  if (!cell.firstElementChild || safeDom.text(cell).trim() || safeDom.all(cell, HAS_OWN_LINE).length) return "";
  const parts = [...safeDom.all(cell, "*")].slice(0, MOST_PARTS).filter(isDrawn);
  const label = parts.flatMap((part) => LABELS.map((name) => safeDom.attribute(part, name)?.trim())).find(Boolean);
  const icon = label ? undefined : parts.find(isIcon);
  // Its class is all that the page calls it.
  const words = label || (icon && `icon ${safeDom.attribute(icon, "class") ?? ""}`);
  return words ? `(${clipText(collapseSpace(words).trim(), LONGEST_WORDS)})` : "";
}
