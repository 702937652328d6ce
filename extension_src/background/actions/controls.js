// Setting a control. The page decides each step (content/controls/fill.js), and asks here for the input it cannot make.

import { platform } from "../../platform/index.js";
import { failedWith } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";
import { asStep } from "./action.js";
import { checkControl, chooseOptions, followSuggestions } from "./choices.js";
import { blockKeysOutside, sendKeys, sendTrusted } from "./keys.js";
import { clickAt } from "./pointer.js";

/** @import { ControlNote, FieldValue, FillStep, Leaving, OptionChoice, Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Mode } from "./action.js" */

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {FieldValue} value
 * @param {Mode} mode
 * @param {{watch?: boolean, leave?: Leaving, last?: boolean}} [options] `last`: the action has no step after this.
 * @returns {Promise<{ref: number, frameId: number, note?: ControlNote}>} `note` tells of a value that came out otherwise.
 */
export async function fillControl(call, target, value, mode, { watch = false, leave, last = false } = {}) {
  const first = await callTarget(call, target, "fill", { value, trusted: mode === "trusted", watch, leave });
  const { frameId } = first;
  /** @type {FillStep} */
  let step = first;
  let note;
  while (step.next) {
    const { fillId } = step;
    const inserting = step.next === "insert" ? insertText(call, frameId, String(value)) : undefined;
    if (step.choice) note = await choose(call, step, step.choice, frameId, { mode, leave });
    else await (inserting?.begun ?? operate(call, step, frameId, mode));
    if (fillId === undefined) break;
    // The debugger tells of the requests that the text set off before it answers.
    const continued = callFrame(call, frameId, "continueFill", { fillId, settle: last });
    [step] = await Promise.all([continued, inserting?.delivered]);
  }
  if (step.settled) call.action?.settled.set(frameId, step.settled);
  return { ref: step.ref, frameId, note: note ?? step.note };
}

/**
 * The page takes the text in one task, so the next message can be on its way as soon as that has `begun`.
 * @param {TabCall} call @param {number} frameId @param {string} text
 */
function insertText(call, frameId, text) {
  const unblock = blockKeysOutside(call, frameId);
  const delivered = sendTrusted(call, () => platform.keyboard.insertText(call.tab, text)).finally(unblock);
  return { delivered, begun: Promise.race([delivered, call.action?.nextArrival() ?? delivered]) };
}

/**
 * @param {TabCall} call @param {FillStep} step @param {OptionChoice} choice @param {number} frameId
 * @param {{mode: Mode, leave?: Leaving}} options
 */
function choose(call, { next, ref, note }, choice, frameId, options) {
  return next === "suggest"
    ? followSuggestions(call, frameId, choice, { ...options, note })
    : chooseOptions(call, { ref, frameId }, choice, { ...options, mayAdd: true });
}

/** @param {TabCall} call @param {FillStep} step @param {number} frameId @param {Mode} mode */
async function operate(call, step, frameId, mode) {
  const control = { ref: step.ref, frameId };
  if (step.next === "check") await checkControl(call, control, Boolean(step.checked), mode);
  if (step.next === "click") {
    const target = step.point ? { ...step.point, frameId } : control;
    await asStep(call, clickAt(call, target, { mode, clickCount: step.clickCount }));
  }
  if (step.next === "type" && step.strokes) {
    const typing = sendKeys(call, control, step.strokes, { mode, text: true });
    await (step.partial ? asStep(call, typing) : typing).catch((error) => {
      // The page reads the value back, and may know another way.
      if (!failedWith(error, "value_rejected")) throw error;
    });
  }
}
