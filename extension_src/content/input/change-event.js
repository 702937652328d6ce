// Fires `change` for an edited field exactly once, whether or not the browser fires its own when the field is left.

import { onRelease } from "../core/release.js";
import { isTextField } from "../dom/editable.js";

/** @import { TextField } from "../dom/editable.js" */

/**
 * The field being edited, and its value when the page last had a `change` event from it.
 * @type {{field: TextField, value: string, hadInput: boolean} | undefined}
 */
let uncommittedEdit;
/** @type {WeakMap<TextField, string>} */
const committedValues = new WeakMap();

/**
 * Call before editing a field, so that leaving it later fires `change`.
 * @param {Element} field
 */
export function beginEdit(field) {
  if (uncommittedEdit?.field === field) return;
  commitEdit();
  if (!isTextField(field)) return;
  const edit = { field, value: field.value, hadInput: false };
  uncommittedEdit = edit;
  // Where the browser fires `change` itself, ours is not needed.
  const listening = new AbortController();
  /** @param {Event} event */
  const finish = ({ type }) => {
    listening.abort();
    if (uncommittedEdit !== edit) return;
    if (type === "blur") commitEdit();
    uncommittedEdit = undefined;
  };
  for (const type of ["change", "blur"]) field.addEventListener(type, finish, { signal: listening.signal });
  field.addEventListener("input", () => Object.assign(edit, { hadInput: true }), { signal: listening.signal });
}

/**
 * Fires `change` at the edited field, if its value is new.
 * @param {Element} [only] Do nothing unless it is this one.
 */
export function commitEdit(only) {
  if (!uncommittedEdit || (only && only !== uncommittedEdit.field)) return;
  const { field, value, hadInput } = uncommittedEdit;
  uncommittedEdit = undefined;
  // A value that the page's own code has set is no edit.
  if (field.value === value || !field.isConnected || !(hadInput || only)) return;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  committedValues.set(field, field.value);
  // The event does not leave a shadow root.
  if (field.getRootNode() !== document) field.getRootNode().addEventListener("change", stopRepeatedChange, true);
}

/**
 * When the field is left, the browser fires its own `change` for the value that the page has already had.
 * @param {Event} event
 */
function stopRepeatedChange(event) {
  const field = event.target;
  if (!event.isTrusted || !isTextField(field)) return;
  if (committedValues.get(field) === field.value) event.stopImmediatePropagation();
  committedValues.delete(field);
}

/** Called as the script starts, to be ahead of the page's own listeners. */
export function listenToChanges() {
  addEventListener("change", stopRepeatedChange, true);
}

onRelease(() => removeEventListener("change", stopRepeatedChange, true));
