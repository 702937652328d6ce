// Keeps an agent from following a link away from the person's unsaved work. Submitting a form is let through, as that
// is how work is saved. background/tabs/before-unload.js does the same for `navigate` and `close`.

import { Failure } from "../../shared/failure.js";
import { describeUnsavedWork } from "../../shared/unsaved-work.js";
import { filledFields } from "../aria/filled-fields.js";
import { failAction } from "../core/action.js";
import { config } from "../core/config.js";

function pageObjects() {
  const question = document.createEvent("BeforeUnloadEvent");
  question.initEvent("beforeunload", false, true);
  return !window.dispatchEvent(question) || Boolean(question.returnValue);
}

/** @param {NavigateEvent} event Of a navigation to another document. @returns {boolean} Whether it was cancelled. */
export function keepUnsavedWork(event) {
  const isLink = event.sourceElement?.matches("a, area") && event.downloadRequest === null;
  if (!config.mayHoldPersonsWork || !isLink || !event.cancelable) return false;
  if (!navigator.userActivation.hasBeenActive || !pageObjects()) return false;
  event.preventDefault();
  const remedy = "The link was not followed. `open` its address, or `navigate` there with `discard: true`.";
  failAction(new Failure("dialog_open", `${describeUnsavedWork(filledFields())} ${remedy}`));
  return true;
}
