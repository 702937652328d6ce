// Small functions of text, which need no DOM.

import { maskNamedSecrets } from "./named-secrets.js";

/** Collapses and trims ASCII white space. A no-break space is part of a name. @param {string} text */
export function collapseSpace(text) {
  return text.replace(/[ \t\n\r\f]+/g, " ").replace(/^ | $/g, "");
}

/** The bridge would not recognise the start of a named secret. @param {string} whole @param {number} length */
export function clipText(whole, length) {
  const text = whole.length > length ? maskNamedSecrets(whole) : whole;
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** @param {string} text */
export function comparableText(text) {
  // A zero-width space and a soft hyphen only say where a line may break.
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {string} text */
export function hasLetterOrDigit(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/** @param {string} text */
export function escapeMarkup(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/**
 * Whether a field shows only the start of a text, however it has punctuated that. The zeros that end a fraction do not count.
 * @param {string} shown @param {string} given
 */
export function isCutShort(shown, given) {
  const plain = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const [start, whole] = [plain(shown), plain(given.replace(/(?<=[.,]\d)0$|(?<=[.,])00?$/, ""))];
  return start.length > 0 && start.length < whole.length && whole.startsWith(start);
}

const MOMENT = /\d[-/.]\d+[-/.]\d|\d\/\d|\d:\d\d|\d ?[ap]m\b|\p{L}{3}.*\b(19|20)\d\d\b/iu;
const LONGEST_MOMENT = 50;

/** Whether it is a date or a time. @param {string} text */
export function isMoment(text) {
  return text.length <= LONGEST_MOMENT && MOMENT.test(text) && !/(:\d+){3}/.test(text);
}
