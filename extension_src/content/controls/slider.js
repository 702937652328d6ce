// Sliders, native or ARIA. Many take their value only when the key or the pointer that moved them is released.

import { quote } from "../../shared/failure.js";
import { takeFocus } from "../act/focus.js";
import { receivesPointer } from "../act/hit-test.js";
import { describe } from "../aria/describe.js";
import { noteArrival } from "../core/action.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { BUBBLING } from "../dom/events.js";
import { safeDom } from "../dom/safe-dom.js";
import { domKeystroke, fireKey, namedKeystroke } from "../input/keyboard.js";
import { checkAcceptable } from "./constraints.js";
import { checkFocus } from "./insertion.js";
import { isKept, readBack, rejectedValue } from "./read-back.js";
import { dragSlider, firePress, pressTrack, rangeOf, tapThumb } from "./slider-pointer.js";
import { numberIn } from "./value-matching.js";

/** @import { Filling, FillOptions, FillSteps } from "./read-back.js" */

const KEY_CODES = {
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};
/** @typedef {keyof typeof KEY_CODES} SliderKey */
/** @type {[SliderKey, SliderKey][]} Up and down. Right is down where the text runs from right to left. */
const ARROWS = [
  ["ArrowUp", "ArrowDown"],
  ["ArrowRight", "ArrowLeft"],
  ["ArrowLeft", "ArrowRight"],
];
const STEP_MS = 200;
const MOST_STEPS = 1000;
const MOST_SETBACKS = 2;
const MOST_ECHOES = 50;
const STEPS_WORTH_A_PAGE = 20;
const LISTED_VALUES = 20;
// Narrower than this, an input is only there to take the keys for a thumb that the page draws.
const NARROWEST_TRACK = 30;

/** @type {WeakMap<Element, number>} How far an arrow key has moved each slider. */
const lastSteps = new WeakMap();

/** @param {Element} element */
export function isSlider(element) {
  if (element instanceof HTMLInputElement) return element.type === "range";
  if (isTextField(element) || element.ariaValueNow === null) return false;
  return element.role === "slider" || takesFocus(element);
}

/** @param {Element} slider */
function sliderValue(slider) {
  return Number(slider instanceof HTMLInputElement ? slider.value : slider.ariaValueNow);
}

/** @param {Element} slider @param {string} text @param {FillOptions} options @returns {FillSteps} */
export async function* fillSlider(slider, text, options) {
  const read = () => slider.ariaValueText ?? String(sliderValue(slider));
  const before = read();
  const position = scaleOf(slider, text);
  const wanted = numberIn(text);
  const [min, max] = rangeOf(slider);
  const isRaw = position === sliderValue;
  if (isRaw && slider instanceof HTMLInputElement)
    checkAcceptable(slider, Number.isNaN(wanted) ? text : String(wanted));
  if (isRaw && !(wanted >= min && wanted <= max))
    throw rejectedValue(slider, "takes a number within its range. Pass one.");
  if (takesFocus(slider)) takeFocus(slider);
  noteArrival(options.call);

  /** Whether the slider is as near to the value as its steps allow. */
  let reached = true;
  let remedy = "Check what limits it, or try `drag`.";
  if (!position) await stepToLabel(slider, text, options);
  else if (isRaw && slider instanceof HTMLInputElement) reached = yield* setRange(slider, wanted, options);
  else {
    const now = () => position(slider);
    reached = takesFocus(slider) && (await stepTo(slider, now, wanted, options));
    const step = reached && slider.role === "slider" && lastSteps.get(slider);
    // The page may put the value where the pointer is.
    const stepped = now();
    if (step && (await tapThumb(slider, step))) {
      takeFocus(slider);
      if (now() !== stepped) reached = await stepTo(slider, now, wanted, options);
    }
    if (!reached && isRaw) {
      const drag = await dragSlider(slider, now, wanted, options.call);
      reached = drag.reached;
      if (drag.otherThumb)
        remedy = `Dragging it moved ${describe(drag.otherThumb)}. Set that again, and try \`press\`.`;
      else if (drag.returned)
        remedy = "It was dragged there and back, and may not show what the page took. Check that.";
    } else firePress(slider, "up");
  }
  const landed = sliderValue(slider);
  const isExact = !position || position(slider) === wanted;
  const outcome = () => (!reached || sliderValue(slider) !== landed ? "lost" : isExact ? "held" : "reformatted");
  /** @type {Filling} */
  const filling = { control: slider, before, read, outcome };
  await nextTask();
  if (reached) await isKept(filling, options);
  return readBack(filling, options, remedy);
}

/**
 * How to read the number that `text` means. A slider may show "$40" or "20" for its third step, and results show that.
 * @param {Element} slider @param {string} text
 * @returns {((slider: Element) => number) | undefined} undefined if the text is the label of a step
 */
function scaleOf(slider, text) {
  const shown = slider.ariaValueText;
  if (!shown) return sliderValue;
  const [wanted, [min, max]] = [numberIn(text), rangeOf(slider)];
  const isBare = (/** @type {string} */ value) => !Number.isNaN(Number(value));
  if (Number.isNaN(wanted)) return undefined;
  if (Number.isNaN(numberIn(shown))) return isBare(text) && wanted >= min && wanted <= max ? sliderValue : undefined;
  const inRange = wanted >= min && wanted <= max;
  if (inRange && (numberIn(shown) === sliderValue(slider) || (isBare(text) && !isBare(shown)))) return sliderValue;
  if (numberIn(shown) === sliderValue(slider) && sliderValue(slider) !== min) return sliderValue;
  return (one) => numberIn(one.ariaValueText ?? "");
}

/** @param {Element} slider @param {SliderKey} key @param {FillOptions} options @returns {Promise<boolean>} Whether it moved. */
async function pressKey(slider, key, options) {
  const before = sliderValue(slider);
  // The thumbs of a range may change places as they meet.
  if (focusedElement() !== slider && isSlider(focusedElement()))
    throw rejectedValue(slider, `met ${describe(focusedElement())}, which may have moved. Set that one first.`);
  checkFocus(slider, options);
  await domKeystroke(namedKeystroke(key, KEY_CODES[key]));
  const moved = await becomesTrue(() => sliderValue(slider) !== before, STEP_MS);
  // The page may write `aria-valuetext`, and renew its handlers, a task later.
  await nextTask();
  if (moved && key.startsWith("Arrow")) lastSteps.set(slider, Math.abs(sliderValue(slider) - before));
  return moved;
}

/** Moves the thumb without letting go of it. @param {HTMLInputElement} input @param {string} value */
async function slideTo(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", BUBBLING));
  await nextTask();
}

/** @param {HTMLInputElement} input @param {number} wanted @param {FillOptions} options @returns {FillSteps<boolean>} */
async function* setRange(input, wanted, options) {
  const copy = /** @type {HTMLInputElement} */ (input.cloneNode());
  copy.value = String(wanted);
  const nearest = copy.value;
  const isPressed =
    safeDom.rect(input).width + safeDom.rect(input).height > 2 * NARROWEST_TRACK && receivesPointer(input);
  const rises = Number(nearest) > sliderValue(input);
  const key = rises ? "ArrowUp" : "ArrowDown";
  // Firefox fires `change` itself at the release, even a synthetic one.
  let changed = false;
  const noteChange = () => {
    changed = true;
  };
  const isClicked = isPressed && options.trusted && input.value !== nearest;
  if (isClicked) input.addEventListener("change", noteChange, { once: true });
  const released = isClicked && (yield* pressTrack(input, nearest));
  if (isPressed && !released) firePress(input, "down");
  else if (!released && input.value !== nearest && input.step !== "any") {
    // The page draws this slider and listens for its keys, so the last step is made with one.
    copy.stepUp(rises ? -1 : 1);
    if (input.value !== copy.value) await slideTo(input, copy.value);
    await pressKey(input, key, options);
  }
  const remained = released || input.value !== nearest;
  if (!released) {
    if (remained) await slideTo(input, nearest);
    changed = false;
    input.addEventListener("change", noteChange, { once: true });
    firePress(input, "up");
  }
  input.removeEventListener("change", noteChange);
  if (remained && !changed) input.dispatchEvent(new Event("change", { bubbles: true }));
  if (remained) fireKey("keyup", namedKeystroke(key, KEY_CODES[key]), []);
  if (await becomesTrue(() => input.value === nearest, STEP_MS)) return true;
  return stepTo(input, () => sliderValue(input), wanted, options);
}

/**
 * Steps with the keys that ARIA has a slider obey.
 * @param {Element} slider @param {() => number} now @param {number} wanted @param {FillOptions} options
 * @returns {Promise<boolean>} Whether it got there, or to the nearer step beside it.
 */
async function stepTo(slider, now, wanted, options) {
  const distance = () => Math.abs(wanted - now());
  for (const [up, down] of ARROWS) {
    let [step, usesPages, least, setbacks] = [0, true, distance(), 0];
    for (let count = 0; count < MOST_STEPS && distance() > 0; count++) {
      const [from, sign] = [now(), Math.sign(wanted - now())];
      const isFar = usesPages && step > 0 && distance() > STEPS_WORTH_A_PAGE * step;
      await pressKey(slider, isFar ? (sign > 0 ? "PageUp" : "PageDown") : sign > 0 ? up : down, options);
      const [advanced, passed] = [(now() - from) * sign > 0, (wanted - now()) * sign < 0];
      if (distance() < least) [least, setbacks] = [distance(), 0];
      if (isFar) usesPages = advanced && !passed;
      else if (!advanced) {
        if (!step || ++setbacks > MOST_SETBACKS) break;
        await awaitEchoes(now);
      } else if (!passed) step = Math.abs(now() - from);
      else {
        if (Math.abs(wanted - from) < distance()) await pressKey(slider, sign > 0 ? down : up, options);
        return true;
      }
    }
    if (distance() === 0 || step > 0) break;
  }
  return distance() === 0;
}

/**
 * A page that keeps its state on a server is sent each value back, and the slider returns to it though later keys have
 * moved it on.
 * @param {() => number} now
 */
async function awaitEchoes(now) {
  for (let count = 0; count < MOST_ECHOES; count++) {
    const value = now();
    if (!(await becomesTrue(() => now() !== value, STEP_MS))) return;
  }
}

/** Goes through the steps until one has this label, and back if none has. @param {Element} slider @param {string} label @param {FillOptions} options */
async function stepToLabel(slider, label, options) {
  const start = sliderValue(slider);
  const isThere = () => slider.ariaValueText?.trim().toLowerCase() === label.trim().toLowerCase();
  const labels = new Map([[start, slider.ariaValueText]]);
  const keys = takesFocus(slider) ? ARROWS.slice(0, 2) : [];
  for (const pair of keys) {
    for (const key of labels.size > 1 ? [] : pair) {
      for (let count = 0; count < MOST_STEPS && !isThere() && (await pressKey(slider, key, options)); count++)
        labels.set(sliderValue(slider), slider.ariaValueText);
    }
  }
  if (isThere()) return firePress(slider, "up");
  if (keys.length) await stepTo(slider, () => sliderValue(slider), start, options);
  const listed = [...labels].sort(([a], [b]) => a - b).slice(0, LISTED_VALUES);
  throw rejectedValue(slider, `has no such step. Pass one of ${listed.map(([, text]) => quote(text)).join(", ")}.`);
}
