// Tells the background which element a call's target led to, for the journal, the popup and routines. It is described
// at once, as the action may change the element or end the document.

import { hasPointerAttribute, LONGEST_NAME } from "../aria/describe.js";
import { nameWithoutValues } from "../aria/names.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { sendWithNextMessage } from "../core/port.js";
import { withReadCache } from "../core/read-cache.js";
import { clipText } from "../core/text.js";
import { flatClosest } from "../dom/flat-tree.js";
import { hasPressListener } from "../dom/listeners.js";
import { safeDom } from "../dom/safe-dom.js";
import { buttonAround, fingerprintOf, PART_ROLES } from "./fingerprint.js";

/** @import { Fingerprint, Target } from "../../shared/protocol.js" */
/** @import { Description } from "../dom/description.js" */

// Something to click that has no role is named by its text only if that is as short as a label.
const LONGEST_LABEL = 40;

let lastReported = "";

/** @param {Element} element */
function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element));
}

/** An icon or a word inside a button stands for the button. @param {Element} element */
export function controlAround(element) {
  return (PART_ROLES.has(roleOf(element)) && flatClosest(element, isControl)) || element;
}

/**
 * The role and name of a description, as a snapshot computes them. Only a control is named by its content.
 * @param {Element} element @returns {Pick<Description, "role" | "name">}
 */
function roleAndName(element) {
  const role = roleOf(element);
  const isClickable =
    ["generic", "none"].includes(role) &&
    (hasPointerAttribute(element) || hasPressListener(element) || getComputedStyle(element).cursor === "pointer");
  const hasLabelInside = isClickable ? safeDom.text(element).trim().length <= LONGEST_LABEL : isControl(element);
  const name = nameWithoutValues(element, role, hasLabelInside && !safeDom.matches(element, ":read-write"));
  return { role: isClickable ? "clickable" : role, name: clipText(name, LONGEST_NAME) };
}

/** @param {Target} target @param {Element} found @returns {Fingerprint} */
function fingerprintFor({ x, y }, found) {
  const element = buttonAround(found);
  // On a canvas or a slider, it matters where the point lay.
  const isPressedAnywhere = isControl(element) && roleOf(element) !== "slider";
  if (x === undefined || y === undefined || isPressedAnywhere) return fingerprintOf(element);
  const { left, top } = safeDom.rect(element);
  const offset = [x - left - element.clientLeft, y - top - element.clientTop].map(Math.round);
  return { ...fingerprintOf(element), offset: [offset[0], offset[1]] };
}

/** @param {Target} target Its `report` stays the same while an action looks for it again. @param {Element} element */
export function reportFound(target, element) {
  const { report } = target;
  if (!report || report === lastReported) return;
  lastReported = report;
  withReadCache(() => {
    const fingerprint = target.fingerprint ? fingerprintFor(target, element) : undefined;
    sendWithNextMessage({ report, ...roleAndName(controlAround(element)), fingerprint });
  });
}
