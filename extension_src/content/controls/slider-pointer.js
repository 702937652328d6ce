// Moving a slider with the pointer.

import { currentAction } from "../core/action.js";
import { tellPage } from "../core/hooks.js";
import { afterTwoPageFrames, becomesTrue, nextTask } from "../core/waiting.js";
import { deepElementFromPoint, flatContains, flatPath } from "../dom/flat-tree.js";
import { middleOf } from "../dom/geometry.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { endPointerPress, firePointer, mouseInit } from "../input/pointer.js";

/** @import { FillSteps } from "./read-back.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { Point } from "../../shared/protocol.js" */

const MOVE_MS = 100;
const STEP_PIXELS = 3;
const MOST_DRAGS = 12;
// A track is at least this many times as long as it or its thumb is thick.
const TRACK_RATIO = 3;
const SMALLEST_DIAL = 40;

/** @param {Element} slider @returns {[number, number]} */
export function rangeOf(slider) {
  if (slider instanceof HTMLInputElement) return [Number(slider.min || 0), Number(slider.max || 100)];
  return [Number(slider.ariaValueMin ?? -Infinity), Number(slider.ariaValueMax ?? Infinity)];
}

/**
 * The events go to the element that was pressed wherever the pointer is, as they do once it has captured the pointer.
 * @param {Element} element @param {"down" | "move" | "up"} phase @param {Point} [point]
 */
export function firePress(element, phase, point = middleOf(element)) {
  const init = { ...mouseInit(point), buttons: phase === "up" ? 0 : 1 };
  if (phase === "down") tellPage("pointerDown", 1);
  firePointer(element, `pointer${phase}`, { ...init, button: phase === "move" ? -1 : 0 });
  element.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
  if (phase === "up") endPointerPress();
}

/**
 * A trusted click on a native slider's track, for pages that commit on no other release. A pixel may span many steps,
 * so the value that the click gives is replaced before the page hears of it.
 * @param {HTMLInputElement} input @param {string} value
 * @returns {FillSteps<boolean>} Whether the slider moved.
 */
export async function* pressTrack(input, value) {
  const { x, y, width, height } = safeDom.rect(input);
  const [min, max] = rangeOf(input);
  // A press on the thumb would not move it.
  const share = Math.abs((input.valueAsNumber - min) / (max - min) - 0.5) < 0.25 ? 0.05 : 0.5;
  const point = { x: x + width * (width > height ? share : 0.5), y: y + height * (width > height ? 0.5 : share) };
  if (deepElementFromPoint(point.x, point.y) !== input) return false;
  const action = currentAction();
  let moved = false;
  const correct = (/** @type {Event} */ event) => {
    // After a click that failed, the next input may be the person's.
    if (currentAction() !== action) return removeEventListener("input", correct, true);
    if (!event.isTrusted || !flatContains(/** @type {Element} */ (event.composedPath()[0]), input)) return;
    input.value = value;
    moved = true;
  };
  addEventListener("input", correct, true);
  yield { next: "click", ref: refOf(input), point };
  removeEventListener("input", correct, true);
  return moved;
}

/** @param {Element} slider */
function trackOf(slider) {
  const vertical = slider.ariaOrientation === "vertical";
  const [along, across] = /** @type {["width" | "height", "width" | "height"]} */ (
    vertical ? ["height", "width"] : ["width", "height"]
  );
  const thickness = safeDom.rect(slider)[across];
  const track = flatPath(slider).find((box) => safeDom.rect(box)[along] > TRACK_RATIO * thickness);
  return { track: !track || track === document.body || isDial(slider, track) ? undefined : track, vertical, along };
}

/** What is around a dial is only the layout, and a press on its middle turns it. @param {Element} slider @param {Element} around */
function isDial(slider, around) {
  const { width, height } = safeDom.rect(slider);
  const path = flatPath(slider);
  const isPlaced = path.slice(0, path.indexOf(around)).some((box) => getComputedStyle(box).position === "absolute");
  return around !== slider && Math.min(width, height) >= SMALLEST_DIAL && !isPlaced;
}

/**
 * Presses a thumb where it is and lets go, for pages that commit at the pointer's release and not at a key's.
 * @param {Element} slider @param {number} step
 * @returns {Promise<boolean>} false if it was left alone, as a pixel's difference could move it.
 */
export async function tapThumb(slider, step) {
  const { track, along } = trackOf(slider);
  const [min, max] = rangeOf(slider);
  if (!track || track === slider || !((safeDom.rect(track)[along] * step) / (max - min) >= STEP_PIXELS)) return false;
  // It may still be gliding to its place.
  for (const animation of track.getAnimations({ subtree: true }))
    if (animation instanceof CSSTransition) animation.finish();
  const point = middleOf(slider);
  const pressed = deepElementFromPoint(point.x, point.y);
  if (!pressed || !flatContains(slider, pressed)) return false;
  firePress(pressed, "down", point);
  // A page may read the pointer in its next frame, and commit an old value at a release that comes before that.
  await afterTwoPageFrames();
  firePress(pressed, "up", point);
  await nextTask();
  return true;
}

/**
 * Drags the thumb to where the value should be, or else presses the track there, and corrects by what comes of it.
 * @param {Element} slider @param {() => number} now @param {number} wanted @param {PageCall} call
 * @returns {Promise<{reached: boolean, otherThumb?: Element, returned?: boolean}>} `reached`: it got there, or as near as
 *   a pixel allows. `otherThumb` moved in its place. `returned`: it showed no change, and was dragged back.
 */
export async function dragSlider(slider, now, wanted, call) {
  const { track, vertical, along } = trackOf(slider);
  const [min, max] = rangeOf(slider).map((limit, index) => (Number.isFinite(limit) ? limit : index * 100));
  // The pointer would take hold of a thumb that is in the way.
  const isInTheWay = (/** @type {Element} */ thumb) =>
    (Number(thumb.ariaValueNow) - now()) * (Number(thumb.ariaValueNow) - wanted) <= 0;
  const others = track ? [...safeDom.all(track, "[role=slider]")].filter((thumb) => thumb !== slider) : [];
  if (!track || others.some(isInTheWay)) return { reached: false };
  const otherValues = others.map((thumb) => thumb.ariaValueNow);
  const box = safeDom.rect(track);
  const middle = middleOf(slider);
  /** @param {number} offset from the track's low end */
  const pointAt = (offset) =>
    vertical
      ? { x: middle.x, y: box.bottom - offset }
      : { x: slider.matches(":dir(rtl)") ? box.right - offset : box.left + offset, y: middle.y };
  const perUnit = box[along] / (max - min);
  const start = now();
  const dragTo = (/** @type {number} */ offset, /** @type {boolean} */ byThumb) =>
    drag(track, byThumb ? middleOf(slider) : pointAt(Math.min(Math.max(offset, 1), box[along] - 1)), pointAt(offset));

  for (const byThumb of track === slider ? [false] : [true, false]) {
    // The offsets between which the value lies.
    let [low, high] = [-1, box[along] + 1];
    let offset = Math.round((wanted - min) * perUnit);
    for (let drags = 0; drags < MOST_DRAGS && now() !== wanted; drags++) {
      call.check();
      const before = now();
      await dragTo(offset, byThumb);
      await becomesTrue(() => now() !== before, MOVE_MS);
      const otherThumb = others.find((thumb, index) => thumb.ariaValueNow !== otherValues[index]);
      if (otherThumb && now() !== wanted) return { reached: false, otherThumb };
      if (now() === start && drags >= 2) break;
      if (now() < wanted) low = offset;
      else high = offset;
      if (high - low <= 1) {
        if (now() === start) break;
        return { reached: now() === wanted || (low >= 0 && high <= box[along]) };
      }
      const guess = offset + Math.round((wanted - now()) * perUnit);
      offset = guess > low && guess < high ? guess : Math.round((low + high) / 2);
    }
    if (now() !== start || start === wanted) return { reached: now() === wanted };
  }
  // A slider may follow the pointer and leave its `aria-valuenow` as it was.
  await dragTo(Math.round((start - min) * perUnit), false);
  return { reached: false, returned: true };
}

/** @param {Element} track @param {Point} from @param {Point} to */
async function drag(track, from, to) {
  const pressed = deepElementFromPoint(from.x, from.y);
  // The track may be covered.
  if (!pressed || !flatContains(track, pressed)) return;
  firePress(pressed, "down", from);
  await nextTask();
  firePress(pressed, "move", to);
  await afterTwoPageFrames();
  firePress(pressed, "up", to);
  if (from.x === to.x && from.y === to.y) firePointer(pressed, "click", { ...mouseInit(to), detail: 1 });
}
