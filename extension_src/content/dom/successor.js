// Finding the field that a page has drawn in the place of one that it removed.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const FIELDS = "input, select, textarea";

/** @param {Field} field @returns {field is HTMLInputElement} */
export function isBox(field) {
  return field.type === "checkbox" || field.type === "radio";
}

/** What tells a field from the others of its page. @param {Field} field */
function keyOf(field) {
  return JSON.stringify([field.type, field.id, field.name, isBox(field) && field.value]);
}

/** @param {Element} element @returns {Field | undefined} */
export function successorOf(element) {
  const old = /** @type {Field} */ (element);
  if (old.isConnected || !old.matches(FIELDS) || !(old.id || old.name)) return undefined;
  const fields = /** @type {Field[]} */ ([...document.querySelectorAll(FIELDS)]);
  const [field, other] = fields.filter((one) => keyOf(one) === keyOf(old));
  return other ? undefined : field;
}
