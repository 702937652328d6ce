// Entering a named secret. Its value goes to no frame before the browser has said whose document that is.

import { Failure } from "../../shared/failure.js";
import { conceal } from "../capture/concealment.js";
import { callFrame } from "../frames/frames.js";
import { pageNavigated } from "../frames/port.js";
import { callTarget } from "../frames/targets.js";
import { admitSecret } from "../policy/exclusion.js";
import { checkSecretOrigin, notSecure } from "../policy/secret-sites.js";

/** @import { EnterSecretArgs, NamedSecret, Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

/**
 * @param {TabCall} call @param {Target} target @param {NamedSecret} secret
 * @param {Partial<Pick<EnterSecretArgs, "byKeys" | "clear" | "delayMs" | "leave">>} [options]
 * @returns {Promise<{ref: number, frameId: number}>}
 */
export async function enterSecret(call, target, secret, options = {}) {
  const { tab } = call;
  const { name, value, isCode } = secret;
  if (tab.trace) throw new Failure("busy", "a trace would record the secret. Stop it with `performance` first.");
  const { ref, frameId, isSecureContext } = await callTarget(call, target, "findSecretField", { isCode });
  const port = tab.ports.get(frameId);
  if (!port) throw pageNavigated();
  checkSecretOrigin(secret, port.origin);
  if (!isSecureContext) throw notSecure(name);
  await admitSecret(tab.id, port.origin);
  await conceal(secret);
  // A port belongs to one document.
  if (tab.ports.get(frameId) !== port) throw pageNavigated();
  await callFrame(call, frameId, "enterSecret", {
    byKeys: false,
    clear: true,
    delayMs: 0,
    ...options,
    ref,
    value,
    isCode,
  });
  return { ref, frameId };
}
