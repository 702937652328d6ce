// The socket to the bridge: connecting, proving, and staying connected.

import { api } from "../platform/api.js";
import { abortAll, receive } from "./dispatch.js";
import { fire, on } from "./events.js";
import { prove } from "./handshake.js";
import { describeProfile, readBuilt, renewProfileId } from "./profile.js";
import { settings } from "./settings.js";

const RETRY_MS = 500;
const REFUSED_RETRY_MS = 2000;
const HANDSHAKE_MS = 5000;
// The bridge pings every 15 s.
const SILENCE_MS = 35_000;
const MESSAGE_CHARS = 20 * 1024 * 1024;
const COPIED_PROFILE = 4002;

/** @type {{state: "connected" | "off" | "absent" | "stranger" | "outdated", port: number}} */
export const link = { state: "absent", port: 0 };

/** Ends the connection, or the pause before the next try. */
let interrupt = () => {};
/** @type {((message: object) => void) | undefined} */
let sendToBridge;

export async function stayConnected() {
  on("settings", (/** @type {string[]} */ keys) => {
    if (keys.some((key) => ["enabled", "port", "token"].includes(key))) interrupt();
    else sendToBridge?.({ profile: describeProfile() });
  });
  for (;;) {
    const state = settings.enabled ? await attempt().catch(() => /** @type {const} */ ("absent")) : "off";
    show(settings.enabled ? state : "off");
    await new Promise((resolve) => {
      interrupt = () => resolve(undefined);
      if (settings.enabled) setTimeout(resolve, state === "absent" ? RETRY_MS : REFUSED_RETRY_MS);
    });
    // Any extension call keeps Chrome's worker alive for the next try.
    await api.runtime.getPlatformInfo();
  }
}

/** @param {typeof link.state} state */
function show(state) {
  if (link.state === state) return;
  link.state = state;
  fire("changed");
}

/** One connection, from its start to its end. @returns {Promise<typeof link.state>} Why there is none now. */
async function attempt() {
  // Read each time, so that a rebuild with a new port or token takes effect.
  const built = await readBuilt("pairing.json");
  const pairing = { ...built, port: settings.port || built.port, token: settings.token || built.token };
  link.port = pairing.port;
  // Browsers delay a WebSocket for up to a minute after repeated failures; a failed fetch costs nothing.
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  const init = { mode: "no-cors", cache: "no-store", credentials: "omit", signal };
  try {
    await (await fetch(`http://127.0.0.1:${pairing.port}/health`, /** @type {RequestInit} */ (init))).body?.cancel();
  } catch {
    return signal.aborted ? "stranger" : "absent";
  }
  return settings.enabled ? converse(pairing) : "off";
}

/** @param {import("./handshake.js").Pairing} pairing @returns {Promise<typeof link.state>} */
function converse(pairing) {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}/v1/extension`);
    const nonce = crypto.randomUUID();
    let proved = false;
    let heardAt = Date.now();
    let watchdog = setTimeout(() => end("stranger"), HANDSHAKE_MS);

    /** @param {typeof link.state} why */
    function end(why) {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      sendToBridge = undefined;
      abortAll();
      resolve(why);
    }

    /** @param {any} message */
    function send(message) {
      let text = JSON.stringify(message);
      if (text.length > MESSAGE_CHARS) {
        const error = { code: "too_large", message: "the answer is too big to send. Ask for less at a time." };
        text = JSON.stringify({ id: message.id, error });
      }
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
    }

    function watchSilence() {
      const left = heardAt + SILENCE_MS - Date.now();
      if (left > 0) watchdog = setTimeout(watchSilence, left);
      else end("absent");
    }

    /** @param {MessageEvent<string>} event */
    async function answerChallenge({ data }) {
      const challenge = JSON.parse(data);
      const nonces = [nonce, String(challenge.nonce)];
      if (challenge.proof !== (await prove(pairing, "bridge", nonces))) return end("stranger");
      if (challenge.protocol !== pairing.protocol) return end("outdated");
      const proof = await prove(pairing, "extension", nonces);
      proved = true;
      socket.onmessage = obey;
      send({ proof, profile: describeProfile() });
    }

    /** @param {MessageEvent<string>} event */
    function obey({ data }) {
      heardAt = Date.now();
      const message = JSON.parse(data);
      if (message.ping) send({ pong: true });
      else if (message.ready) {
        clearTimeout(watchdog);
        watchSilence();
        sendToBridge = send;
        show("connected");
      } else receive(message, send);
    }

    interrupt = () => end("absent");
    socket.onopen = () => send({ protocol: pairing.protocol, nonce });
    socket.onmessage = (event) => {
      // One guess a connection, and nothing is obeyed until it has been checked.
      socket.onmessage = null;
      socket.onclose = null;
      answerChallenge(event).then(
        () => {
          if (socket.readyState === WebSocket.OPEN) socket.onclose = closed;
          else end("absent");
        },
        () => end("stranger"),
      );
    };

    /** @param {CloseEvent} event */
    async function closed({ code }) {
      if (proved && code === COPIED_PROFILE) await renewProfileId();
      end(proved ? "absent" : "stranger");
    }
    socket.onclose = closed;
  });
}
