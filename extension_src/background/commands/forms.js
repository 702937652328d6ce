import { Failure } from "../../shared/failure.js";
import { isInterruption, performInput } from "../actions/action.js";
import { checkControl, chooseOptions } from "../actions/choices.js";
import { fillControl } from "../actions/controls.js";
import { afterEditTimers } from "../actions/edit-timers.js";
import { setExpanded } from "../actions/expanding.js";
import { afterField, afterRequests } from "../actions/field-requests.js";
import { plainKey, sendKeys } from "../actions/keys.js";
import { clickAt } from "../actions/pointer.js";
import { enterSecret } from "../actions/secret-entry.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";

/** @import { ControlNote, FillFormArgs, SecondaryActionArgs } from "../../shared/protocol.js" */
/** @import { Mode } from "../actions/action.js" */
/** @import { Command, TabCall } from "../core/call.js" */

// Once a field has failed the form will not be sent, so the others are not waited for at length.
const AFTER_FAILURE_MS = 500;

/** @typedef {{ref: number, frameId: number, note?: ControlNote}} Filled */

/**
 * @param {TabCall} call
 * @param {FillFormArgs} args
 * @param {Mode} mode
 */
async function fillFields(call, { fields, submit }, mode) {
  const targetWaitMs = call.targetDeadline - Date.now();
  /** @type {(Filled | Failure)[]} */
  let outcomes = [];
  let failed = false;
  const order = [...fields.keys()];
  for (const [turn, index] of order.entries()) {
    const { target, value, secret } = fields[index];
    const last = outcomes[order[turn - 1]];
    if (last && !(last instanceof Failure)) await afterField(call, last.frameId, target, value);
    call.targetDeadline = Math.min(call.deadline, Date.now() + (failed ? AFTER_FAILURE_MS : targetWaitMs));
    call.action?.nextStep();
    try {
      if (turn && call.action?.navigation())
        throw new Failure("stale_ref", "the page is navigating. Fill the rest after that.");
      const leave = { next: fields[order[turn + 1]]?.target, submits: submit };
      const filling = secret
        ? enterSecret(call, target, secret, { leave })
        : fillControl(call, target, value, mode, { watch: true, leave });
      outcomes[index] = await filling;
      // The start of a range cannot pass its old end, so it gets another try once the end has moved.
      const previous = index - 1;
      if (order[turn - 1] === previous && mayBeRangeStart(outcomes[previous], fields[previous]?.value, value))
        order.splice(turn + 1, 0, previous);
      failed = outcomes.some((one, at) => one instanceof Failure && at !== order[turn + 1]);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // A dialog or a navigation is the last field's effect, unless it keeps the form from being sent.
      if (isInterruption(error) && call.action?.arrived && !failed && !submit && turn === order.length - 1) {
        noteFields(call, outcomes);
        throw error;
      }
      failed = true;
      outcomes[index] = error;
    }
  }
  const filled = outcomes.flatMap((outcome) => (outcome instanceof Failure ? [] : outcome));
  if (submit && !failed) {
    call.action?.nextStep();
    await afterEditTimers(call);
  }
  if (!failed && (submit || fields.length > 1)) await afterRequests(call);
  if (submit || fields.length > 1) {
    const undone = await undoneFields(call, filled, submit && !failed);
    outcomes = outcomes.map((outcome) => (outcome instanceof Failure ? outcome : (undone.get(outcome.ref) ?? outcome)));
  }
  noteFields(call, outcomes);
  const failures = outcomes.filter((outcome) => outcome instanceof Failure);
  if (failures.length) {
    const summary = `${failures.length} of ${fields.length} fields failed${submit ? ", so the form was not submitted" : ""}`;
    // `perform` takes a dialog for the effect of an action that has arrived, but this one is incomplete.
    call.action?.nextStep();
    const lines = outcomes.flatMap((one, index) =>
      one instanceof Failure ? `field ${index + 1}: ${one.code}: ${one.message}` : [],
    );
    throw new Failure(failures[0].code, [`${summary}. Mend those.`, ...lines].join("\n"), failures[0].detail);
  }
  if (!submit) return;
  call.action?.nextStep();
  await submitForm(call, filled, mode);
}

/** @param {Filled | Failure | undefined} outcome of the first @param {...unknown} values of two fields in a row */
function mayBeRangeStart(outcome, ...values) {
  const isNumberOrDate = (/** @type {unknown} */ value) =>
    typeof value === "string" && /^(?=.*\d)[\P{L}T]{1,40}$/u.test(value);
  return outcome instanceof Failure && outcome.code === "value_rejected" && values.every(isNumberOrDate);
}

/** A note, as an outcome would be lost with the page that submitting replaces. @param {TabCall} call @param {(Filled | Failure)[]} outcomes */
function noteFields(call, outcomes) {
  const fields = outcomes.flatMap((one, index) =>
    one instanceof Failure ? [] : { number: index + 1, note: one.note },
  );
  if (fields.length) call.tab.note({ code: "fieldsSet", fields });
}

/** The refs by frame, the form's frame first: card fields sit in frames of their own, inside the page's form. @param {Filled[]} filled */
function refsByFrame(filled) {
  const frames = new Set(
    filled
      .map(({ frameId }) => frameId)
      .reverse()
      .sort((a, b) => Number(a !== 0) - Number(b !== 0)),
  );
  return [...frames].map((frameId) => ({
    frameId,
    refs: filled.filter((field) => field.frameId === frameId).map(({ ref }) => ref),
  }));
}

/**
 * @param {TabCall} call
 * @param {Filled[]} filled
 * @param {boolean} submit
 * @returns {Promise<Map<number, Failure>>} By ref.
 */
async function undoneFields(call, filled, submit) {
  const undone = new Map();
  for (const [index, { frameId, refs }] of refsByFrame(filled).entries()) {
    if (call.action?.navigation() || !call.tab.ports.has(frameId)) continue;
    try {
      for (const { ref, message } of await callFrame(call, frameId, "reviewFields", { refs, leave: submit && !index }))
        undone.set(ref, new Failure("value_rejected", message));
    } catch (error) {
      // The step after this one meets it too.
      if (!isInterruption(error)) throw error;
    }
  }
  return undone;
}

/**
 * @param {TabCall} call
 * @param {Filled[]} filled
 * @param {Mode} mode
 */
async function submitForm(call, filled, mode) {
  const [{ frameId, refs }] = refsByFrame(filled);
  const { button, field, leaving } = await callFrame(call, frameId, "prepareSubmit", { refs });
  // The last field may have sent the form by itself.
  if (leaving || call.action?.navigation()) {
    const remedy = "Take a snapshot to see whether it still has to be.";
    throw new Failure(
      "stale_ref",
      `every field was set, but then the page navigated, so the form was not submitted. ${remedy}`,
    );
  }
  // Leaving the last field may have started more.
  await afterEditTimers(call);
  if (button !== undefined) await clickAt(call, { ref: button, frameId }, { mode });
  if (field !== undefined) await sendKeys(call, { ref: field, frameId }, [plainKey("Enter", 13, "\r")], { mode });
}

/**
 * @param {TabCall} call
 * @param {SecondaryActionArgs} args
 * @param {Mode} mode
 */
async function stepControl(call, { target, action }, mode) {
  if (action === "Expand" || action === "Collapse")
    return void (await setExpanded(call, target, action === "Expand", mode));
  const state = "number";
  const { ref, frameId, value } = await callTarget(call, target, "readState", { state });
  const arrow = action === "Increment" ? plainKey("ArrowUp", 38) : plainKey("ArrowDown", 40);
  await sendKeys(call, { ref, frameId }, [arrow], { mode });
  await callFrame(call, frameId, "confirmStateChange", { ref, state, from: value });
}

/** @type {Command<"fill">} */
export async function fill(args, call) {
  return performInput(call, args, async (mode) => {
    if (args.secret) return void (await enterSecret(call, args.target, args.secret));
    return (await fillControl(call, args.target, args.value, mode, { watch: true, last: true })).note;
  });
}

/** @type {Command<"fillForm">} */
export async function fillForm(args, call) {
  return performInput(call, args, (mode) => fillFields(call, args, mode));
}

/** @type {Command<"select">} */
export async function select(args, call) {
  return performInput(call, args, (mode) => chooseOptions(call, args.target, args.choice, { mode }));
}

/** @type {Command<"setChecked">} */
export async function setChecked(args, call) {
  return performInput(call, args, (mode) => checkControl(call, args.target, args.checked, mode));
}

/** @type {Command<"secondaryAction">} */
export async function secondaryAction(args, call) {
  return performInput(call, args, (mode) => stepControl(call, args, mode));
}
