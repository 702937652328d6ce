// The named secrets that have been used since the browser started. They stay masked after their tab has closed, for
// every session.

import { api } from "../../platform/api.js";
import { secretMasker } from "../../shared/secret-text.js";
import { isSiteOf } from "./secret-sites.js";

/** @import { NamedSecret } from "../../shared/protocol.js" */

/** @type {NamedSecret[]} */
let used = [];

export async function loadNamedSecrets() {
  used = /** @type {NamedSecret[] | undefined} */ ((await api.storage.session.get("namedSecrets")).namedSecrets) ?? [];
}

/** Call before it is used. A code takes the place of the one before it. @param {NamedSecret} secret */
export function keepNamedSecret(secret) {
  const isReplaced = (/** @type {NamedSecret} */ { name, value }) =>
    name === secret.name && (secret.isCode || value === secret.value);
  used = [...used.filter((one) => !isReplaced(one)), secret];
  return api.storage.session.set({ namedSecrets: used });
}

export function hasUsedNamedSecrets() {
  return used.length > 0;
}

/** On Linux a real middle click pastes whatever was last selected, which may be a part of a secret. @param {string} [button] */
export function mayPasteSecret(button) {
  return button === "middle" && hasUsedNamedSecrets();
}

/** The keys tell the bridge that these are named. @returns {[string, string][]} */
export function namedSecretEntries() {
  return used.map(({ value }, index) => [`named:${index}`, value]);
}

/** @param {string} text */
export function maskNamedSecrets(text) {
  return secretMasker(used.map(({ value }) => value))(text);
}

/** A text that was cut off, without an end that may be the start of a secret. @param {string} text */
export function withoutCutSecret(text) {
  const longest = Math.max(0, ...used.map(({ value }) => new TextEncoder().encode(value).length * "%00".length));
  return text.slice(0, Math.max(0, text.length - longest));
}

/** @param {string} url An address or an origin. */
export function valuesFor(url) {
  return used.filter(({ sites }) => isSiteOf(sites, url)).map(({ value }) => value);
}
