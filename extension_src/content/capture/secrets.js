// Tells the background what secret fields hold, so that those values can be masked wherever they come back.

import { fieldsBeingFilled } from "../core/named-secrets.js";
import { emit } from "../core/port.js";
import { withReadCache } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { queryDeep } from "../dom/query.js";
import { isSecret, noteSecretsIn, recentSecretFields } from "../dom/secrets.js";

const SECRET_CHARS = 1000;
// A hidden field with a secret's name often holds a flag, such as "true".
const SHORTEST_HIDDEN = 6;

/** @type {WeakMap<Element, {field: string, value: string}>} */
const reported = new WeakMap();

/** @param {HTMLInputElement | HTMLTextAreaElement} element */
function report(element) {
  // Masking the start of a named secret would confirm guesses at it.
  if (fieldsBeingFilled.has(element)) return;
  const value = element.value.slice(0, SECRET_CHARS);
  const before = reported.get(element);
  if (value === before?.value || value.length < (element.type === "hidden" ? SHORTEST_HIDDEN : 1)) return;
  const secret = { field: before?.field ?? String(Math.random()), value };
  reported.set(element, secret);
  emit("secret", secret);
}

/** Before each answer, so that no text of the page gets to the bridge ahead of the secrets that it may quote. */
export function reportSecrets() {
  for (const field of recentSecretFields) report(field);
}

/** The page may empty the field or navigate before any answer. @param {Event} event */
function onInput(event) {
  const [field] = event.composedPath();
  if (field instanceof Element && isSecret(field)) report(/** @type {HTMLInputElement} */ (field));
}

export function listenToSecrets() {
  addEventListener("input", onInput, true);
  reportSecrets();
}

onRelease(() => removeEventListener("input", onInput, true));

/** Looks at every field, for the logs, which are read without reading the page. */
export function findSecrets() {
  withReadCache(() => noteSecretsIn(document));
}

/**
 * For the background to find the secret fields in the browser's own accessibility tree, however short their values.
 * @returns {string[]}
 */
export function secretValues() {
  return withReadCache(() => {
    const fields = /** @type {HTMLInputElement[]} */ (queryDeep(document, "input, textarea"));
    return fields.filter((field) => field.value && isSecret(field)).map((field) => field.value);
  });
}
