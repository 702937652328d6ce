// The extension's half of the mutual challenge. bridge/proofs.py is the other half.

const encoder = new TextEncoder();

/** @typedef {{port: number, token: string, protocol: number}} Pairing */

/** @param {Pairing} pairing @param {"bridge" | "extension"} purpose @param {string[]} nonces */
export async function prove({ port, token }, purpose, nonces) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode([purpose, port, ...nonces].join("\n")));
  return Array.from(new Uint8Array(signature), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
