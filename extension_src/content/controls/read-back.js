// Checking that a control holds the value that it was given: once the page has taken it, and at the end of the action.

import { Failure, quote } from "../../shared/failure.js";
import { commitAsByTab, leaveControl } from "../act/leave.js";
import { describe } from "../aria/describe.js";
import { currentAction } from "../core/action.js";
import { clipText } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { isSecret } from "../dom/secrets.js";
import { expectElsewhere } from "./shown-elsewhere.js";
import { isReformatOf } from "./value-matching.js";
import { watchValue } from "./watch.js";

/** @import { ChosenTarget } from "../act/chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { TextField } from "../dom/editable.js" */
/** @import { ControlNote, FillOperationArgs, FillStep } from "../../shared/protocol.js" */

export const STATE_CHANGE_MS = 500;
const FIELD_CHANGE_MS = 100;
const SHOWN_VALUE_CHARS = 300;

/** @typedef {Omit<FillOperationArgs, "target" | "value"> & {call: PageCall, chosen?: ChosenTarget, inCell?: boolean}} FillOptions */
/**
 * @template [Result=ControlNote | undefined] By default a note, if the value came out otherwise.
 * @typedef {AsyncGenerator<FillStep, Result, void>} FillSteps
 */
/** @typedef {"held" | "reformatted" | "elsewhere" | "lost"} Outcome A field for tags shows its text "elsewhere". */
/**
 * @typedef {object} Filling A control that has been given a value.
 * @property {Element} control
 * @property {string} before What it showed until then.
 * @property {string} [given]
 * @property {() => string} read What it shows.
 * @property {() => Outcome} outcome
 */

/** @type {WeakMap<Element, {action: number | undefined, isUndone: () => unknown}>} */
const filledControls = new WeakMap();

/** Call before the page can move the text elsewhere. @param {TextField} field @param {string} text @param {string} before @returns {Filling} */
export function fieldFilling(field, text, before) {
  const isElsewhere = expectElsewhere(field, text);
  return {
    control: field,
    before,
    given: text,
    read: () => field.value,
    outcome() {
      if (field.value === text) return "held";
      if (isReformatOf(field.value, text, before)) return "reformatted";
      return isElsewhere() ? "elsewhere" : "lost";
    },
  };
}

/**
 * @param {Element} control
 * @param {string} why
 */
export function rejectedValue(control, why) {
  return new Failure("value_rejected", `${describe(control)} ${why}`);
}

/** What a result may show of a control's value. @param {Element} control @param {string} value */
export function shownValue(control, value) {
  return isSecret(control) ? undefined : clipText(value, SHOWN_VALUE_CHARS);
}

/** @param {Element} control */
export function undoneValue(control) {
  return rejectedValue(control, "was set, but the page changed it again. Look at what the page says.");
}

/**
 * A page may clear a field as it is left, or when another is set.
 * @param {Element} control @param {() => unknown} isUndone
 */
export function expectToStay(control, isUndone) {
  filledControls.set(control, { action: currentAction()?.id, isUndone });
}

/** @param {Element} control */
export function wasSetInAction(control) {
  return filledControls.has(control) && filledControls.get(control)?.action === currentAction()?.id;
}

/** Whether the page has changed the value that the current action set. @param {Element} control */
export function wasUndone(control) {
  return control.isConnected && wasSetInAction(control) && filledControls.get(control)?.isUndone();
}

/** A page may draw its new state a moment later, so only a value that looks lost is waited for. @param {Filling} filling */
export function isTaken({ control, read, outcome }) {
  // An editor draws a frame or more later, and a tag may wait for the server.
  const ms = control instanceof HTMLInputElement && read() ? FIELD_CHANGE_MS : STATE_CHANGE_MS;
  return becomesTrue(() => outcome() !== "lost", ms);
}

/** Whether the value is taken, and stays when the control is left, if it is to be. @param {Filling} filling @param {FillOptions} options */
export async function isKept(filling, { leave, inCell }) {
  if (!(await isTaken(filling))) return false;
  if (leave) await leaveControl(filling.control, leave);
  else await commitAsByTab(filling.control, inCell);
  return isTaken(filling);
}

/**
 * Ends a fill: fails if the value is lost, and otherwise keeps an eye on it.
 * @param {Filling} filling @param {Pick<FillOptions, "watch">} options @param {string} [remedy]
 * @returns {ControlNote | undefined} a note, if the control holds anything but what it was given
 */
export function readBack(filling, { watch }, remedy = "Check what it accepts, and what the page says.") {
  const { control, before, read } = filling;
  const outcome = filling.outcome();
  if (outcome === "lost") {
    const holds = isSecret(control) ? "another value than was given" : quote(shownValue(control, read()));
    const state = read().trim() ? `${read() === before ? "still" : "now"} holds ${holds}` : "is empty";
    throw rejectedValue(control, `did not keep the value, and ${state}. ${remedy}`);
  }
  if (outcome === "elsewhere") {
    const [given, rest] = [filling.given?.trim() ?? "", read().trim()];
    // The first of a row of boxes keeps the start of the text.
    const keepsEnd = rest && given.endsWith(rest) && !given.startsWith(rest);
    return { code: keepsEnd ? "valuePartlyTaken" : "valueShownElsewhere" };
  }
  if (watch) {
    expectToStay(control, () => filling.outcome() === "lost");
    watchValue(filling);
  }
  return outcome === "held" ? undefined : { code: "valueDiffers", value: shownValue(control, read()) };
}
