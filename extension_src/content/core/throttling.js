// A browser throttles hidden tabs. While one is in use, this wakes the timer hooks, has the page's observers measured,
// and finishes CSS animations whose time is over.

import { config } from "./config.js";
import { tellPage } from "./hooks.js";
import { onRelease } from "./release.js";
import { sleep } from "./waiting.js";

const IN_USE_MS = 30_000;
const HIDDEN_TICK_MS = 50;
// Quick ticks in fifty tabs take most of a core, so they are kept for the time around a call. Timers need none.
const QUICK_TICKS_MS = 2000;
const SLOW_TICK_MS = 500;
const MOST_ROOTS = 30;
const USE_EVENTS = ["pointerdown", "focusin"];

let inUseUntil = 0;
let quickTicksUntil = 0;
let runningOperations = 0;
let hiddenTicking = false;
/** @type {((value?: unknown) => void) | undefined} */
let endSlowTick;
/** @type {WeakMap<Animation, number>} */
const animationFirstSeen = new WeakMap();
/** @type {ShadowRoot[]} Each root lists only its own animations. Finding all takes a walk, so these are the last used. */
let usedRoots = [];

onRelease(() => {
  inUseUntil = 0;
  usedRoots = [];
});

/** @param {Event} event */
function noteRoots(event) {
  const roots = event.composedPath().filter((node) => node instanceof ShadowRoot);
  usedRoots = [...new Set([...roots, ...usedRoots])].slice(0, MOST_ROOTS);
}

/**
 * Wakes the timer hooks after `delay` ms.
 * @param {number} delay @returns {boolean} False if the tab is idle by then.
 */
export function wakeHooksAfter(delay) {
  const inUse = Date.now() + delay < inUseUntil;
  if (inUse) sleep(Number(delay)).then(() => tellPage("wake"));
  return inUse;
}

/** @template T @param {number} deadline @param {() => T} operation */
export async function whileUnthrottled(deadline, operation) {
  runningOperations++;
  keepUnthrottled(deadline);
  try {
    return await operation();
  } finally {
    runningOperations--;
    quickTicksUntil = Date.now() + QUICK_TICKS_MS;
  }
}

/** @param {number} [deadline] of a call that may last longer than the usual time */
export async function keepUnthrottled(deadline = 0) {
  inUseUntil = Math.max(Date.now() + IN_USE_MS, deadline);
  quickTicksUntil = Date.now() + QUICK_TICKS_MS;
  endSlowTick?.();
  if (hiddenTicking || !document.hidden || !config.hooks) return;
  hiddenTicking = true;
  for (const type of USE_EVENTS) addEventListener(type, noteRoots, true);
  try {
    while (document.hidden && Date.now() < inUseUntil) {
      tellPage("wake");
      if (!runningOperations && Date.now() > quickTicksUntil) {
        await new Promise((resolve) => {
          endSlowTick = resolve;
          sleep(SLOW_TICK_MS).then(resolve);
        });
      } else await sleep(HIDDEN_TICK_MS);
      tellPage("measureObserved");
      endOverdueAnimations();
    }
  } finally {
    hiddenTicking = false;
    for (const type of USE_EVENTS) removeEventListener(type, noteRoots, true);
  }
}

function endOverdueAnimations() {
  for (const animation of [document, ...usedRoots].flatMap((root) => [...root.getAnimations()])) {
    if (animation.playState !== "running" || animation.timeline !== document.timeline) continue;
    const since = animationFirstSeen.get(animation) ?? Date.now() - HIDDEN_TICK_MS;
    animationFirstSeen.set(animation, since);
    const endTime = Number(animation.effect?.getComputedTiming().endTime);
    if (!((Date.now() - since) * Math.abs(animation.playbackRate) >= endTime)) continue;
    animationFirstSeen.delete(animation);
    animation.finish();
    fireAnimationEnd(animation, endTime / 1000);
  }
}

/**
 * Sends the end event now, and holds back the browser's own, which comes with its next frame.
 * @param {Animation} animation
 * @param {number} elapsedTime
 */
function fireAnimationEnd(animation, elapsedTime) {
  const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
  const init = { bubbles: true, elapsedTime, pseudoElement: pseudoElement ?? "" };
  /** @type {Event} */
  let event;
  if (animation instanceof CSSTransition) {
    event = new TransitionEvent("transitionend", { ...init, propertyName: animation.transitionProperty });
  } else if (animation instanceof CSSAnimation) {
    event = new AnimationEvent("animationend", { ...init, animationName: animation.animationName });
  } else return;
  const done = new AbortController();
  const nameOf = (/** @type {Event} */ end) => Reflect.get(end, "animationName") ?? Reflect.get(end, "propertyName");
  /** @param {Event} late */
  const stopRepeat = (late) =>
    late.isTrusted && late.target === target && nameOf(late) === nameOf(event) && late.stopImmediatePropagation();
  // These events do not leave a shadow root.
  const root = target?.getRootNode();
  (root instanceof ShadowRoot ? root : window).addEventListener(event.type, stopRepeat, {
    capture: true,
    signal: done.signal,
  });
  requestAnimationFrame(() => done.abort());
  target?.dispatchEvent(event);
}
