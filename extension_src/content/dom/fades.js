// Pages swap a tab's panel only once the old one has faded out, and show a dialog only once its backdrop has faded in.

import { safeDom } from "./safe-dom.js";

const LONGEST_FADE_MS = 400;
// Anything smaller is a tooltip, or a button's reaction to the pointer.
const SMALLEST_AREA = 20_000;

/** @param {Animation} animation */
function timeLeft(animation) {
  if (!(animation instanceof CSSTransition) || animation.transitionProperty !== "opacity") return 0;
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { endTime, localTime } = effect.getComputedTiming();
  if (!effect.target || effect.pseudoElement || Number(endTime) > LONGEST_FADE_MS) return 0;
  const { width, height } = safeDom.rect(effect.target);
  const isGoing = Number(effect.getKeyframes().at(-1)?.opacity) === 0;
  const isBackdrop = width >= innerWidth * 0.9 && !effect.target.firstElementChild;
  return width * height >= SMALLEST_AREA && (isGoing || isBackdrop) ? Number(endTime) - Number(localTime) : 0;
}

/** @returns {() => number} How long the fades that have begun since it was last asked will go on. */
export function watchFades() {
  const known = new WeakSet(document.getAnimations());
  return () => {
    const begun = document.getAnimations().filter((animation) => !known.has(animation));
    for (const animation of begun) known.add(animation);
    return Math.max(0, ...begun.map(timeLeft));
  };
}
