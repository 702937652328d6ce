// This frame's part in an action: watching what it changes, and noticing what it sets off.

import { currentAction, endAction, noteForAction, noteLeaving, startAction } from "../core/action.js";
import { hasEditTimer } from "../core/edit-timers.js";
import { emit } from "../core/port.js";
import { nextMutation, nextTask } from "../core/waiting.js";
import { watchBusyIndicators } from "../dom/busy.js";
import { focusedElement, isTextField } from "../dom/editable.js";
import { afterScriptFades, watchFades } from "../dom/fades.js";
import { isSearchField } from "../dom/forms.js";
import { safeDom } from "../dom/safe-dom.js";
import { allowOnePopup } from "../input/popups.js";
import { watchChanges } from "../tree/changes.js";
import { watchPressedClasses } from "./class-changes.js";
import { noteInvalidForm } from "./form-validation.js";
import { noteFirstButton } from "./submit-button.js";
import { keepUnsavedWork } from "./unsaved-work.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ChangeWatch } from "../tree/changes.js" */
/** @import { Note, SettleArgs, Settled } from "../../shared/protocol.js" */

const LINGER_MS = 30;

/**
 * @typedef {object} Observed A quiet action watches nothing.
 * @property {ChangeWatch} [watch]
 * @property {string} lastChanges
 * @property {number} [undoMs]
 * @property {() => boolean} [isBusy]
 * @property {() => Promise<void>} [afterFades]
 * @property {() => Note | undefined} [classChanges]
 */

/** @type {Observed | undefined} What the current action has changed. */
let observed;

/**
 * Call just before acting, once the target is in view; `waitForActionable` does. Later calls change nothing.
 * @param {PageCall} call
 */
export function beginAction(call) {
  if (!call.action || currentAction()?.id === call.action.id) return;
  endAction();
  const watch = call.action.quiet ? undefined : watchChanges();
  const signal = startAction(call.action);
  const animations = watch ? document.getAnimations() : [];
  observed = {
    watch,
    lastChanges: "null",
    isBusy: watch && watchBusyIndicators(animations, signal),
    afterFades: watch && watchFades(animations),
    classChanges: watch && watchPressedClasses(signal),
  };
  signal.addEventListener("abort", () => {
    watch?.stop();
    observed = undefined;
  });
  const options = { capture: true, signal };
  addEventListener("click", noteInvalidForm, options);
  addEventListener("click", noteFirstButton, options);
  for (const type of ["pointerdown", "keydown", "beforeinput"])
    addEventListener(type, (event) => event.isTrusted && allowOnePopup(), options);
  window.navigation?.addEventListener(
    "navigate",
    (event) => event.destination.sameDocument || keepUnsavedWork(event) || noteLeaving(),
    options,
  );
  emit("began", call.action.id);
}

/** @param {number} delay */
export function onUndoTimer(delay) {
  if (observed) observed.undoMs = Math.max(observed.undoMs ?? 0, Number(delay) || 0);
}

/** @param {Element} field */
function maySearch(field) {
  const says = (/** @type {string} */ name) => /search|filter/i.test(safeDom.attribute(field, name) ?? "");
  return isTextField(field) && (isSearchField(field) || ["placeholder", "aria-label", "name"].some(says));
}

/**
 * What the action has changed and set off so far.
 * @param {SettleArgs} args @returns {Promise<Settled>}
 */
export async function settle({ waitForChange }) {
  const [action, seen] = [currentAction(), observed];
  // Two turns: frameworks render in a task that the handler queued, and their effects in the next.
  await nextTask();
  await nextTask();
  // After trusted input to a tab that is not selected, Chrome holds the page's idle callbacks until a frame is asked for.
  requestAnimationFrame(() => {});
  if (!action || !seen) return { changes: null, expected: [], notes: [] };
  await seen.afterFades?.();
  if (action.failure) throw action.failure;
  let changes = seen.watch?.changes() ?? null;
  if (await afterScriptFades()) changes = seen.watch?.changes() ?? null;
  if (waitForChange && JSON.stringify(changes) === seen.lastChanges) {
    await nextMutation(LINGER_MS);
    changes = seen.watch?.changes() ?? null;
  }
  const note = changes ? undefined : seen.classChanges?.();
  if (note) noteForAction(note);
  seen.lastChanges = JSON.stringify(changes);
  const searching = hasEditTimer() && maySearch(focusedElement());
  return { changes, busy: seen.isBusy?.(), searching, undoMs: seen.undoMs, ...action.takeReports() };
}
