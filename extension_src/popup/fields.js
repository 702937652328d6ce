// The popup's fields. Each has the id of its setting and saves as it is edited, as a popup can close at any moment.

import { saveSettings, settings } from "../background/policy/settings.js";
import { byId, setText } from "./view.js";

/** @import { Settings } from "../background/policy/settings.js" */

/** @typedef {keyof Settings} Key */

const fields = /** @type {HTMLInputElement[]} */ ([
  ...document.querySelectorAll(".setting :is(input, select), #enabled"),
]);

/** @param {HTMLInputElement} field */
function saveField(field) {
  if (!field.validity.valid) return;
  const text = field.id === "promptText" ? field.value : field.value.trim();
  saveSettings({
    [field.id]: field.type === "checkbox" ? field.checked : field.type === "number" ? Number(text) : text,
  });
}

export function drawFields() {
  for (const field of fields) {
    const value = settings[/** @type {Key} */ (field.id)];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field !== document.activeElement) field.value = field.id === "port" && !value ? "" : String(value);
  }
  setText(byId("enabled-text"), settings.enabled ? "On" : "Off");
}

export function watchFields() {
  for (const field of fields) {
    // Half a port number would make the extension connect to some other program.
    if (field.id !== "port") field.addEventListener("input", () => saveField(field));
    field.addEventListener("change", () => field.reportValidity() && saveField(field));
  }
}
