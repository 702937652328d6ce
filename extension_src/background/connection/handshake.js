// The extension's half of the mutual challenge. bridge/shared/proofs.py is the other half.

const encoder = new TextEncoder();

/** @typedef {{port: number, token: string}} Pairing */

/** @param {Pairing} pairing @param {"bridge" | "extension"} purpose @param {string[]} nonces */
export async function prove({ port, token }, purpose, nonces) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode([purpose, port, ...nonces].join("\n")));
  return toHex(new Uint8Array(signature));
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
