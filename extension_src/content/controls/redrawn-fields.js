// A page may answer a change to one field by drawing its whole form anew. `fill_form` goes on with the new fields.

import { currentAction } from "../core/action.js";
import { lookUpRef, moveRef } from "../dom/refs.js";
import { isBox, successorOf } from "../dom/successor.js";
import { expectToStay, wasSetInAction } from "./read-back.js";
import { isReformatOf } from "./value-matching.js";

/** @import { FieldRefs } from "../../shared/protocol.js" */
/** @import { Field } from "../dom/successor.js" */

/** @type {WeakMap<object, Map<number, Element>>} By action. A field loses its ref if the page rewrites its row. */
const filledFields = new WeakMap();

/** @param {number} ref @param {Element} field */
export function rememberField(ref, field) {
  const action = currentAction();
  if (action) filledFields.set(action, (filledFields.get(action) ?? new Map()).set(ref, field));
}

/** @param {number} ref Of a field that the current action has filled. */
export function filledField(ref) {
  return lookUpRef(ref) ?? filledFields.get(currentAction() ?? {})?.get(ref);
}

/** A field that has left the page still has its value. @param {Field} field @param {Field} old */
function hasValueOf(field, old) {
  const chosen = (/** @type {HTMLSelectElement} */ select) => [...select.selectedOptions].map(({ value }) => value);
  if (isBox(field) && isBox(old)) return field.checked === old.checked;
  if (field instanceof HTMLSelectElement && old instanceof HTMLSelectElement)
    return chosen(field).sort().join() === chosen(old).sort().join();
  return field.value === old.value || isReformatOf(field.value, old.value, "");
}

/** Moves these refs to the fields that have taken the place of theirs. @param {FieldRefs} args */
export function followRedrawnFields({ refs }) {
  if (!currentAction()) return;
  for (const ref of refs) {
    const old = /** @type {Field | undefined} */ (lookUpRef(ref));
    const field = old && successorOf(old);
    if (field && moveRef(ref, field) && wasSetInAction(old)) expectToStay(field, () => !hasValueOf(field, old));
  }
}
