// Trades a one-time code for the token. bridge/server/pairing.py is the other half, and says why it is safe.

import { toHex } from "./handshake.js";

/** @import { Pairing } from "./handshake.js" */

const ITERATIONS = 200_000;
const ANSWER_MS = 10_000;
const AGAIN = "Run `browser-bridge pair` for a new one.";
/** @type {Record<number, string>} Whatever holds the port may have answered, so its own words are never shown. */
const REFUSALS = {
  403: "That is not the code. Check it, and try again.",
  410: `The code has expired, was used, or was mistyped too often. ${AGAIN}`,
};

const encoder = new TextEncoder();

/** @param {BufferSource} secret @param {string} salt @param {number} [length] In bytes. */
async function derive(secret, salt, length = 32, iterations = 1) {
  const key = await crypto.subtle.importKey("raw", secret, "PBKDF2", false, ["deriveBits"]);
  const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: encoder.encode(salt), iterations };
  return new Uint8Array(await crypto.subtle.deriveBits(algorithm, key, length * 8));
}

/** Crockford's base 32, followed by the port unless that is the default. @param {string} typed @param {number} defaultPort */
function parseCode(typed, defaultPort) {
  const plain = typed
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
  const [, code, digits] = /^([0-9A-TV-Z]{12})(\d{0,5})$/.exec(plain) ?? [];
  const port = digits ? Number(digits) : defaultPort;
  if (!code || port < 1 || port > 65535) throw new Error("Type the whole code, as `browser-bridge pair` prints it.");
  return { code, port };
}

/**
 * Throws an error whose message is for the person.
 * @param {string} typed @param {number} defaultPort @returns {Promise<Pairing>}
 */
export async function redeemCode(typed, defaultPort) {
  const { code, port } = parseCode(typed, defaultPort);
  const nonce = crypto.randomUUID();
  const key = await derive(encoder.encode(code), `pair\n${port}\n${nonce}`, 32, ITERATIONS);
  const response = await fetch(`http://127.0.0.1:${port}/v1/pair`, {
    method: "POST",
    body: JSON.stringify({ nonce, proof: toHex(await derive(key, "extension")) }),
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch(() => {
    throw new Error(`No bridge answers on port ${port}. Check the code, and that this browser can reach the port.`);
  });
  if (REFUSALS[response.status]) throw new Error(REFUSALS[response.status]);
  const answer = await response.json().catch(() => null);
  const encrypted = String(answer?.token);
  if (answer?.proof !== toHex(await derive(key, `bridge\n${encrypted}`))) {
    throw new Error(`What answers on port ${port} is not the bridge that made the code. ${AGAIN}`);
  }
  const bytes = Uint8Array.from(encrypted.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  const pad = await derive(key, "token", bytes.length);
  return { port, token: new TextDecoder().decode(bytes.map((byte, index) => byte ^ pad[index])) };
}
