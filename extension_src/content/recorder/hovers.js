// Hovers that opened something. No event tells of a menu that CSS shows, so what is visible is compared whenever the
// pointer rests. A hover becomes a step only once the person presses something that it revealed.

import { withReadCache } from "../core/read-cache.js";
import { flatContains, flatParent, flatPath } from "../dom/flat-tree.js";
import { elementsUnder } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { fingerprintOf } from "../locator/fingerprint.js";
import { addStep, lastStep } from "./steps.js";
import { eventTarget, pressedElement } from "./targets.js";

// Menus open at once, or after a delay of their own.
const LOOKS_MS = [60, 350, 1000];
const MOST_ELEMENTS = 15_000;
const TRAIL_LENGTH = 8;
const NEAR_PIXELS = 24;

/** @typedef {{trigger: Element, revealed: Element[]}} Hover */

/** @type {Set<Element> | undefined} */
let shownElements;
/** @type {Element[]} What the pointer has been over since the last press, latest first. */
let trail = [];
/** @type {WeakMap<Element, Hover>} */
let revealedBy = new WeakMap();
/** @type {ReturnType<typeof setTimeout>[]} */
let lookTimers = [];

/** @param {Element} trigger @param {Element} revealed */
function isBeside(trigger, revealed) {
  const [one, other] = [safeDom.rect(trigger), safeDom.rect(revealed)];
  const gaps = [one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom];
  const isRelated = flatPath(trigger)
    .slice(0, 3)
    .some(
      (around) => around !== document.body && around !== document.documentElement && flatContains(around, revealed),
    );
  return isRelated || Math.max(...gaps) <= NEAR_PIXELS;
}

function look() {
  const before = shownElements;
  if (document.getElementsByTagName("*")[MOST_ELEMENTS]) return;
  const now = new Set(
    withReadCache(() => elementsUnder(document)).filter((element) =>
      Element.prototype.checkVisibility.call(element, { visibilityProperty: true, checkVisibilityCSS: true }),
    ),
  );
  shownElements = now;
  if (!before || !trail.length) return;
  const fresh = new Set([...now].filter((element) => !before.has(element)));
  const revealed = [...fresh].filter((element) => !fresh.has(/** @type {Element} */ (flatParent(element))));
  // The pointer may be on what it has revealed by now.
  const trigger = [...trail, ...flatPath(trail[0])].find(
    (element) =>
      before.has(element) &&
      now.has(element) &&
      !safeDom.matches(element, "html, body") &&
      revealed.some((one) => isBeside(element, one)),
  );
  if (!trigger) return;
  const hover = { trigger: pressedElement(trigger), revealed };
  for (const element of fresh) revealedBy.set(element, hover);
}

export function watchHovers() {
  lookTimers.forEach(clearTimeout);
  lookTimers = [...(shownElements ? [] : [0]), ...LOOKS_MS].map((ms) => setTimeout(look, ms));
}

export function stopWatchingHovers() {
  lookTimers.forEach(clearTimeout);
  [shownElements, trail] = [undefined, []];
}

/** @param {PointerEvent} event */
export function onPointerOver(event) {
  if (event.buttons || event.pointerType === "touch") return;
  trail = [eventTarget(event), ...trail].slice(0, TRAIL_LENGTH);
  watchHovers();
}

/** What appears next is the doing of a press or a key. */
export function forgetTrail() {
  trail = [];
  watchHovers();
  lookTimers.push(setTimeout(look));
}

/** As it was before it opened: what it revealed would otherwise be a part of its name. @param {Hover} hover */
function closedFingerprint({ trigger, revealed }) {
  // Unlike a style, an animation is no change that the page can observe.
  const hiding = revealed.map((element) => element.animate({ visibility: ["hidden", "hidden"] }, 1000));
  try {
    return fingerprintOf(trigger);
  } finally {
    for (const animation of hiding) animation.cancel();
  }
}

/** Adds the hovers that led to an element, outermost first. @param {Element} element */
export function addHoversFor(element) {
  if (!shownElements?.has(element)) look();
  /** @type {Hover[]} */
  const hovers = [];
  for (let hover = revealedBy.get(element); hover && !hovers.includes(hover); hover = revealedBy.get(hover.trigger))
    hovers.unshift(hover);
  revealedBy = new WeakMap();
  for (const hover of hovers) {
    const { trigger } = hover;
    if (trigger.isConnected && trigger !== lastStep()?.element)
      addStep({ tool: "hover", args: {}, targets: [closedFingerprint(hover)] }, trigger);
  }
}
