// Keeps a named secret whole in the field that holds it, so that no part of it gets anywhere else.

import { addNamedSecrets, fieldsBeingFilled, hasNamedSecrets, holdsNamedSecret } from "../core/named-secrets.js";
import { onRelease } from "../core/release.js";
import { concealInDocument } from "../dom/concealment.js";
import { focusedElement } from "../dom/editable.js";
import { blockEvent } from "../dom/events.js";
import { isSecret } from "../dom/secrets.js";
import { pickValue } from "../input/values.js";

/** @import { ConcealSecretsArgs } from "../../shared/protocol.js" */

/** What is left after an edit would be too short to be masked, or be masked in the secret's place. @param {InputEvent} event */
function emptyBeforeEdit(event) {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || !isSecret(field)) return;
  if (fieldsBeingFilled.has(field) || /^insert(LineBreak|Paragraph)$/.test(event.inputType)) return;
  // Undoing the typing would take it back key by key.
  if (event.inputType.startsWith("history")) blockEvent(event);
  else if (holdsNamedSecret(field.value)) pickValue(/** @type {HTMLInputElement} */ (field), "");
}

/** @param {DragEvent} event */
function blockDraggingOut(event) {
  if (isSecret(focusedElement()) && event.composedPath().includes(focusedElement())) blockEvent(event);
}

/** @param {ConcealSecretsArgs} args */
export function concealSecrets({ values }) {
  addNamedSecrets(values);
  if (!hasNamedSecrets()) return;
  concealInDocument();
  addEventListener("beforeinput", emptyBeforeEdit, true);
  addEventListener("dragstart", blockDraggingOut, true);
}

onRelease(() => {
  removeEventListener("beforeinput", emptyBeforeEdit, true);
  removeEventListener("dragstart", blockDraggingOut, true);
});
