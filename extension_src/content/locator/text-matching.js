// How texts are compared. Locators follow Playwright's rules.

import { Failure, quote } from "../../shared/failure.js";
import { comparableText } from "../core/text.js";

/** @import { TextMatcher, TextSelection } from "../../shared/protocol.js" */

/** @param {string} text */
export function spacedText(text) {
  return comparableText(text.replace(/[\u200b\u00ad]/g, ""));
}

/** A string matches any part of the text in any case, or with `exact` all of it.
 * @param {TextMatcher} wanted @param {boolean} [exact] @param {(text: string) => string} tidy
 * @returns {(text: string) => boolean} */
export function textTest(wanted, exact, tidy = spacedText) {
  if (typeof wanted !== "string") {
    const pattern = new RegExp(wanted.source, wanted.flags);
    return (text) => text.search(pattern) >= 0; // Unlike `test`, this has no memory under the g flag.
  }
  const whole = tidy(wanted);
  const part = whole.toLowerCase();
  return exact ? (text) => tidy(text) === whole : (text) => tidy(text).toLowerCase().includes(part);
}

/** @param {string} text @param {string} inWord @param {string} betweenWords what may come between its characters */
export function textMatcher(text, inWord, betweenWords) {
  const words = comparableText(text)
    .split(" ")
    .map((word) => [...word].map(literally).join(inWord));
  const pattern = new RegExp(words.join(betweenWords), "iu");
  return (/** @type {string} */ candidate) => pattern.test(candidate);
}

/**
 * @param {string} whole
 * @param {TextSelection} passage
 * @returns {[number, number]} the offsets to select. Any run of white space matches any other, as a snapshot folds them.
 */
export function locateText(whole, { text, prefix, suffix, selectionType }) {
  /** @type {(part: string, space: string) => string} */
  const pattern = (part, space) => literally(part).replace(/\s+/g, space);
  const search = new RegExp(
    `(?<=${pattern(prefix, "\\s*")}\\s*)${pattern(text, "\\s+")}(?=\\s*${pattern(suffix, "\\s*")})`,
    "g",
  );
  const matches = [...whole.matchAll(search)];
  if (!matches.length)
    throw new Failure("not_found", `the target has no text ${quote(prefix + text + suffix)}. Read it first.`);
  if (matches.length > 1) {
    throw new Failure(
      "ambiguous_target",
      `${quote(text)} is there ${matches.length} times. Add a \`prefix\` or \`suffix\`.`,
    );
  }
  const [start, end] = [matches[0].index, matches[0].index + matches[0][0].length];
  return [selectionType === "cursor_after" ? end : start, selectionType === "cursor_before" ? start : end];
}

/** For a regular expression. @param {string} text */
export function literally(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
