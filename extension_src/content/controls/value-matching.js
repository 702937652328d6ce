// Whether what a field shows is the value that it was given, reformatted.

import { isMoment } from "../core/text.js";

/** @param {string} text */
export function withoutSpace(text) {
  return text.replace(/[\s\u200b\ufeff]+/g, "");
}

/** An amount written one way, whatever its currency and separators; undefined for other text. @param {string} text */
function plainAmount(text) {
  const bare = text.replace(/[\p{Sc}%]/gu, "").trim();
  const [, sign, whole, fraction = ""] = /^(-?)(\d{1,3}(?:[.,'\s]\d{3})+|\d+)(?:[.,](\d+))?$/.exec(bare) ?? [];
  return whole && `${sign}${whole.replace(/\D/g, "")}.${fraction.replace(/0+$/, "")}`;
}

/**
 * Whether a mask could have made one text of the other: they are the same amount, or differ in case and punctuation.
 * @param {string} shown
 * @param {string} given
 */
export function sameWhenUnformatted(shown, given) {
  if (plainAmount(shown) && plainAmount(given)) return plainAmount(shown) === plainAmount(given);
  const normalized = (/** @type {string} */ text) => text.replace(/[.,]0{1,2}\b|[^\p{L}\p{N}]/gu, "").toLowerCase();
  return normalized(shown) === normalized(given);
}

/** The words and numbers of a text, without case or accents. @param {string} text @returns {string[]} */
export function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/\p{L}+|\p{N}+/gu) ?? [];
}

/** Whether a text has all the words of another, whole and in a row. @param {string} text @param {string} part */
export function hasWords(text, part) {
  const words = wordsOf(part).join(" ");
  return words ? ` ${wordsOf(text).join(" ")} `.includes(` ${words} `) : Boolean(part.trim()) && text.includes(part);
}

/** The one number in a text such as "USD 1,200.50" or "12 kg", as it is written. @param {string} text */
function soleAmount(text) {
  const [, before = "", digits] = /^(\D*?)(\d(?:[\d.,'\s]*\d)?)\D*$/.exec(text) ?? [];
  const amount = digits && `${/[-−]\P{L}*$/u.test(before) ? "-" : ""}${digits}`;
  return amount && plainAmount(amount) ? amount : undefined;
}

/** The one number in a text; NaN if there is none, or more. @param {string} text */
export function numberIn(text) {
  const amount = soleAmount(text) ?? "x";
  return Number.isNaN(Number(amount)) ? Number(plainAmount(amount)) : Number(amount);
}

/** Equal, or rounded to the decimals that are shown. @param {string} shown @param {string} given */
function sameAmount(shown, given) {
  const decimals = /[.,](\d+)$/.exec(shown)?.[1].length;
  if (plainAmount(shown) === plainAmount(given) || numberIn(shown) === numberIn(given)) return true;
  return decimals !== undefined && Math.abs(numberIn(shown) - numberIn(given)) <= 0.5 * 10 ** -decimals;
}

/** With or without its country code. @param {string} shown @param {string} given */
function samePhoneNumber(shown, given) {
  const national = (/** @type {string} */ text) => text.replace(/\D/g, "").replace(/^0+/, "");
  const [short, long] = [shown, given].sort((a, b) => national(a).length - national(b).length);
  const code = national(long).length - national(short).length;
  return /^\W*\+/.test(long) && national(short).length >= 7 && code <= 3 && national(long).endsWith(national(short));
}

/** The month that a word names or abbreviates; 0 for none. @param {string} word */
function monthNamed(word) {
  if (!/^\p{L}{3}/u.test(word)) return 0;
  const locales = ["en", globalThis.navigator?.language ?? "en"];
  const months = locales.flatMap((locale) =>
    Array.from({ length: 12 }, (_, month) => new Date(2000, month).toLocaleString(locale, { month: "long" })),
  );
  return (months.findIndex((name) => wordsOf(name)[0]?.startsWith(word)) % 12) + 1;
}

/** The numbers of a date or a time, in no order, as the order depends on the country. @param {string} text */
function momentParts(text) {
  const on24Hours = text.replace(/(\d+)((?::\d+)*)\s*([ap])\.?m\b/i, (_, hour, rest, half) => {
    return `${(hour % 12) + (/p/i.test(half) ? 12 : 0)}${rest}`;
  });
  const numberOf = (/** @type {string} */ word) => {
    if (/^\d+$/.test(word)) return /^(19|20)\d\d$/.test(word) ? Number(word) % 100 : Number(word);
    return monthNamed(word);
  };
  return wordsOf(on24Hours).map(numberOf).filter(Boolean).sort().join();
}

/** A date's month where every country reads it alike: a name, after the year, or between dots. @param {string} text */
function certainMonth(text) {
  const [, afterYear, betweenDots] = /\b\d{4}[-/.](\d\d?)[-/.]\d|\b\d\d?\.(\d\d?)\.\d{4}\b/.exec(text) ?? [];
  return Number(afterYear ?? betweenDots ?? wordsOf(text).map(monthNamed).findLast(Boolean) ?? 0);
}

/** Whether the page has taken the day for the month. @param {string} shown @param {string} given */
function swapsDayAndMonth(shown, given) {
  const months = [shown, given].map(certainMonth);
  if (months.every(Boolean)) return months[0] !== months[1];
  // A page that writes a date in the form that it was given has no cause to turn it round, unless only one is a date.
  const [one, other] = [shown, given].map((text) => /^(\d\d?)([-/])(\d\d?)\2\d/.exec(text.trim()));
  if (!one || !other || one[2] !== other[2]) return false;
  return Number(one[1]) !== Number(other[1]) && Math.max(Number(one[1]), Number(one[3])) <= 12;
}

/** @param {string} shown @param {string} given */
function sameMoment(shown, given) {
  if (!isMoment(shown) || !isMoment(given)) return false;
  return momentParts(shown) === momentParts(given) && !swapsDayAndMonth(shown, given);
}

/** What an emptied mask still shows: its slots, its unit, its prefix or a zero. @param {string} shown @param {string} before */
export function isBlank(shown, before = "") {
  const rest = shown.replace(/^\+\d{1,3}(?=\D|$)/, "");
  if (/[1-9]/.test(rest)) return false;
  return !/\p{L}/u.test(rest) || /[1-9]/.test(before) || /^[dmyhs\P{L}]+$/iu.test(rest.replace(/^\p{L}+$/u, "x"));
}

/**
 * Whether a field that held `before`, and was then given a text, shows that text in its own way.
 * @param {string} shown @param {string} given @param {string} before
 */
export function isReformatOf(shown, given, before) {
  if (!withoutSpace(given)) return isBlank(shown, before);
  if (!wordsOf(given).length) return withoutSpace(shown) === withoutSpace(given);
  // Masks drop punctuation from numbers and codes. Words that lack it and have not changed were not replaced.
  if (shown === before && !/\d/.test(given))
    return withoutSpace(shown).toLowerCase() === withoutSpace(given).toLowerCase();
  if (samePhoneNumber(shown, given)) return true;
  const [shownAmount, givenAmount] = [soleAmount(shown), /\p{L}/u.test(given) ? undefined : soleAmount(given)];
  if (shownAmount && givenAmount) {
    // A mask may well put a dot into a code, which a leading zero tells from an amount.
    return sameAmount(shownAmount, givenAmount) || (/^0\d+$/.test(given) && shown.replace(/\D/g, "") === given);
  }
  const [shownWords, givenWords] = [wordsOf(shown).join(""), wordsOf(given).join("")];
  if (shownWords === givenWords || sameWhenUnformatted(shown, given) || sameMoment(shown, given)) return true;
  // The page has added to the text, unless the addition is what the field held before.
  const keptOldText = /[\p{L}\p{N}]\s*$/u.test(before) && !isBlank(before) && shown.includes(before.trim());
  const completed = /\p{L}$/u.test(givenWords) && shownWords.startsWith(givenWords);
  return !keptOldText && (completed || hasWords(shown, given));
}

/**
 * The same for an editor, which may turn some of the text into lists, links or emoji, but has not cut its end off.
 * @param {string} shown @param {string} given @param {string} before
 */
export function isRenderingOf(shown, given, before) {
  const [now, old] = [withoutSpace(shown), withoutSpace(before)];
  if (!withoutSpace(given)) return false;
  if (sameWhenUnformatted(shown, given) && wordsOf(given).length) return now !== old;
  if ((old && now.includes(old) && !withoutSpace(given).includes(old)) || now === old) return false;
  const [seen, words] = [new Set(wordsOf(shown)), wordsOf(given.replace(/\]\(\S+\)|:\w+:|^\s*\d+[.)] /gm, " "))];
  return !withoutSpace(given).startsWith(now) && words.filter((word) => seen.has(word)).length >= words.length * 0.8;
}
