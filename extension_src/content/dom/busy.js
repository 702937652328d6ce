// Busy indicators: what a page shows while it works.

import { isOurs } from "./own-nodes.js";
import { isElementNode, safeDom } from "./safe-dom.js";
import { isVisible } from "./visibility.js";

const BUSY_SELECTOR = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
// Anything larger that turns is decoration.
const LARGEST_SPINNER = 120;
const WATCHED_NODES = 200;

/** Idle indicators are often left in the page, transparent. @param {Element} element */
function isSeen(element) {
  const isOpaque = Element.prototype.checkVisibility.call(element, { opacityProperty: true });
  return isOpaque && isVisible(element) && !isOurs(element);
}

/** Whether it turns something small round and round. @param {Animation} animation */
function isSpinner({ effect, playState }) {
  const keyframeEffect = /** @type {KeyframeEffect | null} */ (effect);
  const target = keyframeEffect?.target;
  if (!target || playState !== "running" || keyframeEffect.getTiming().iterations !== Infinity) return false;
  const turns = keyframeEffect.getKeyframes().some((frame) => "rotate" in frame || /rotate/.test(`${frame.transform}`));
  if (!turns || !isSeen(target)) return false;
  return Boolean(keyframeEffect.pseudoElement) || safeDom.rect(target).width <= LARGEST_SPINNER;
}

export function showsBusyIndicator() {
  return [...document.querySelectorAll(BUSY_SELECTOR)].some(isSeen) || document.getAnimations().some(isSpinner);
}

/**
 * Looks only where the page changes, as searching a large one would slow every action down.
 * @param {Animation[]} animations The page's animations so far. @param {AbortSignal} signal Ends the watch.
 * @returns {() => boolean} Whether one that has appeared since still shows.
 */
export function watchBusyIndicators(animations, signal) {
  /** @type {Set<Element>} */
  const touched = new Set();
  const earlier = new Set(animations);
  const observer = new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.type === "attributes" ? [record.target] : record.addedNodes) {
        if (touched.size >= WATCHED_NODES) return;
        if (isElementNode(node)) touched.add(node);
      }
    }
  });
  const attributeFilter = ["aria-busy", "class", "hidden", "open", "style"];
  observer.observe(document, { subtree: true, childList: true, attributeFilter });
  signal.addEventListener("abort", () => observer.disconnect());
  const holdsIndicator = (/** @type {Element} */ element) =>
    (safeDom.matches(element, BUSY_SELECTOR) && isSeen(element)) ||
    (element !== document.body && [...safeDom.all(element, BUSY_SELECTOR)].some(isSeen));
  return () =>
    touched.size > 0 &&
    ([...touched].some(holdsIndicator) || document.getAnimations().some((one) => !earlier.has(one) && isSpinner(one)));
}
