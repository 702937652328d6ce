// While a tab is filmed its secret fields show dots, also those that the page would show as text.

import { withReadCache } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { TEXT_SECURITY } from "../dom/concealment.js";
import { queryDeep } from "../dom/query.js";
import { codeBoxes, isSecret } from "../dom/secrets.js";

/** @import { MaskArgs } from "../../shared/protocol.js" */

/** @type {Map<HTMLElement, string>} With the value that each had in its own style. */
const maskedFields = new Map();
let wasSecretShown = false;

/** @param {Element} element */
function maskField(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const { style } = field;
  if (style.getPropertyValue(TEXT_SECURITY) === "disc" && style.getPropertyPriority(TEXT_SECURITY)) return;
  wasSecretShown ||= field.value !== "";
  maskedFields.set(field, style.getPropertyValue(TEXT_SECURITY));
  style.setProperty(TEXT_SECURITY, "disc", "important");
}

/** A field may come, be filled and go between two looks at the page. @param {Event} event */
function maskEdited(event) {
  const [field] = event.composedPath();
  if (field instanceof Element && isSecret(field)) maskField(field);
}

function unmaskFields() {
  removeEventListener("input", maskEdited, true);
  for (const [field, value] of maskedFields) field.style.setProperty(TEXT_SECURITY, value);
  maskedFields.clear();
}

onRelease(unmaskFields);

/** @param {MaskArgs} args */
export function maskSecretFields({ masked }) {
  if (masked) {
    addEventListener("input", maskEdited, true);
    withReadCache(() =>
      [...queryDeep(document, "input, textarea").filter(isSecret), ...codeBoxes()].forEach(maskField),
    );
  } else unmaskFields();
  const result = wasSecretShown;
  wasSecretShown = false;
  return result;
}
