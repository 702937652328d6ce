// `aria-hidden` and generated content are used for ornaments and copies, but also for terminals, code and markers.
// This tells the two apart.

import { cachedPerRead } from "../core/read-cache.js";
import { hasLetterOrDigit } from "../core/text.js";
import { flatChildren, flatParent, flatPath } from "../dom/flat-tree.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isSecret } from "../dom/secrets.js";
import { isSeen, isVisuallyHidden } from "../dom/seen.js";
import { LONGEST_VALUE } from "./states.js";

const TICK_OR_CROSS = /[✓✔☑✅🗸✗✘]/u;
// Separators, quotation marks, arrows, geometric shapes, and the characters of icon fonts.
const ORNAMENTS = /^[\s/\\|·•‣⁃«»‹›<>❯❮⌄“”„‘’"'\u200b\u2190-\u21ff\u25a0-\u25ff\p{Co}]*$/u;
const SPEAKS_FOR_CONTENT = `a, button, label, legend, summary, h1, h2, h3, h4, h5, h6, [role=button], [role=link],
  [role^=menuitem], [role=option], [role=tab], [role=treeitem], [role=combobox], [role=img]`;
const LONGEST_SYMBOL = 12;
const MOST_SIBLINGS = 80;
const NEARBY_WRAPPERS = 3;
const MOST_ADDED_LETTERS = 20;

/** The letters and digits, by which two spellings of one text are compared. @param {string} text */
export function lettersOf(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** @param {CSSStyleDeclaration} style */
export function hasIconFont(style) {
  return /^[^,]*(icon|symbols|glyph)/i.test(style.fontFamily);
}

/** Whether a text without words adds nothing where it stands. @param {string} text @param {Element} element */
export function isOrnament(text, element) {
  if (hasLetterOrDigit(text) || TICK_OR_CROSS.test(text)) return false;
  if (ORNAMENTS.test(text)) return true;
  const owner = text.length <= LONGEST_SYMBOL && safeDom.closest(element, SPEAKS_FOR_CONTENT);
  return Boolean(owner && hasLetterOrDigit(safeDom.attribute(owner, "aria-label") ?? safeDom.text(owner)));
}

/** An icon font draws a word such as "search" as one square picture. @param {string} text @param {Element} element */
function isLigature(text, element) {
  if (!/^[a-z][a-z\d_]*$/.test(text)) return false;
  const holder = element.firstElementChild ?? element;
  const style = getComputedStyle(holder);
  if (hasIconFont(style)) return true;
  const ems = safeDom.rect(holder).width / Number.parseFloat(style.fontSize);
  return text.length > 2 && (Math.abs(ems - 1) < 0.01 || (text.length > 5 && ems < 1.3));
}

/** What the children of an element say to a screen reader. */
const spokenIn = cachedPerRead((/** @type {Element} */ parent) => {
  const children = flatChildren(parent);
  return (children.length > MOST_SIBLINGS ? [] : children).flatMap((child) => {
    if (isTextNode(child)) return { letters: lettersOf(child.data), standsIn: false };
    if (!isElementNode(child) || safeDom.attribute(child, "aria-hidden") === "true" || !safeDom.rendered(child))
      return [];
    const isField = child instanceof HTMLTextAreaElement || child instanceof HTMLInputElement;
    const text = isField ? child.value : safeDom.text(child);
    if (text.length > LONGEST_VALUE) return [];
    return { letters: lettersOf(text), standsIn: !isField && isVisuallyHidden(child) };
  });
});

const secretsIn = cachedPerRead((/** @type {Element} */ wrapper) => {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (safeDom.all(wrapper, "input"));
  if (fields.length > MOST_SIBLINGS) return [];
  return [...fields].filter((field) => field.value && isSecret(field)).map((field) => lettersOf(field.value));
});

/** Code boxes and card previews draw what was typed into a secret field, whole or a character at a time.
 * @param {string} text @param {Element} element */
export function drawsSecret(text, element) {
  const letters = lettersOf(text);
  if (!letters) return false;
  const secrets = flatPath(element)
    .slice(0, NEARBY_WRAPPERS + 1)
    .flatMap(secretsIn);
  return secrets.some((secret) => secret && (secret.includes(letters) || letters.includes(secret)));
}

/** @param {string} spoken The letters of a text for screen readers. @param {string} drawn */
function spellsOut(spoken, drawn) {
  return drawn !== "" && spoken.includes(drawn) && spoken.length <= drawn.length + MOST_ADDED_LETTERS;
}

/** Whether it is the screen readers' copy of what is drawn beside it, as "$12.99" is of a "$12" with a raised "99".
 * @param {Element} element */
export function isSpokenCopy(element) {
  const parent = flatParent(element);
  const siblings = parent && isVisuallyHidden(element) ? flatChildren(parent) : [];
  return siblings
    .slice(0, MOST_SIBLINGS)
    .filter(isElementNode)
    .filter((sibling) => safeDom.attribute(sibling, "aria-hidden") === "true" && isSeen(sibling))
    .some((sibling) => spellsOut(lettersOf(safeDom.text(element)), lettersOf(safeDom.text(sibling))));
}

/** Whether the text of an `aria-hidden` element is an icon, or is said beside it too.
 * @param {Element} element @param {string} text its text, trimmed */
export function isDecoration(element, text) {
  if (text.length > LONGEST_VALUE) return false;
  if (isOrnament(text, element) || isLigature(text, element)) return true;
  const letters = lettersOf(text);
  const parent = flatParent(element);
  if (!letters || !parent) return false;
  return spokenIn(parent).some((said) => (said.standsIn ? spellsOut(said.letters, letters) : said.letters === letters));
}

const linkTargetsIn = cachedPerRead((/** @type {Element} */ wrapper) => {
  const links = safeDom.all(wrapper, 'a[href]:not([aria-hidden="true"], [aria-hidden="true"] *)');
  return new Set([...links].map((link) => safeDom.attribute(link, "href")));
});

/** A card often has its link twice, and hides the one around its picture. @param {Element} link an `aria-hidden` one */
export function repeatsLink(link) {
  const target = safeDom.attribute(link, "href");
  if (!target || target === "#") return false;
  return flatPath(link)
    .slice(1, NEARBY_WRAPPERS + 1)
    .some((wrapper) => linkTargetsIn(wrapper).has(target));
}
