// The browser tells a person why it does not submit a form in a bubble, which is no part of the page.

import { quote } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { noteForAction } from "../core/action.js";
import { afterPageListeners } from "../dom/events.js";
import { invalidFieldOf, isSubmitButton } from "../dom/forms.js";

/** Enter in a field also clicks the form's button. @param {Event} event A click, being captured at the window. */
export function noteInvalidForm(event) {
  const button = event.composedPath().find(isSubmitButton);
  if (!button) return;
  afterPageListeners(event, () => {
    const field = button.form && invalidFieldOf(button.form, button);
    if (field) noteForAction({ code: "formNotSent", reason: `${describe(field)}: ${quote(field.validationMessage)}` });
  });
}
