import { platform } from "../../platform/index.js";
import { Failure } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";

/** @import { AccessibilityRow } from "../../shared/protocol.js" */
/** @import { Command } from "../core/call.js" */

const SHORTEST_SECRET = 3;

/** @param {AccessibilityRow} row @param {string[]} secrets @returns {AccessibilityRow} */
function withoutSecrets(row, secrets) {
  const normalize = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();
  const redact = (/** @type {string} */ text) =>
    secrets
      .map(normalize)
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .reduce(
        (rest, secret) => (normalize(rest).includes(secret) ? normalize(rest).replaceAll(secret, "(hidden)") : rest),
        text,
      );
  const value = row.value ?? "";
  // Chrome gives a number field's value as a number, without its leading zeros.
  const isSecret =
    value !== "" && (/^•+$/.test(value) || secrets.some((one) => one === value || Number(one) === Number(value)));
  return { ...row, name: redact(row.name), value: isSecret ? null : redact(value) };
}

/** @type {Command<"accessibility">} */
export async function accessibility({ target, frameId: wantedFrame, limit }, call) {
  const { tab } = call;
  await platform.prepare(call);
  const reason = platform.whyNoDebugger(tab);
  if (reason) throw new Failure("unsupported", `the native tree needs the debugger, and ${reason}. Use \`snapshot\`.`);
  const { handle, frameId } = target
    ? await callTarget(call, target, "holdTarget", {})
    : { handle: await callFrame(call, wantedFrame, "holdDocument", {}), frameId: wantedFrame };
  const secretsNow = () => callFrame(call, frameId, "secretValues", {});
  const secrets = await secretsNow();
  const { rows, more } = await platform.accessibilityTree(call, handle, limit);
  secrets.push(...(await secretsNow()));
  const document = await callFrame(call, frameId, "documentToken", {});
  return { rows: rows.map((row) => withoutSecrets(row, secrets)), more, frameId, document };
}
