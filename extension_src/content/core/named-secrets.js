// The values of the named secrets that belong to this frame's site and have been used since the browser started.

import { secretMasker } from "../../shared/secret-text.js";

/** @type {Set<string>} */
const values = new Set();
let mask = secretMasker([]);

/** @type {Set<Element>} The fields that are being typed into, and so hold only the start of a secret. */
export const fieldsBeingFilled = new Set();

/** @param {string[]} more */
export function addNamedSecrets(more) {
  for (const value of more) values.add(value);
  mask = secretMasker([...values]);
}

export function hasNamedSecrets() {
  return values.size > 0;
}

/** @param {string} text */
export function maskNamedSecrets(text) {
  return mask(text);
}

/** @param {string} text */
export function holdsNamedSecret(text) {
  return mask(text) !== text;
}
