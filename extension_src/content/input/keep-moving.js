// While a hidden tab is in use, this gives its page the time that the browser withholds: it wakes the timer hooks,
// has observers measured, and ends CSS animations that have run their course.

const KEEP_MOVING_MS = 30_000;
const HIDDEN_TICK_MS = 50;
// Quick ticks in fifty tabs take most of a core, so they are kept for the time around a call. Timers need none.
const QUICK_TICKS_MS = 2000;
const SLOW_TICK_MS = 500;

let inUseUntil = 0;
let quickTicksUntil = 0;
let runningOperations = 0;
let hiddenTicking = false;
/** @type {((value?: unknown) => void) | undefined} */
let endSlowTick;
/** @type {WeakMap<Animation, number>} */
const animationFirstSeen = new WeakMap();

onRelease(() => {
  inUseUntil = 0;
});

hookHandlers.wakeAfter = (/** @type {number} */ delay) => {
  const inUse = Date.now() + delay < inUseUntil;
  if (inUse) sleep(Number(delay)).then(() => tellPage("wake"));
  return inUse;
};

/** @template T @param {number} deadline @param {() => T} operation */
async function withPageMoving(deadline, operation) {
  runningOperations++;
  keepPageMoving(deadline);
  try {
    return await operation();
  } finally {
    runningOperations--;
    quickTicksUntil = Date.now() + QUICK_TICKS_MS;
  }
}

/** @param {number} [deadline] of a call that may last longer than the usual time */
async function keepPageMoving(deadline = 0) {
  inUseUntil = Math.max(Date.now() + KEEP_MOVING_MS, deadline);
  quickTicksUntil = Date.now() + QUICK_TICKS_MS;
  endSlowTick?.();
  if (hiddenTicking || !document.hidden || !config.hooks) return;
  hiddenTicking = true;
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
  }
}

function endOverdueAnimations() {
  for (const animation of document.getAnimations()) {
    if (animation.playState !== "running" || animation.timeline !== document.timeline) continue;
    const since = animationFirstSeen.get(animation) ?? Date.now() - HIDDEN_TICK_MS;
    animationFirstSeen.set(animation, since);
    const endTime = Number(animation.effect?.getComputedTiming().endTime);
    if (!((Date.now() - since) * Math.abs(animation.playbackRate) >= endTime)) continue;
    animationFirstSeen.delete(animation);
    animation.finish();
    announceAnimationEnd(animation, endTime / 1000);
  }
}

/**
 * Sends the end event now, and holds back the browser's own, which comes with its next frame.
 * @param {Animation} animation
 * @param {number} elapsedTime
 */
function announceAnimationEnd(animation, elapsedTime) {
  const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
  const init = { bubbles: true, elapsedTime, pseudoElement: pseudoElement ?? "" };
  let event;
  if (animation instanceof CSSTransition) {
    event = new TransitionEvent("transitionend", { ...init, propertyName: animation.transitionProperty });
  } else if (animation instanceof CSSAnimation) {
    event = new AnimationEvent("animationend", { ...init, animationName: animation.animationName });
  } else return;
  const done = new AbortController();
  /** @param {Event} late */
  const holdBack = (late) => late.isTrusted && late.target === target && late.stopImmediatePropagation();
  addEventListener(event.type, holdBack, { capture: true, signal: done.signal });
  requestAnimationFrame(() => done.abort());
  target?.dispatchEvent(event);
}
