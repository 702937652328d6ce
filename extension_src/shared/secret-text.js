// Finds the values of named secrets in a text, before the extension matches or cuts it.

export const MASK = "[redacted]";
const SHORTEST_WORD = 6;

/** The more a value looks like ordinary text, the more it has to stand alone. @param {string} value */
function patternFor(value) {
  const form = new URLSearchParams({ value }).toString().slice("value=".length);
  const spellings = [value, form, encodeURIComponent(value), encodeURI(value), JSON.stringify(value).slice(1, -1)];
  const written = [...new Set(spellings)].map((one) => one.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  if (!/^(\p{L}+|\d+)$/u.test(value)) return written;
  const before = value.length < SHORTEST_WORD ? "(?<=(?:^|[:=])\\s*)" : "(?<![\\p{L}\\d])";
  return `${before}(?:${written})(?![\\p{L}\\d])`;
}

/** @param {string[]} values @returns {(text: string) => string} */
export function secretMasker(values) {
  if (!values.length) return (text) => text;
  const longestFirst = values.toSorted((a, b) => b.length - a.length);
  // The mask comes first, so that a value that is part of it is not masked again and again.
  const pattern = new RegExp(["\\[redacted\\]", ...longestFirst.map(patternFor)].join("|"), "gu");
  return (text) => text.replace(pattern, MASK);
}
