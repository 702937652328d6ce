// Checking boxes and choosing options, which take several steps in the page.

import { Failure, failedWith, ignore } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";
import { asStep, isInterruption } from "./action.js";
import { plainKey, sendKeys } from "./keys.js";
import { clickAt } from "./pointer.js";

/** @import { ControlNote, FindOptionArgs, FoundOption, Leaving, OptionChoice, StateValue, Surplus, Target, WantedOption } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Mode } from "./action.js" */

/** @typedef {{mode: Mode, leave?: Leaving}} Choosing */

// Long enough for a page that waits for a pause in the typing.
const SUGGESTIONS_MS = 400;
const SUGGESTIONS_LOAD_MS = 2000;
// For an option to come to rest, however long it took to find.
const OPTION_READY_MS = 2000;
const MOST_ATTEMPTS = 3;

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {boolean} checked
 * @param {Mode} mode
 */
export async function checkControl(call, target, checked, mode) {
  const { ref, face = ref, frameId, role, value } = await callTarget(call, target, "readState", { state: "checked" });
  if (value && !checked && role === "radio") {
    throw new Failure("value_rejected", "a radio button cannot be unchecked. Check another of its group.");
  }
  /** @type {StateValue | null | undefined} */
  let from = value;
  // A mixed checkbox may pass through the other state first.
  for (let clicks = value === "mixed" ? 2 : 1; from !== checked && from !== null && from !== undefined; clicks--) {
    if (!clicks) throw new Failure("value_rejected", `the control went to ${from}, not ${checked}. Click it again.`);
    const confirm = () =>
      callFrame(call, frameId, "confirmStateChange", { ref, state: "checked", from: from ?? false });
    await clickAt(call, { ref: face, frameId }, { mode });
    from = await confirm().catch(async (error) => {
      // What is drawn around a hidden box may be no more than a picture of it.
      if (face === ref || !failedWith(error, "value_rejected")) throw error;
      await sendKeys(call, { ref, frameId }, [{ ...plainKey(" ", 32, " "), code: "Space" }], { mode });
      return confirm();
    });
  }
}

/**
 * @param {TabCall} call
 * @param {Target} target
 * @param {OptionChoice} choice
 * @param {Choosing & {mayAdd?: boolean}} options `mayAdd`: a text that is no option may be added as one, where the list offers that.
 * @returns {Promise<ControlNote | undefined>}
 */
export async function chooseOptions(call, target, choice, { mayAdd = false, ...options }) {
  const { custom, frameId } = await callTarget(call, target, "select", { choice, mayAdd });
  return custom && chooseCustom(call, frameId, custom, options);
}

/**
 * After text was filled into a combobox, chooses the option for it, unless the text stands by itself.
 * @param {TabCall} call @param {number} frameId @param {OptionChoice} choice
 * @param {Choosing & {note?: ControlNote}} options `note` is what filling the text had to say.
 * @returns {Promise<ControlNote | undefined>}
 */
export async function followSuggestions(call, frameId, choice, { note, ...options }) {
  const limit = Date.now() + SUGGESTIONS_LOAD_MS;
  for (let loading = true; loading && Date.now() < limit; loading = Boolean(call.action?.requests.size))
    if (await callFrame(call, frameId, "awaitSuggestion", { ms: SUGGESTIONS_MS })) break;
  const outcome = await callFrame(call, frameId, "textOutcome", {});
  return outcome.choose ? chooseCustom(call, frameId, choice, options) : (note ?? outcome.note);
}

/** @param {TabCall} call @param {number} frameId @param {OptionChoice} choice @param {Choosing} options */
async function chooseCustom(call, frameId, { by, wanted: given }, { mode, leave }) {
  try {
    // An empty text names an option without a label or value, and otherwise asks for no choice.
    const isEmpty = given.length === 1 && given[0] === "";
    const wanted = isEmpty && !(await offers(call, frameId, { by, wanted: "" }, mode)) ? [] : given;
    for (const mayClear of [true, false]) {
      for (const [index, one] of wanted.entries()) {
        const choosing = chooseOption(call, frameId, { by, wanted: one }, mode);
        await (index < wanted.length - 1 ? asStep(call, choosing) : choosing);
      }
      if (!(await removeSurplus(call, frameId, mayClear, mode)) || !wanted.length) break;
    }
  } catch (error) {
    if (error instanceof Failure && !isInterruption(error) && !call.failure)
      await callFrame(call, frameId, "abandonChoice", {}).catch(ignore);
    throw error;
  }
  return (await callFrame(call, frameId, "finishChoice", { leave })) ?? undefined;
}

/** @param {TabCall} call @param {number} frameId @param {WantedOption} option @param {Mode} mode */
async function offers(call, frameId, option, mode) {
  const look = () => callFrame(call, frameId, "findOption", { ...option, way: "look" });
  let found = await look();
  if (found.opener !== undefined) {
    await openList(call, frameId, found.opener, mode);
    found = await look();
  }
  return found.chosen || found.option !== undefined;
}

/**
 * Takes out the options that a select for several had before.
 * @param {TabCall} call @param {number} frameId @param {boolean} mayClear @param {Mode} mode
 * @returns {Promise<boolean>} whether all had to be taken out, the wanted ones too
 */
async function removeSurplus(call, frameId, mayClear, mode) {
  for (let mayOpen = true, misses = 0; ; ) {
    /** @type {Surplus} */
    const surplus = await callFrame(call, frameId, "findSurplus", { mayOpen, mayClear, missed: misses > 0 });
    if (surplus.opener === undefined && surplus.press === undefined) return Boolean(surplus.cleared);
    try {
      if (surplus.opener !== undefined) await openList(call, frameId, surplus.opener, mode);
      else if (surplus.press !== undefined) await asStep(call, press(call, frameId, surplus.press, mode));
      misses = 0;
    } catch (error) {
      // A select may draw all its chips anew a moment after one has changed.
      if (surplus.press === undefined || !failedWith(error, "stale_ref") || ++misses >= MOST_ATTEMPTS) throw error;
    }
    mayOpen = surplus.opener === undefined;
  }
}

/** @param {TabCall} call @param {number} frameId @param {number} ref @param {Mode} mode */
function press(call, frameId, ref, mode) {
  call.targetDeadline = Math.max(call.targetDeadline, Math.min(call.deadline, Date.now() + OPTION_READY_MS));
  return clickAt(call, { ref, frameId }, { mode });
}

/**
 * Clicks an option, or chooses it with the keyboard if that has no effect.
 * @param {TabCall} call @param {number} frameId @param {WantedOption} option @param {Mode} mode
 */
async function chooseOption(call, frameId, option, mode) {
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    const found = await revealOption(call, frameId, option, mode);
    if (found.option === undefined) return;
    try {
      await press(call, frameId, found.option, mode);
    } catch (error) {
      // The list was drawn anew, as when the answer to a search comes.
      if ((failedWith(error, "stale_ref") || failedWith(error, "not_visible")) && attempt < MOST_ATTEMPTS) continue;
      throw error;
    }
    let outcome = await callFrame(call, frameId, "confirmOption", {});
    if (outcome === "ignored" && (await callFrame(call, frameId, "highlightOption", {}))) {
      await sendKeys(call, null, [plainKey("Enter", 13, "\r")], { mode });
      outcome = await callFrame(call, frameId, "confirmOption", {});
    }
    if (outcome === "taken") return;
    // Otherwise it was chosen before, without a sign of that, and the click took it out.
    if (outcome === "ignored") break;
  }
  await callFrame(call, frameId, "rejectOption", {});
}

/** @param {TabCall} call @param {number} frameId @param {number} opener @param {Mode} mode */
async function openList(call, frameId, opener, mode) {
  await asStep(call, press(call, frameId, opener, mode));
  await callFrame(call, frameId, "awaitList", {});
}

/**
 * Opens the list, and searches and scrolls it until the option shows.
 * @param {TabCall} call @param {number} frameId @param {WantedOption} option @param {Mode} mode
 * @returns {Promise<FoundOption>} With no `option` if it is chosen already.
 */
async function revealOption(call, frameId, option, mode) {
  call.action?.nextStep();
  /** @type {FindOptionArgs["way"][]} */
  const ways = ["search", "scroll", "unfilter"];
  let found = await callFrame(call, frameId, "findOption", { ...option, way: "look" });
  if (found.opener !== undefined) {
    await openList(call, frameId, found.opener, mode);
    ways.unshift("look");
  }
  for (const way of ways) {
    if (found.chosen || found.option !== undefined) break;
    found = await callFrame(call, frameId, "findOption", { ...option, way });
  }
  if (!found.chosen && found.option === undefined) await callFrame(call, frameId, "explainMissingOption", option);
  return found;
}
