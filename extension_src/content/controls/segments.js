// Dates and times that are drawn as a row of spin buttons, one for each part. These take only keys.

import { takeFocus } from "../act/focus.js";
import { nameOf } from "../aria/names.js";
import { noteArrival } from "../core/action.js";
import { withReadCache } from "../core/read-cache.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement, isTextField, takesFocus, takesText } from "../dom/editable.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { selectAllIn } from "../input/caret.js";
import { moveFocus } from "../input/focus.js";
import { domKeystroke, namedKeystroke } from "../input/keyboard.js";
import { keystrokesFor } from "../input/keystrokes.js";
import { checkFocus } from "./insertion.js";
import { isKept, readBack, rejectedValue } from "./read-back.js";
import { fillSlider, isSlider } from "./slider.js";
import { endWatch } from "./watch.js";

/** @import { Filling, FillOptions, FillSteps } from "./read-back.js" */

const SEGMENT_MS = 200;
const MOST_DIGITS = 4;
const MOST_SEGMENTS = 7;
const ISO_MOMENT = /^(?:(\d{4})-(\d\d?)-(\d\d?))?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/;

/** @type {WeakSet<Element>} A segment adds each key to those that it has had since it got the focus. */
const typedSegments = new WeakSet();

/** The control if it is a segment, or else the segments that it groups. @param {Element} control @returns {Element[]} */
export function segmentsOf(control) {
  const isSegment = (/** @type {Element} */ element) => !isTextField(element) && takesFocus(element);
  if (control.role === "spinbutton") return isSegment(control) ? [control] : [];
  if (takesText(control) && !control.querySelector("[role=spinbutton]")) return [];
  const segments = [...safeDom.all(control, "[role=spinbutton]")].filter((one) => isSegment(one) && isVisible(one));
  return segments.length <= MOST_SEGMENTS ? segments : [];
}

/** @param {Element} segment @param {string} part */
function holdsPart(segment, part) {
  const shown = segment.textContent
    .replace(/\p{Cf}/gu, "")
    .trim()
    .toLowerCase();
  if (!part) return !/\d/.test(shown);
  if (!/^-?[\d.]+$/.test(part)) return [shown, segment.ariaValueText?.toLowerCase()].includes(part.toLowerCase());
  return Number(/^\d+$/.test(shown) ? shown : (segment.ariaValueNow ?? "x")) === Number(part);
}

/**
 * What a segment counts. Its range tells, in any language, except a month from an hour on a clock of twelve.
 * @param {Element} segment @param {Element[]} earlier The segments before it.
 */
function unitOf(segment, earlier) {
  const max = Number(segment.ariaValueMax);
  const name = withReadCache(() => nameOf(segment));
  if (/^\W*[ap]\.?m/i.test(segment.textContent.replace(/\p{Cf}/gu, "")) || /am\/pm|meridiem/i.test(name)) return "half";
  const named = /^(year|month|day|hour|minute|second)/i.exec(name)?.[1].toLowerCase();
  if (named) return named;
  if (max > 60) return "year";
  if (max >= 59) return earlier.some((other) => Number(other.ariaValueMax) === 59) ? "second" : "minute";
  if (max >= 28) return "day";
  const next = segment.nextElementSibling?.textContent ?? "";
  return max === 12 && !next.includes(":") ? "month" : "hour";
}

/**
 * The text for each segment, in the order to enter it.
 * @param {Element} control @param {Element[]} segments @param {string} text @returns {[Element, string][]}
 */
function partsFor(control, segments, text) {
  if (segments.length === 1 || !text) return segments.map((segment) => [segment, text]);
  const [, year, month, day, hour, minute, second = "0"] = ISO_MOMENT.exec(text) ?? [];
  const units = segments.map((segment, index) => unitOf(segment, segments.slice(0, index)));
  const clock = hour && units.includes("half") ? String(Number(hour) % 12 || 12) : hour;
  // The year and the month come first, as they decide which days there are.
  const values = { year, month, day, hour: clock, minute, second, half: hour && (Number(hour) < 12 ? "AM" : "PM") };
  const parts = Object.entries(values).filter(([unit, part]) => part && units.includes(unit));
  if (parts.length === segments.length) return parts.map(([unit, part]) => [segments[units.indexOf(unit)], part]);
  const written = text.match(/\d+|\p{L}+/gu) ?? [];
  if (written.length === segments.length && !year) return segments.map((segment, index) => [segment, written[index]]);
  throw rejectedValue(
    control,
    `has ${segments.length} parts. Write a date like 2031-12-31 and a time like 23:59, or fill each part.`,
  );
}

/** @param {Element} segment @param {string} part @param {boolean} partial @param {FillOptions} options @returns {FillSteps<void>} */
async function* typePart(segment, part, partial, options) {
  endWatch(segment);
  if (typedSegments.has(segment) && focusedElement() === segment) moveFocus(null);
  typedSegments.add(segment);
  takeFocus(segment);
  await nextTask();
  if (takesText(segment)) selectAllIn(segment);
  noteArrival(options.call);
  for (let keys = 0; keys < MOST_DIGITS && !part && !holdsPart(segment, part); keys++) {
    checkFocus(segment, options);
    await domKeystroke(namedKeystroke("Backspace", 8, { command: "deleteBackward" }));
    await nextTask();
  }
  // A segment passes the focus on as soon as no further key could fit.
  const keys = /\d/.test(part) ? part.replace(/^0+(?=\d)/, "") : part.slice(0, 1);
  if (keys) yield { next: "type", ref: refOf(segment), strokes: keystrokesFor(keys), partial };
  if (await becomesTrue(() => holdsPart(segment, part), SEGMENT_MS)) return;
  if (part && isSlider(segment)) await fillSlider(segment, part, { ...options, watch: false, leave: undefined });
}

/** @param {Element} control @param {string} text @param {FillOptions} options @returns {FillSteps} */
export async function* fillSegments(control, text, options) {
  const parts = partsFor(control, segmentsOf(control), text.trim());
  for (const [segment, part] of parts) {
    const [min, max] = [segment.ariaValueMin ?? -Infinity, segment.ariaValueMax ?? Infinity].map(Number);
    // The last day depends on the month that is yet to be entered, and a clock of twelve may count from 0 or from 12.
    const isOutside =
      Number(part) > (max >= 28 && max < 31 ? 31 : max === 11 ? 12 : max) || (part && Number(part) < Math.min(min, 1));
    if (isOutside) throw rejectedValue(segment, `goes from ${min} to ${max}. Pass a value in that range.`);
  }
  const read = () => control.textContent.replace(/\p{Cf}/gu, "");
  const outcome = () => (parts.every(([segment, part]) => holdsPart(segment, part)) ? "held" : "lost");
  /** @type {Filling} */
  const filling = { control, before: read(), read, outcome };
  const needsKeys = (/** @type {[Element, string]} */ [segment, part]) =>
    !holdsPart(segment, part) || segment.ariaValueNow === null;
  for (const [index, entry] of parts.entries())
    if (needsKeys(entry)) yield* typePart(...entry, parts.slice(index + 1).some(needsKeys), options);
  // The focus may have gone on to the next segment, and it is the whole date that has to be left.
  const group = safeDom.closest(control, "[role=group]") ?? control;
  await isKept(
    { ...filling, control: group.contains(focusedElement()) && focusedElement() !== control ? group : control },
    options,
  );
  return readBack(filling, options);
}
