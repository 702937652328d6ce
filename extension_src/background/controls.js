// Setting controls whose value takes more than one step in the page.

import { asStep } from "./action.js";
import { Failure } from "./failure.js";
import { callFrame } from "./frames.js";
import { plainKey, sendKeys, sendTrusted } from "./keys.js";
import { clickAt } from "./pointer.js";
import { callTarget } from "./targets.js";

const LIST_OPENS_MS = 250;
const LIST_LOADS_MS = 2000;

/**
 * @typedef {import("./call.js").TabCall} TabCall
 * @typedef {import("./targets.js").Target} Target
 * @typedef {"trusted" | "dom"} Mode
 * @typedef {{by: string, wanted: (string | number)[]}} Choice
 */

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {string | boolean | string[]} value
 * @param {Mode} mode
 * @param {boolean} [last] The action has no step after this.
 * @returns {Promise<{ref: number, frameId: number, line?: string}>} `line` tells of a value that came out otherwise.
 */
export async function fillControl(call, target, value, mode, last = false) {
  const step = await callTarget(call, target, "fill", { value, trusted: mode === "trusted" });
  const control = { ref: step.ref, frameId: step.frameId };
  if (step.next === "check") await setChecked(call, control, step.checked, mode);
  if (step.next === "choose") await chooseOptions(call, control, step.choice, mode);
  if (step.next !== "insert") return { ...control, line: step.line };
  const delivered = sendTrusted(call, "Input.insertText", [{ text: value }]);
  // The page takes the text in one task, so the next message can be on its way as soon as that has begun.
  await Promise.race([delivered, call.action?.nextArrival() ?? delivered]);
  // The debugger tells of the requests that the text set off before it answers.
  const confirmed = callFrame(call, control.frameId, "confirmFill", { settle: last });
  const [{ line, settled }] = await Promise.all([confirmed, delivered]);
  if (settled) call.action?.settled.set(control.frameId, settled);
  return { ...control, line };
}

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {boolean} checked
 * @param {Mode} mode
 */
export async function setChecked(call, target, checked, mode) {
  const { ref, frameId, role, value } = await callTarget(call, target, "readState", { state: "checked" });
  if (value && !checked && role === "radio") {
    throw new Failure("value_rejected", "a radio button cannot be unchecked. Check another of its group.");
  }
  // A mixed checkbox may pass through the other state first.
  for (let from = value, clicks = value === "mixed" ? 2 : 1; from !== checked && from !== null; clicks--) {
    if (!clicks) throw new Failure("value_rejected", `the control went to ${from}, not ${checked}. Click it again.`);
    await clickAt(call, { ref, frameId }, { mode });
    from = await callFrame(call, frameId, "confirmStateChange", { ref, state: "checked", from });
  }
}

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {Choice} choice
 * @param {Mode} mode
 */
export async function chooseOptions(call, target, choice, mode) {
  const { custom, frameId } = await callTarget(call, target, "select", { choice });
  if (custom === undefined) return;
  for (const wanted of choice.wanted) {
    const found = await revealOption(call, { ref: custom, frameId }, { by: choice.by, wanted }, mode);
    if (found.chosen) continue;
    await clickAt(call, { ref: found.option, frameId }, { mode });
    await callFrame(call, frameId, "confirmOption");
  }
  const misplaced = await callFrame(call, frameId, "misplacedOptions", choice);
  for (const ref of misplaced) await clickAt(call, { ref, frameId }, { mode });
  if (misplaced.length && (await callFrame(call, frameId, "misplacedOptions", choice)).length) {
    throw new Failure("value_rejected", "the list does not keep this set of options. Click them with a modifier key.");
  }
}

/**
 * Opens a custom select, and searches it if the option is not on show. A failure leaves it as it was found.
 * @param {TabCall} call
 * @param {{ref: number, frameId: number}} control
 * @param {{by: string, wanted: string | number}} option
 * @param {Mode} mode
 * @returns {Promise<{option: number, chosen: boolean}>}
 */
async function revealOption(call, control, option, mode) {
  const { frameId } = control;
  /** @type {(ms: number, patientMs?: number) => Promise<any>} */
  const look = (ms, patientMs) => callFrame(call, frameId, "findOption", { ...option, ms, patientMs });
  call.action?.nextStep();
  let found = await look(0);
  const opens = found.option === undefined && !found.open;
  if (opens) {
    await asStep(call, clickAt(call, control, { mode }));
    found = await look(LIST_OPENS_MS, LIST_LOADS_MS);
  }
  const { search } = found;
  if (search && typeof option.wanted === "string") {
    const field = { ref: search.ref, frameId };
    await asStep(call, fillControl(call, field, option.wanted, mode));
    found = await look(LIST_LOADS_MS);
    if (found.option === undefined) await asStep(call, fillControl(call, field, search.value, mode));
  }
  if (found.option !== undefined) return found;
  // With no list open, Escape would close the dialog around the select.
  if (opens && (await look(0)).open) await asStep(call, sendKeys(call, null, [plainKey("Escape", 27)], { mode }));
  return callFrame(call, frameId, "explainMissingOption", option);
}
