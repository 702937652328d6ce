// The end of `fill_form`: seeing that every field still holds its value, and sending the form.

import { Failure, quote } from "../../shared/failure.js";
import { checkEnabled } from "../act/actionability.js";
import { buttonOfForm, buttonOfRow, checkOtherButtons, isShownButton } from "../act/submit-button.js";
import { describe } from "../aria/describe.js";
import { currentAction, noteArrival, noteForAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { nextTask } from "../core/waiting.js";
import { isTextField, takesFocus } from "../dom/editable.js";
import { afterPageListeners } from "../dom/events.js";
import { defaultButtonOf, formOwnerOf, invalidFieldOf, submitsOnEnter } from "../dom/forms.js";
import { queryDeep } from "../dom/query.js";
import { isReused, refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isSecret } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { moveFocus } from "../input/focus.js";
import { rejectedValue, undoneValue, wasUndone } from "./read-back.js";
import { filledField, followRedrawnFields } from "./redrawn-fields.js";
import { endWatch } from "./watch.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { FieldRefs, ReviewFieldsArgs, Submission, UndoneField } from "../../shared/protocol.js" */

/** @param {Element} box */
function hasButton(box) {
  const buttons = [...safeDom.all(box, "button, [role=button], input:is([type=submit], [type=button])")];
  return buttons.some((one) => isVisible(one) && (one instanceof HTMLInputElement || one.textContent.trim()));
}

/** @param {number[]} refs */
function fieldsOf(refs) {
  return refs.flatMap((ref) => filledField(ref) ?? []);
}

/** @param {Element[]} fields */
function formOf(fields) {
  return fields.map(formOwnerOf).findLast((owner) => owner?.isConnected);
}

/**
 * The fields that the page has undone, with the reason. `leave` first moves the focus as the press on the button will.
 * @param {ReviewFieldsArgs} args @returns {Promise<UndoneField[]>}
 */
export async function reviewFields({ refs, leave }) {
  followRedrawnFields({ refs });
  const fields = fieldsOf(refs);
  const form = leave && !currentAction()?.leaving ? formOf(fields) : undefined;
  const button = form && buttonOfForm(form);
  if (button && isVisible(button)) moveFocus(takesFocus(button) ? button : null);
  // A form that a script submits starts its navigation a task later.
  await nextTask();
  if (!currentAction() || currentAction()?.leaving) return [];
  return refs.flatMap((ref) => {
    const field = filledField(ref);
    if (!field || !wasUndone(field)) return [];
    // This failure is the one time that it stops the form.
    endWatch(field);
    return { ref, message: undoneValue(field).message };
  });
}

/**
 * How the form of the filled fields is sent: by a click on `button`, by Enter in `field`, or already, from here.
 * @param {FieldRefs} args @param {PageCall} call @returns {Submission}
 */
export function prepareSubmit({ refs }, call) {
  if (currentAction()?.leaving) return { leaving: true };
  const fields = fieldsOf(refs);
  const form = formOf(fields);
  // A form inside a row is sent for whichever item that row shows.
  const reused = refs.find((ref) => filledField(ref)?.isConnected && isReused(ref));
  if (reused !== undefined)
    throw new Failure(
      "stale_ref",
      `ref ${reused} now stands for another item, so the form was not submitted. Take a new snapshot.`,
    );
  const field = fields.findLast((control) => control instanceof HTMLInputElement && isTextField(control));
  if (form) checkSentTogether(fields, form);
  const button = form && (buttonOfRow(fields, form) ?? buttonOfForm(form));
  const dialog = fields[0] && safeDom.closest(fields[0], "dialog, [role$=dialog]");
  // Such a dialog often takes no notice of Enter or of `submit`.
  if (!button && dialog && hasButton(dialog)) noteForAction({ code: "dialogHasButtons" });
  else if (!form && field) noteForAction({ code: "sentWithEnter" });
  if (!form) {
    if (field) return { field: refOf(field) };
    throw new Failure("not_found", "these fields are in no form. Click the page's own button.");
  }
  const invalid = invalidFieldOf(form, button);
  if (invalid) {
    throw rejectedValue(invalid, `stops the form: ${quote(invalid.validationMessage)}. Mend that, then submit.`);
  }
  // A custom element's own input is not the form's, and only that element knows whether it stops the form.
  const [inner] =
    form.noValidate || button?.formNoValidate ? [] : queryDeep(form, ":is(input, select, textarea):invalid");
  if (inner) emit("note", { code: "formMayBeInvalid", control: describe(inner) });
  if (button) checkOtherButtons(form, button);
  if (button && isShownButton(button)) return { button: refOf(button) };
  if (!button && field && !hasActionOrMethod(form) && submitsOnEnter(form) && !isSecret(field))
    return { field: refOf(field) };
  if (button) checkEnabled(button, {});
  noteArrival(call);
  if (button) button.click();
  else submitWithoutButton(form);
  return {};
}

/** Sending one form loses what was entered in another. @param {Element[]} fields @param {HTMLFormElement} form */
function checkSentTogether(fields, form) {
  const others = fields.filter((field) => field.isConnected && formOwnerOf(field) !== form);
  const apart = others.find((field) => {
    const owner = formOwnerOf(field);
    return owner && (hasActionOrMethod(owner) || defaultButtonOf(owner));
  });
  if (apart) {
    const remedy = "Nothing was submitted. Fill and submit one form at a time.";
    throw new Failure("ambiguous_target", `${describe(apart)} is in another form than the last field. ${remedy}`);
  }
  if (others.length && hasActionOrMethod(form))
    emit("note", { code: "fieldOutsideForm", control: describe(others[0]) });
}

/** @param {HTMLFormElement} form */
function hasActionOrMethod(form) {
  return safeDom.matches(form, "[action], [method]");
}

/**
 * A form with neither a button nor an `action` is sent by the page's own code. The browser would load the same page
 * again, with every value, passwords too, in its URL.
 * @param {HTMLFormElement} form
 */
function submitWithoutButton(form) {
  let unhandled = false;
  const listening = new AbortController();
  const stop = (/** @type {Event} */ event) => {
    event.preventDefault();
    unhandled = true;
  };
  if (!hasActionOrMethod(form)) {
    const options = { capture: true, signal: listening.signal };
    form.getRootNode().addEventListener("submit", (event) => afterPageListeners(event, stop), options);
  }
  HTMLFormElement.prototype.requestSubmit.call(form);
  listening.abort();
  if (unhandled) {
    throw new Failure(
      "not_found",
      "the form has no submit button, so it was not submitted. Click the page's own button.",
    );
  }
}
