// Keeps credentials out of what is captured: by the name that they go under, and by what was entered in secret fields.
// Entered values go first, as one that holds a separator would otherwise be masked only up to it. The bridge masks their
// other spellings.

export const MASK = "[redacted]";
const NAME =
  "(?:[\\w.%[\\]-]{0,40}(?:pass[-_]?(?:word|wd|code|phrase)|secret|api[-_]?key|authorization|" +
  "(?:access|refresh|id|auth|session|api|user|bearer|login|reset|[cx]srf)[-_]?token|jwt|private[-_]?key|" +
  "(?:security|verification|one[-_]?time)[-_]?code)[\\w%\\]-]{0,20}|" +
  "(?:\\w{0,40}(?:[_.[-]|%5B))?(?:pass|pwd?|pin|cv[vc]2?|csc|t?otp|token)(?:\\]|%5D)?)";
const SECRET_HEADER = /cookie|authorization|api[-_]?key|token|secret|password|session|^x-auth|-key$|^x-[cx]srf/i;
const SAFE_HEADER = /^(access-control-|sec-websocket-key)/i;

// A value that was cut off has no closing mark.
/** @type {[RegExp, string][]} */
const BY_NAME = [
  [new RegExp(`((?<![\\w-])${NAME}"?\\s*:\\s*)(?:"(?:[^"\\\\]|\\\\.)*"?|\\d+)`, "gi"), `$1"${MASK}"`],
  [new RegExp(`(\\\\"${NAME}\\\\":\\s*\\\\").*?(?=\\\\"|$)`, "gi"), `$1${MASK}`],
  [new RegExp(`((?:^|[?&#;\\s])${NAME}=)[^&#\\s"]+`, "gi"), `$1${MASK}`],
  [new RegExp(`(name="${NAME}"\\r\\n\\r\\n)[^]*?(?=\\r\\n--|$)`, "gi"), `$1${MASK}`],
  [/(\/\/[^/\s:@]{0,100}:)[^/\s@]{1,200}(?=@)/g, `$1${MASK}`],
  [/(\bBearer )[\w.~+/=-]{12,}/g, `$1${MASK}`],
];

/** Every way in which a value is commonly written. @param {string} value */
function spellings(value) {
  const form = new URLSearchParams({ value }).toString().slice("value=".length);
  return [value, form, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)];
}

/** @param {Iterable<string>} secrets @returns {(text: string) => string} */
export function redactor(secrets) {
  const patterns = [...new Set([...secrets].filter((value) => value.length >= 3).flatMap(spellings))]
    .sort((a, b) => b.length - a.length)
    .map((value) => {
      const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      // A password such as "password" must not hide the names by which other secrets are known.
      if (new RegExp(`^${NAME}$`, "i").test(value)) return `(?<![a-zA-Z])${literal}(?![a-zA-Z]|\\w*\\\\?"?\\s*[:=])`;
      // A short code is part of too many other words and numbers.
      return value.length < 6 ? `(?<![\\w.])${literal}(?!\\w|\\.\\d)` : literal;
    });
  const entered = new RegExp(patterns.join("|") || "(?!)", "g");
  return (text) => BY_NAME.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text.replace(entered, MASK));
}

/** @param {[string, string][]} headers @param {(text: string) => string} redact @returns {[string, string][]} */
export function redactHeaders(headers, redact) {
  return headers.map(([name, value]) => [
    name,
    SECRET_HEADER.test(name) && !SAFE_HEADER.test(name) ? MASK : redact(value),
  ]);
}
