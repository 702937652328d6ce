// The socket to the bridge: connecting, proving, and staying connected.

import { api } from "../../platform/api.js";
import { OLDEST_PROTOCOL, PROTOCOL } from "../../shared/version.js";
import { knownSecrets } from "../capture/secrets.js";
import { events } from "../core/events.js";
import { setBridgePort } from "../frames/dialog-url.js";
import { settings } from "../policy/settings.js";
import { onRecordingKept } from "../recorder/recording.js";
import { recorder } from "../recorder/store.js";
import { interruptSteps, keepSteps } from "../tabs/steps.js";
import { cancel, cancelAll, dispatch } from "./dispatch.js";
import { prove } from "./handshake.js";
import { forwardEvents } from "./outgoing.js";
import { currentPairing, forgetHostAnswer } from "./pairing.js";
import { describeProfile, renewProfileId } from "./profile.js";

/** @import { Challenge, ChallengeAnswer, FromExtension, Hello, ToExtension } from "../../shared/protocol.js" */
/** @import { Pairing } from "./handshake.js" */

const RETRY_MS = 500;
const REFUSED_RETRY_MS = 2000;
const HANDSHAKE_MS = 5000;
// The bridge pings every 15 s.
// Silence is counted in checks, not by the clock, which also runs while the computer sleeps.
const CHECK_MS = 5000;
const SILENT_CHECKS = 8;
const MESSAGE_CHARS = 20 * 1024 * 1024;
const COPIED_PROFILE = 4002;

/**
 * "untrusted": what answers on the port has not proved that it holds our token.
 * "unpaired": a store build has no token. "outdated" and "bridgeOutdated": that side's protocol is too old.
 * @type {{state: "connected" | "off" | "absent" | "unpaired" | "untrusted" | "outdated" | "bridgeOutdated", port: number}}
 */
export const connection = { state: "absent", port: 0 };

/** Ends the connection, or the pause before the next try. */
let interrupt = () => {};
/** @type {((message: FromExtension) => void) | undefined} */
let sendToBridge;

export async function stayConnected() {
  events.on("settings", (keys) => {
    if (keys.some((key) => ["enabled", "port", "token"].includes(key))) interrupt();
    else sendToBridge?.({ profile: describeProfile() });
  });
  forwardEvents((event) => sendToBridge?.({ event, secrets: knownSecrets() }));
  events.on("recorded", sendRecordings);
  for (;;) {
    const state = settings.enabled ? await attempt().catch(() => /** @type {const} */ ("absent")) : "off";
    // A first refusal may only mean that the token has been replaced, which the next try learns.
    const isLasting = state !== "absent" && state === connection.state;
    setState(settings.enabled ? state : "off");
    await new Promise((resolve) => {
      interrupt = () => resolve(undefined);
      if (settings.enabled) setTimeout(resolve, isLasting ? REFUSED_RETRY_MS : RETRY_MS);
    });
    // Any extension call keeps Chrome's worker alive for the next try.
    await api.runtime.getPlatformInfo();
  }
}

function sendRecordings() {
  for (const recording of recorder.unsent) sendToBridge?.({ recording });
}

/** @param {typeof connection.state} state */
function setState(state) {
  if (connection.state === state) return;
  connection.state = state;
  forgetHostAnswer();
  events.emit("changed");
}

/** One connection, from its start to its end. @returns {Promise<typeof connection.state>} Why there is none now. */
async function attempt() {
  const pairing = await currentPairing();
  connection.port = pairing.port;
  setBridgePort(pairing.port);
  if (!pairing.token) return "unpaired";
  // Browsers delay a WebSocket for up to a minute after repeated failures; a failed fetch costs nothing.
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  const init = { mode: "no-cors", cache: "no-store", credentials: "omit", signal };
  try {
    await (await fetch(`http://127.0.0.1:${pairing.port}/health`, /** @type {RequestInit} */ (init))).body?.cancel();
  } catch {
    return signal.aborted ? "untrusted" : "absent";
  }
  return settings.enabled ? runSocket(pairing) : "off";
}

/** @param {Pairing} pairing @returns {Promise<typeof connection.state>} */
function runSocket(pairing) {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}/v1/extension`);
    const nonce = crypto.randomUUID();
    let proved = false;
    let silentChecks = 0;
    let watchdog = setTimeout(() => end("untrusted"), HANDSHAKE_MS);

    /** @param {typeof connection.state} why */
    function end(why) {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      sendToBridge = undefined;
      cancelAll();
      interruptSteps();
      resolve(why);
    }

    /** @param {FromExtension | Hello | ChallengeAnswer} message */
    function send(message) {
      let text = JSON.stringify(message);
      if (text.length > MESSAGE_CHARS) {
        if (!("id" in message)) return;
        const error = { code: "too_large", message: "the answer is too big to send. Ask for less at a time." };
        text = JSON.stringify({ id: message.id, error });
      }
      if (socket.readyState === WebSocket.OPEN) socket.send(text);
    }

    function watchSilence() {
      if (silentChecks++ < SILENT_CHECKS) watchdog = setTimeout(watchSilence, CHECK_MS);
      else end("absent");
    }

    /** @param {MessageEvent<string>} event */
    async function answerChallenge({ data }) {
      /** @type {Challenge} */
      const challenge = JSON.parse(data);
      const nonces = [nonce, String(challenge.nonce)];
      if (challenge.proof !== (await prove(pairing, "bridge", nonces))) return end("untrusted");
      if (challenge.protocol > PROTOCOL) return end("outdated");
      if (challenge.protocol < OLDEST_PROTOCOL) return end("bridgeOutdated");
      const proof = await prove(pairing, "extension", nonces);
      proved = true;
      socket.onmessage = receive;
      send({ proof, profile: describeProfile() });
    }

    /** @param {MessageEvent<string>} event */
    function receive({ data }) {
      silentChecks = 0;
      /** @type {ToExtension} */
      const message = JSON.parse(data);
      if ("ping" in message) send({ pong: true });
      else if ("ready" in message) {
        clearTimeout(watchdog);
        watchSilence();
        sendToBridge = send;
        setState("connected");
        sendRecordings();
      } else if ("cancel" in message) cancel(message.cancel);
      else if ("kept" in message) onRecordingKept(message.kept);
      else if ("steps" in message) keepSteps(message.steps);
      else dispatch(message).then((answer) => send({ ...answer, secrets: knownSecrets() }));
    }

    interrupt = () => end("absent");
    socket.onopen = () => send({ protocol: OLDEST_PROTOCOL, newestProtocol: PROTOCOL, nonce });
    socket.onmessage = (event) => {
      // One guess a connection, and nothing is run until it has been checked.
      socket.onmessage = null;
      socket.onclose = null;
      answerChallenge(event).then(
        () => {
          if (socket.readyState === WebSocket.OPEN) socket.onclose = closed;
          else end("absent");
        },
        () => end("untrusted"),
      );
    };

    /** @param {CloseEvent} event */
    async function closed({ code }) {
      if (proved && code === COPIED_PROFILE) await renewProfileId();
      end(proved ? "absent" : "untrusted");
    }
    socket.onclose = closed;
  });
}
