import { inputCommand, isInterruption } from "../action.js";
import { chooseOptions, fillControl, setChecked } from "../controls.js";
import { Failure } from "../failure.js";
import { callFrame } from "../frames.js";
import { plainKey, sendKeys } from "../keys.js";
import { clickAt } from "../pointer.js";
import { callTarget } from "../targets.js";

// Once a field has failed the form will not be sent, so the others are not waited for at length.
const AFTER_FAILURE_MS = 500;

/** @typedef {import("../call.js").TabCall} TabCall @typedef {"trusted" | "dom"} Mode */
/** @typedef {{ref: number, frameId: number, line?: string}} Filled */

/**
 * @param {TabCall} call
 * @param {{fields: {target: object, value: any}[], submit: boolean}} args
 * @param {Mode} mode
 */
async function fillForm(call, { fields, submit }, mode) {
  const patience = call.patience - Date.now();
  /** @type {(Filled | Failure)[]} */
  let outcomes = [];
  let failed = false;
  for (const [index, { target, value }] of fields.entries()) {
    call.patience = Math.min(call.deadline, Date.now() + (failed ? AFTER_FAILURE_MS : patience));
    try {
      if (index && call.action?.navigation())
        throw new Failure("stale_ref", "the page is navigating. Fill the rest after that.");
      outcomes.push(await fillControl(call, target, value, mode));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // A dialog or a navigation is the last field's effect, unless it keeps the form from being sent.
      if (isInterruption(error) && !failed && !submit && index === fields.length - 1) throw error;
      failed = true;
      outcomes.push(error);
    }
  }
  const filled = outcomes.flatMap((outcome) => (outcome instanceof Failure ? [] : outcome));
  if (submit || fields.length > 1) {
    const undone = await undoneFields(call, filled, submit && !failed);
    outcomes = outcomes.map((outcome) => (outcome instanceof Failure ? outcome : (undone.get(outcome.ref) ?? outcome)));
  }
  const lines = outcomes.map((outcome, index) => `field ${index + 1}: ${describeOutcome(outcome)}`);
  const failures = outcomes.filter((outcome) => outcome instanceof Failure);
  if (failures.length) {
    const summary = `${failures.length} of ${fields.length} fields failed${submit ? ", so the form was not submitted" : ""}`;
    // `perform` takes a dialog for the effect of an action that has arrived, but this one is incomplete.
    call.action?.nextStep();
    throw new Failure(failures[0].code, [`${summary}. Mend those.`, ...lines].join("\n"));
  }
  // A note, as an outcome would be lost with the page that submitting replaces.
  call.tab.note(lines.join("\n"));
  if (!submit) return;
  call.action?.nextStep();
  await submitForm(call, filled, mode);
}

/** @param {Filled | Failure} outcome */
function describeOutcome(outcome) {
  if (outcome instanceof Failure) return `${outcome.code}: ${outcome.message}`;
  return outcome.line ? `set; ${outcome.line}` : "set";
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
    if (call.action?.navigation() || !call.tab.links.has(frameId)) continue;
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
  if (button !== undefined) await clickAt(call, { ref: button, frameId }, { mode });
  if (field !== undefined) await sendKeys(call, { ref: field, frameId }, [plainKey("Enter", 13, "\r")], { mode });
}

/**
 * @param {TabCall} call
 * @param {{target: object, action: string}} args
 * @param {Mode} mode
 */
async function secondaryAction(call, { target, action }, mode) {
  const state = action === "Expand" || action === "Collapse" ? "expanded" : "number";
  const { ref, frameId, role, value } = await callTarget(call, target, "readState", { state });
  if (value === (action === "Expand")) return;
  const arrows = {
    Expand: ["ArrowRight", 39],
    Collapse: ["ArrowLeft", 37],
    Increment: ["ArrowUp", 38],
    Decrement: ["ArrowDown", 40],
  };
  const [key, keyCode] = /** @type {[string, number]} */ (arrows[/** @type {keyof typeof arrows} */ (action)]);
  // A click on an open tree item would land on one of its children.
  if (state === "number" || role === "treeitem")
    await sendKeys(call, { ref, frameId }, [plainKey(key, keyCode)], { mode });
  else await clickAt(call, { ref, frameId }, { mode });
  await callFrame(call, frameId, "confirmStateChange", { ref, state, from: value });
}

/** @type {import("../call.js").Commands} */
export const commands = {
  fill: inputCommand(
    async (call, { target, value }, mode) => (await fillControl(call, target, value, mode, true)).line,
  ),
  fillForm: inputCommand(fillForm),
  select: inputCommand((call, { target, choice }, mode) => chooseOptions(call, target, choice, mode)),
  setChecked: inputCommand((call, { target, checked }, mode) => setChecked(call, target, checked, mode)),
  secondaryAction: inputCommand(secondaryAction),
};
