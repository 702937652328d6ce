// Fields whose values are never shown: passwords, card security codes and one-time codes.

import { holdsNamedSecret } from "../core/named-secrets.js";
import { cachedPerRead } from "../core/read-cache.js";
import { flatContains, flatPath } from "./flat-tree.js";
import { searchesHiddenSelect } from "./forms.js";
import { labelsOf, referencedBy } from "./labels.js";
import { queryDeep } from "./query.js";
import { safeDom } from "./safe-dom.js";

const SECRET_AUTOCOMPLETE = /password|cc-csc|one-time-code/i;
const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|code|phrase)|passwort|kennwort|mot de passe|contraseña|пароль|パスワード|密码|" +
    "(security|verification|authentication|authenticator|confirmation|recovery|backup|sms|login|digit) ?code|" +
    "one ?time ?(code|pin|token)|two ?factor|card ?(verification|code)|" +
    "(^|[^a-z])(pass|pwd?|pin|senha|cv[cvn]|csc|ccv|t?otp|[2m]fa)([^a-z]|$)",
);
const SECRET_INPUT_TYPES = new Set(["text", "tel", "number", "hidden", "textarea"]);
export const HIDDEN_VALUE = "hidden";
const CODE_WRAPPERS = 4;

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** @type {WeakSet<Element>} Those that have had the type "password". */
const passwordFields = new WeakSet();
/** The latest ones, kept after they leave the page: some toggles swap the field for a copy.
 * @type {(HTMLInputElement | HTMLTextAreaElement)[]} */
export const recentSecretFields = [];
/** @type {MutationObserver | undefined} */
let fieldTypeObserver;

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export function rememberSecret(field) {
  if (field.type === "password") passwordFields.add(field);
  if (secretFields.has(field)) return;
  secretFields.add(field);
  if (recentSecretFields.push(field) > 20) recentSecretFields.shift();
}

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const { target, oldValue } of records) {
    if (!(target instanceof HTMLInputElement && oldValue?.toLowerCase() === "password")) continue;
    rememberSecret(target);
    passwordFields.add(target);
  }
}

/** Remembers the password fields, now and later, so that a show-password toggle reveals nothing. */
export function noteSecretFields() {
  fieldTypeObserver ??= new MutationObserver(noteTypeChanges);
  fieldTypeObserver.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  for (const field of document.querySelectorAll("input")) if (field.type === "password") rememberSecret(field);
}

export function stopNotingSecretFields() {
  fieldTypeObserver?.disconnect();
}

/** Whether a label or a question asks for a secret. @param {string} text */
export function namesSecret(text) {
  // A hash may well have "2fa" in it.
  const words = text
    .replace(/[\da-f]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_]/g, " ");
  return SECRET_WORDS.test(words.toLowerCase());
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function hasSecretMarkup(field) {
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  // These say "new-password" to keep the browser's own suggestions away.
  const isOfOtherKind = () => field.type === "email" || field.role === "combobox" || searchesHiddenSelect(field);
  const onlyOptsOut = autocomplete === "new-password" && isOfOtherKind();
  return field.type === "password" || (SECRET_AUTOCOMPLETE.test(autocomplete) && !onlyOptsOut);
}

/** Whether the page itself says that it is secret, which a label only suggests. @param {HTMLInputElement} field */
export function isDeclaredSecret(field) {
  noteTypeChanges(fieldTypeObserver?.takeRecords() ?? []);
  return passwordFields.has(field) || hasSecretMarkup(field);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function looksSecret(field) {
  if (hasSecretMarkup(field) || holdsNamedSecret(field.value)) return true;
  if (!SECRET_INPUT_TYPES.has(field.type)) return false;
  const labels = [...labelsOf(field), ...referencedBy(field, "aria-labelledby")].map(safeDom.text);
  const words = [field.name, field.id, field.placeholder, field.title, field.getAttribute("aria-label"), ...labels];
  if (namesSecret(words.join("\n"))) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))) return true;
  return isBoxOfCode(field);
}

const looksSecretCached = cachedPerRead(looksSecret);

/** A one-time code is often a short row of boxes, one for each character. @param {HTMLInputElement | HTMLTextAreaElement} field */
export function isBoxOfCode(field) {
  const boxesIn = (/** @type {Element} */ row) => safeDom.all(row, 'input[maxlength="1"]').length;
  return (
    field.maxLength === 1 &&
    wrappersOf(field)
      .map(boxesIn)
      .some((boxes) => boxes >= 4 && boxes <= 8)
  );
}

/** @param {Element} field */
function wrappersOf(field) {
  return flatPath(field).slice(1, CODE_WRAPPERS + 1);
}

/** The widgets that draw the characters of one unseen code field in boxes of their own. */
export const codeBoxes = cachedPerRead((/** @type {void} */ _) => {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("input[autocomplete=one-time-code]")
  );
  const mirrors = (/** @type {Element} */ box, /** @type {string} */ value) =>
    safeDom.text(box).replace(/[\s·-]/g, "") === value;
  return [...fields].flatMap((field) =>
    field.value ? wrappersOf(field).filter((box) => mirrors(box, field.value)) : [],
  );
});

/** The values of secret fields that are not rendered. A show-password toggle may hide the field and show a copy. */
const unrenderedSecrets = cachedPerRead((/** @type {void} */ _) =>
  recentSecretFields.filter((field) => field.value && !safeDom.rendered(field)).map((field) => field.value),
);

/** @param {Element} element */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  noteTypeChanges(fieldTypeObserver?.takeRecords() ?? []);
  if (secretFields.has(element)) return true;
  if (!looksSecretCached(element) && !unrenderedSecrets().includes(element.value)) return false;
  rememberSecret(element);
  return true;
}

/**
 * Finds every secret field first, so that copies of their values are known wherever they come.
 * @param {Document} root
 */
export function noteSecretsIn(root) {
  for (const field of queryDeep(root, "input, textarea"))
    if (/** @type {HTMLInputElement} */ (field).value) isSecret(field);
}

/** A text node's text, unless it is one character of a code that is drawn in boxes. @param {Text} node */
export function shownText(node) {
  const { data } = node;
  if (data.length === 1 && codeBoxes().some((box) => flatContains(box, node))) return data.replace(/\S/, "*");
  return data;
}
