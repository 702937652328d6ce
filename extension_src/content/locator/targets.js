// From a target to one element of this frame. background/frames/targets.js is the other half.

import { Failure, quote } from "../../shared/failure.js";
import { describe, startOfText } from "../aria/describe.js";
import { roleOf } from "../aria/roles.js";
import { Descend } from "../core/errors.js";
import { emit } from "../core/port.js";
import { focusedElement } from "../dom/editable.js";
import { deepElementFromPoint, flatClosest, flatParent } from "../dom/flat-tree.js";
import { frameContentBox, isFrameElement } from "../dom/frames.js";
import { elementOf, hasRef } from "../dom/refs.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { findAll } from "./find.js";
import { reportFound } from "./found-target.js";
import { findByLocator } from "./steps.js";

/** @import { Matches } from "./find.js" */
/** @import { Target, TargetArgs } from "../../shared/protocol.js" */

const LISTED_MATCHES = 10;

/** @param {Target} target @param {boolean} [forValue] It is to get a value, which a link of the same name cannot. @returns {Element} */
export function targetElement(target, forValue = false) {
  const element = findTarget(target, forValue);
  reportFound(target, element);
  return element;
}

/** @param {Target} target @param {boolean} forValue @returns {Element} */
function findTarget(target, forValue) {
  const frameUnknown = target.frameId === undefined;
  const elsewhere = () => new Failure("elsewhere", "");
  if (target.ref !== undefined) {
    if (frameUnknown && !hasRef(target.ref)) throw elsewhere();
    return elementOf(target.ref);
  }
  if (target.x !== undefined && target.y !== undefined) return elementAt(target.x, target.y);
  if (target.focused) return elementWithFocus();
  const matches = target.locator ? findByLocator(target.locator) : findAll(target);
  const byName = !target.locator && target.selector === undefined;
  if (byName && frameUnknown && (window.length > 0 || matches.length === 0)) throw elsewhere();
  if (matches.length === 1) {
    const { doubts = [] } = /** @type {Matches} */ (matches);
    for (const { code, element } of doubts) emit("note", { code, control: describe(element) });
    return matches[0];
  }
  const fields = forValue && byName ? matches.filter((match) => !["link", "option"].includes(roleOf(match))) : [];
  if (fields.length === 1) return fields[0];
  const within = target.within ? ` within ${quote(target.within)}` : "";
  const wanted = target.locator ? "the locator" : quote(target.selector ?? target.name ?? target.role) + within;
  if (matches.length === 0) {
    const frames = target.selector && window.length ? " For an element in a frame, pass `frameId` or its ref." : "";
    throw new Failure("not_found", `nothing matches ${wanted}. Take a snapshot to see what is there.${frames}`);
  }
  const lines = linesOf(matches);
  throw new Failure(
    "ambiguous_target",
    `${matches.length} elements match ${wanted}. Pass one's ref:\n${lines.join("\n")}`,
  );
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  const element = deepElementFromPoint(x, y);
  if (!element) {
    const viewport = `${innerWidth} x ${innerHeight}`;
    throw new Failure("invalid_argument", `${x},${y} is outside the viewport of ${viewport}. Scroll, or pass a ref.`);
  }
  if (!isFrameElement(element)) return element;
  const box = frameContentBox(element);
  throw new Descend(element, { x: (x - box.x) / box.scale, y: (y - box.y) / box.scale });
}

function elementWithFocus() {
  const element = focusedElement();
  if (isFrameElement(element)) throw new Descend(element, { focused: true });
  return element;
}

/**
 * How well this frame matches, lower being better; null for not at all.
 * @param {TargetArgs} args @returns {number | null}
 */
export function rankTarget({ target }) {
  if (target.ref !== undefined) return hasRef(target.ref) ? 0 : null;
  // In a background tab of Firefox, a new frame has no size until something makes its parent lay it out.
  document.documentElement?.getBoundingClientRect();
  const matches = innerWidth > 0 ? findAll(target) : undefined;
  return matches?.length ? (matches.rank ?? 0) : null;
}

/** @param {TargetArgs} args @returns {string[]} */
export function describeMatches({ target }) {
  return linesOf(findAll(target));
}

/** Matches that read alike are told apart by their rows. @param {Element[]} matches */
function linesOf(matches) {
  const listed = matches.slice(0, LISTED_MATCHES);
  const rows = listed.map((match) => flatClosest(flatParent(match), (box) => safeDom.matches(box, ROW_SELECTOR)));
  const lines = listed.map((match) => describe(match));
  const areAlike = new Set(lines.map((line) => line.replace(/^\[\d+\]/, ""))).size < lines.length;
  return lines.map((line, index) => {
    const row = areAlike && new Set(rows).size > 1 && rows[index];
    return row ? `${line} in ${quote(startOfText(row))}` : line;
  });
}

/** Like `targetElement`, for any number of matches. @param {Target | undefined} target @returns {Element[]} */
export function targetElements(target) {
  if (!target) return [document.documentElement];
  if (target.ref !== undefined) return [targetElement(target)];
  const matches = target.locator ? findByLocator(target.locator) : findAll(target);
  const mayBeInFrame = target.selector === undefined && !target.locator && target.frameId === undefined;
  if (!matches.length && mayBeInFrame && window.length) throw new Failure("elsewhere", "");
  return matches;
}
