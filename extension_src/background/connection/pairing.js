// Where the bridge's port and token come from: the person's settings, else the build, else the native messaging host.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { IS_STORE_BUILD } from "../../shared/version.js";
import { settings } from "../policy/settings.js";
import { readBuilt } from "./profile.js";

/** @import { Pairing } from "./handshake.js" */

// As in bridge/native_messaging/entries.py.
const HOST_NAME = "browser_bridge";
const HOST_MS = 10_000;
// Each question starts a process, and the extension looks for the bridge twice a second.
const KEEP_ANSWER_MS = 30_000;

/** @type {{pairing: Pairing, at: number} | undefined} Never stored, so that `uninstall` leaves no token behind. */
let hostAnswer;

export function forgetHostAnswer() {
  hostAnswer = undefined;
}

/** Its token is empty if there is none to be had. @returns {Promise<Pairing>} */
export async function currentPairing() {
  const fromHost = IS_STORE_BUILD && !(settings.port && settings.token) ? await askHost() : undefined;
  // Read each time, so that a rebuild with a new port or token takes effect.
  const { port, token } = fromHost ?? (await readBuilt("pairing.json"));
  return { port: settings.port || port, token: settings.token || token };
}

async function askHost() {
  if (!hostAnswer || performance.now() - hostAnswer.at > KEEP_ANSWER_MS) {
    const answer = await within(HOST_MS, api.runtime.sendNativeMessage(HOST_NAME, { version: 1 }).catch(ignore));
    hostAnswer = answer?.token ? { pairing: answer, at: performance.now() } : undefined;
  }
  return hostAnswer?.pairing;
}
