// The referrer that a browser sends with a request: https://w3c.github.io/webappsec-referrer-policy/

const POLICIES = /** @type {const} */ ([
  "no-referrer",
  "no-referrer-when-downgrade",
  "origin",
  "origin-when-cross-origin",
  "same-origin",
  "strict-origin",
  "strict-origin-when-cross-origin",
  "unsafe-url",
]);
const URL_CHARS = 4096;

/** @typedef {(typeof POLICIES)[number]} Policy @typedef {{url: string, policy: Policy}} Referrer */

/** @type {Policy} */
export const DEFAULT_POLICY = "strict-origin-when-cross-origin";
/** What `<meta name=referrer>` accepts besides. @type {Map<string, Policy>} */
const LEGACY_NAMES = new Map([
  ["never", "no-referrer"],
  ["default", DEFAULT_POLICY],
  ["always", "unsafe-url"],
  ["origin-when-crossorigin", "origin-when-cross-origin"],
]);

/** The last name that is a policy. @param {string[]} names @returns {Policy | undefined} */
export function lastPolicy(names) {
  return names.flatMap((name) => POLICIES.find((policy) => policy === name.trim().toLowerCase()) ?? []).at(-1);
}

/** @param {string[]} contents Of a document's `<meta name=referrer>` elements. */
export function metaPolicy(contents) {
  return lastPolicy(contents.map((content) => LEGACY_NAMES.get(content.toLowerCase()) ?? content));
}

/** @param {URL} url */
function isPotentiallyTrustworthy({ protocol, hostname }) {
  return protocol === "https:" || /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
}

/**
 * "Determine request's referrer". After a redirect it is applied again, to what the hop before has sent.
 * @param {Referrer} referrer @param {string} destination @returns {string | undefined}
 */
export function refererHeader({ url, policy }, destination) {
  if (![url, destination].every((one) => /^https?:/.test(one) && URL.canParse(one))) return undefined;
  const [from, to] = [new URL(url), new URL(destination)];
  from.username = from.password = from.hash = "";
  const origin = `${from.origin}/`;
  const full = from.href.length > URL_CHARS ? origin : from.href;
  const isSameOrigin = from.origin === to.origin;
  const isDowngrade = from.protocol === "https:" && !isPotentiallyTrustworthy(to);
  const strictOrigin = isDowngrade ? undefined : origin;
  return {
    "no-referrer": undefined,
    "no-referrer-when-downgrade": isDowngrade ? undefined : full,
    origin,
    "origin-when-cross-origin": isSameOrigin ? full : origin,
    "same-origin": isSameOrigin ? full : undefined,
    "strict-origin": strictOrigin,
    "strict-origin-when-cross-origin": isSameOrigin ? full : strictOrigin,
    "unsafe-url": full,
  }[policy];
}
