// Fields whose values are never shown: passwords, card security codes and one-time codes.

const SECRET_AUTOCOMPLETE = /password|cc-csc|one-time-code/i;
const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|code|phrase)|passwort|kennwort|mot de passe|contraseña|пароль|パスワード|密码|" +
    "(security|verification|authentication|authenticator|confirmation|recovery|backup|sms|login|digit) ?code|" +
    "one ?time ?(code|pin|token)|two ?factor|card ?(verification|code)|" +
    "(^|[^a-z])(pass|pwd?|pin|senha|cv[cvn]|csc|ccv|t?otp|[2m]fa)([^a-z]|$)",
);
const SECRET_INPUT_TYPES = new Set(["text", "tel", "number", "hidden", "textarea"]);
const HIDDEN_VALUE = "hidden";
const CODE_WRAPPERS = 4;

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** The latest ones, kept after they leave the page: some toggles swap the field for a copy.
 * @type {(HTMLInputElement | HTMLTextAreaElement)[]} */
const recentSecretFields = [];
/** @type {MutationObserver | undefined} */
let fieldTypeObserver;

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function rememberSecret(field) {
  if (secretFields.has(field)) return;
  secretFields.add(field);
  if (recentSecretFields.push(field) > 20) recentSecretFields.shift();
}

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const { target, oldValue } of records) {
    if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === "password") rememberSecret(target);
  }
}

/** Remembers the password fields, now and later, so that a show-password toggle reveals nothing. */
function noteSecretFields() {
  fieldTypeObserver ??= new MutationObserver(noteTypeChanges);
  fieldTypeObserver.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  for (const field of document.querySelectorAll("input")) if (field.type === "password") rememberSecret(field);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function looksSecret(field) {
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "")) return true;
  if (!SECRET_INPUT_TYPES.has(field.type)) return false;
  const labels = [...labelsOf(field), ...referencedBy(field, "aria-labelledby")].map(safeDom.text);
  const words = [field.name, field.id, field.placeholder, field.title, field.getAttribute("aria-label"), ...labels]
    .join("\n")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_]/g, " ");
  if (SECRET_WORDS.test(words.toLowerCase())) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))) return true;
  // A one-time code is often a short row of boxes, one for each character.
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
  return inputPath(field).slice(1, CODE_WRAPPERS + 1);
}

/** The widgets that draw the characters of one unseen code field in boxes of their own. */
const codeMirrors = oncePerReading((/** @type {void} */ _) => {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("input[autocomplete=one-time-code]")
  );
  const mirrors = (/** @type {Element} */ box, /** @type {string} */ value) =>
    safeDom.text(box).replace(/[\s·-]/g, "") === value;
  return [...fields].flatMap((field) =>
    field.value ? wrappersOf(field).filter((box) => mirrors(box, field.value)) : [],
  );
});

/** The values of secret fields that were put away, as a toggle does when it shows a copy instead. */
const shelvedSecrets = oncePerReading((/** @type {void} */ _) =>
  recentSecretFields.filter((field) => field.value && !safeDom.rendered(field)).map((field) => field.value),
);

/** @param {Element} element */
function isSecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  noteTypeChanges(fieldTypeObserver?.takeRecords() ?? []);
  if (secretFields.has(element)) return true;
  if (!looksSecret(element) && !shelvedSecrets().includes(element.value)) return false;
  rememberSecret(element);
  return true;
}

/** Finds every secret field first, so that copies of their values are known wherever they come. @param {Document} root */
function noteSecretsIn(root) {
  for (const field of queryDeep(root, "input, textarea"))
    if (/** @type {HTMLInputElement} */ (field).value) isSecret(field);
}

// Short values are left alone: they would match ordinary words and numbers.
const copiedSecrets = oncePerReading((/** @type {void} */ _) =>
  recentSecretFields.map((field) => field.value).filter((value) => value.length >= 6),
);

/** A text node's text, unless it is a secret that a toggle has copied out of its field. @param {Text} node */
function shownText(node) {
  const { data } = node;
  if (data.length === 1 && codeMirrors().some((box) => flatContains(box, node))) return data.replace(/\S/, "*");
  return recentSecretFields.length && copiedSecrets().includes(data.trim()) ? `(${HIDDEN_VALUE})` : data;
}
