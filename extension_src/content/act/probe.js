// Sees the probe that background/actions/probe.js sends ahead of a document's first trusted input, and keeps it from
// the page.

import { onRelease } from "../core/release.js";
import { focusedElement } from "../dom/editable.js";
import { isFrameElement } from "../dom/frames.js";

/** @import { ProbeArgs } from "../../shared/protocol.js" */

let inputGetsThrough = false;

/** @returns {boolean} Whether a probe is needed. */
export function expectProbe() {
  if (!inputGetsThrough) addEventListener("keyup", catchProbe, true);
  return !inputGetsThrough;
}

/** The same before a press. A probe goes where the focus is, and a page that has shown content needs none. */
export function expectProbeBeforePress() {
  if (window !== window.top || isFrameElement(focusedElement())) return false;
  return !performance.getEntriesByName("first-contentful-paint").length && expectProbe();
}

/** @param {KeyboardEvent} event */
function catchProbe(event) {
  if (!event.isTrusted || event.key !== "Unidentified") return;
  event.stopImmediatePropagation();
  endProbing();
}

function endProbing() {
  inputGetsThrough = true;
  removeEventListener("keyup", catchProbe, true);
}

onRelease(() => removeEventListener("keyup", catchProbe, true));

/** @param {ProbeArgs} args @returns {boolean} */
export function probeOutcome({ last }) {
  if (last) endProbing();
  return inputGetsThrough;
}
