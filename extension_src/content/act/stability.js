// Whether a target is stable. Most have no animation or inline position, and those cost no wait.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { tellPage } from "../core/hooks.js";
import { nextTask, sleep } from "../core/waiting.js";
import { flatContains, flatParent } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";

const SAMPLE_MS = 34;
const MOVING_PROPERTY =
  /transform|translate|scale|rotate|left|top|right|bottom|inset|margin|width|height|offset-|grid|flex/i;
const COSMETIC_PROPERTY = /color|radius|^(offset|computedOffset)$/i;
// How scripts animate.
const POSITIONED_INLINE = /(^|;)\s*(transform|translate|left|top|right|bottom|inset|margin-(left|top))\s*:/;

/** @type {WeakMap<Animation, number>} */
const movementFirstSeen = new WeakMap();

/** @param {Element} element */
export function unstableFailure(element) {
  return new Failure("moving", `${describe(element)} keeps moving, so nothing was done. Try again when it is still.`);
}

/** Throws while it moves. Returns a promise only when it has to watch in order to tell. @param {Element} element */
export function checkStable(element) {
  let mayMove = false;
  for (const animation of document.getAnimations()) {
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    if (animation.playState !== "running" || animation.timeline !== document.timeline || effect.pseudoElement) continue;
    if (!effect.target || !flatContains(effect.target, element) || !movesThings(effect)) continue;
    const length = Number(effect.getComputedTiming().endTime) / Math.abs(animation.playbackRate);
    if (!movementFirstSeen.has(animation)) movementFirstSeen.set(animation, performance.now());
    const start = Number(animation.startTime ?? movementFirstSeen.get(animation));
    if (!Number.isFinite(length)) mayMove = true;
    else if (performance.now() < start + length) throw unstableFailure(element);
    // A background tab may not draw the frame that would end it.
    else animation.finish();
  }
  for (let node = /** @type {Node | null} */ (element); node && !mayMove; node = flatParent(node)) {
    mayMove =
      node instanceof Element && POSITIONED_INLINE.test(Element.prototype.getAttribute.call(node, "style") ?? "");
  }
  return mayMove ? watchForMovement(element) : undefined;
}

/** @param {KeyframeEffect} effect */
function movesThings(effect) {
  const properties = effect.getKeyframes().flatMap((frame) => Object.keys(frame));
  return properties.some((name) => MOVING_PROPERTY.test(name) && !COSMETIC_PROPERTY.test(name));
}

/** Compares middles, so that a button which only pulses counts as stable. @param {Element} element */
async function watchForMovement(element) {
  const before = safeDom.rect(element);
  await sleep(SAMPLE_MS);
  // After a stall the page's own timer is due as well, and must run first.
  tellPage("wake");
  await nextTask();
  await nextTask();
  const after = safeDom.rect(element);
  const across = before.left + before.right - after.left - after.right;
  const down = before.top + before.bottom - after.top - after.bottom;
  if (Math.hypot(across, down) > 0.5) throw unstableFailure(element);
}
