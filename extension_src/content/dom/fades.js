// Fades: waiting for those that a page's next step follows, and telling what has faded out from what is about to fade in.

import { currentAction } from "../core/action.js";
import { becomesTrue, sleep } from "../core/waiting.js";
import { safeDom } from "./safe-dom.js";
import { LIVE_REGIONS } from "./seen.js";

export const LEAST_ALPHA = 0.06;
const LONGEST_FADE_MS = 400;
// Anything smaller is a tooltip, or a button's reaction to the pointer.
const SMALLEST_AREA = 20_000;
// For the page to take its next step.
const AFTER_FADE_MS = 30;
// A new message is put in the page first, and made to fade in a moment later.
const FADE_IN_STARTS_MS = 1000;
const SCRIPT_FADE_SHOWS_MS = 200;

/** @type {WeakMap<Element, {text: string, dueAt: number}>} Of a transparent element, its text and by when that should fade in. */
const lastSeen = new WeakMap();
/** @type {Set<Element>} */
const mayBeFadingIn = new Set();

/** @param {Animation} animation @param {boolean} isNext It began as a fade ended, so the page goes on by these steps. */
function timeLeft(animation, isNext) {
  if (!(animation instanceof CSSTransition) || (!isNext && animation.transitionProperty !== "opacity")) return 0;
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { endTime, localTime } = effect.getComputedTiming();
  if (!effect.target || effect.pseudoElement || Number(endTime) > LONGEST_FADE_MS) return 0;
  const { width, height } = safeDom.rect(effect.target);
  const isGoing = Number(effect.getKeyframes().at(-1)?.opacity) === 0;
  const isBackdrop = width >= innerWidth * 0.9 && !effect.target.firstElementChild;
  return width * height >= SMALLEST_AREA && (isNext || isGoing || isBackdrop) ? Number(endTime) - Number(localTime) : 0;
}

/**
 * Pages swap a tab's panel only once the old one has faded out, and show a dialog only once its backdrop has faded in.
 * @param {Animation[]} earlier The page's animations so far.
 * @returns {() => Promise<void>} Waits for the fades that have begun since it was last called, and for one step more.
 */
export function watchFades(earlier) {
  const known = new WeakSet(earlier);
  return async () => {
    for (const isNext of [false, true]) {
      const begun = document.getAnimations().filter((animation) => !known.has(animation));
      for (const animation of begun) known.add(animation);
      const ms = Math.max(0, ...begun.map((animation) => timeLeft(animation, isNext)));
      if (!ms) return;
      await sleep(ms + AFTER_FADE_MS);
    }
  };
}

/** @param {Element} element */
function isMessageOrPopup(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position) || safeDom.matches(element, LIVE_REGIONS);
}

/** Not a section out of view, which may fade in once it is scrolled to. @param {Element} element */
export function isTransparentAtRest(element) {
  if (getComputedStyle(element).opacity !== "0") return false;
  if (Element.prototype.getAnimations.call(element).some(({ playState }) => playState === "running")) return false;
  const { top, bottom } = safeDom.rect(element);
  return (bottom > 0 && top < innerHeight) || isMessageOrPopup(element);
}

/** Whether it is a message or a popup that is transparent and stays so. @param {Element} element */
export function isFadedOut(element) {
  return isTransparentAtRest(element) && isMessageOrPopup(element) && !isAboutToFadeIn(element);
}

/** Whether an action has just brought this transparent element, or its text. @param {Element} element */
function isAboutToFadeIn(element) {
  const [text, known] = [safeDom.text(element), lastSeen.get(element)];
  if (known?.text === text) return Date.now() < known.dueAt;
  const isNew = Date.now() - (currentAction()?.arrivedAt ?? 0) < FADE_IN_STARTS_MS;
  lastSeen.set(element, { text, dueAt: isNew ? Date.now() + FADE_IN_STARTS_MS : 0 });
  return isNew;
}

/** A script fades something in by setting its style again and again. @param {Element} element */
export function noteTransparent(element) {
  if (element instanceof HTMLElement && element.style.opacity && isAboutToFadeIn(element)) mayBeFadingIn.add(element);
}

/** Waits for what was transparent when it was last looked at, and may be fading in. @returns {Promise<boolean>} Whether any shows. */
export async function afterScriptFades() {
  const elements = [...mayBeFadingIn];
  mayBeFadingIn.clear();
  const shows = (/** @type {Element} */ element) => Number(getComputedStyle(element).opacity) >= LEAST_ALPHA;
  await becomesTrue(() => elements.every(shows), SCRIPT_FADE_SHOWS_MS);
  return elements.some(shows);
}
