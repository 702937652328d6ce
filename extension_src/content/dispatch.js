// What the background sends to this frame: operations to run and answer, and instructions.

import { Failure, pdfViewer, quote } from "../shared/failure.js";
import { UPDATE_REMEDY } from "../shared/update.js";
import { endHitTargetInterceptor } from "./act/hit-target-interceptor.js";
import { blockKeys } from "./act/key-interceptor.js";
import { setPicking } from "./act/picker.js";
import { reportSecrets } from "./capture/secrets.js";
import { reportLostValues } from "./controls/watch.js";
import { endAction } from "./core/action.js";
import { cancelCall, PageCall } from "./core/call.js";
import { config, setConfig } from "./core/config.js";
import { Descend, operationError } from "./core/errors.js";
import { tellPage } from "./core/hooks.js";
import { keepUnthrottled, whileUnthrottled } from "./core/throttling.js";
import { sleep } from "./core/waiting.js";
import { documentTitle } from "./dom/document.js";
import { frameIdOf, pairFrames } from "./dom/frames.js";
import { nextRef, resumeRefs } from "./dom/refs.js";
import { reportToOpener } from "./input/popups.js";
import { operations } from "./operations.js";

/** @import { FrameInstruction, OperationAnswer, OperationError, OperationRequest } from "../shared/protocol.js" */
/** @import { PageConfig } from "../shared/protocol.js" */

const STALE_MESSAGE_MS = 50;

/** @param {OperationRequest | FrameInstruction} message @param {(answer: OperationAnswer) => void} reply */
export function receiveFromBackground(message, reply) {
  if ("operation" in message) return void answerRequest(message, reply);
  if (message.config) configure(message.config);
  if (message.cancel) cancelCall(message.cancel);
  if (message.endInterception) endHitTargetInterceptor(message.endInterception);
  if (message.blockKeysUntil !== undefined) blockKeys(message.blockKeysUntil);
  if (message.endAction) endAction(message.endAction);
}

/** @param {PageConfig} values */
export function configure(values) {
  setConfig(values);
  setPicking(config.picking);
  tellPage("configured");
  reportToOpener();
  if (!config.hooks) return tellPage("release");
  keepUnthrottled();
  tellPage("emulateFocus", config.emulatesFocus);
}

/** @param {OperationRequest} request @param {(answer: OperationAnswer) => void} reply */
async function answerRequest(request, reply) {
  /** @type {Pick<OperationAnswer, "result" | "error">} */
  let outcome;
  try {
    outcome = { result: await runOperation(request) };
  } catch (error) {
    outcome = { error: error instanceof Descend ? await descendError(error) : operationError(error) };
    if (outcome.error?.code === "internal") console.error(error);
  }
  if (request.id === undefined) return;
  reportLostValues();
  reportSecrets();
  const page = window === window.top ? { title: documentTitle(), url: location.href } : undefined;
  reply({ id: request.id, ...outcome, nextRef: nextRef(), page });
}

/** @param {OperationRequest} request */
async function runOperation({ operation, args = {}, call: info, action, refs, sentAt = Date.now() }) {
  const call = new PageCall(info, action);
  // A busy page gets to its messages late. One round trip lets a cancellation that is queued behind this one in.
  if (action && Date.now() - sentAt > STALE_MESSAGE_MS) await sleep(0);
  call.check();
  if (document.contentType === "application/pdf" && operation !== "fetchOwnPdf") throw pdfViewer();
  if (refs) resumeRefs(refs);
  // The sender's types tie `args` to the name.
  const run = /** @type {Record<string, (args: unknown, call: PageCall) => unknown>} */ (operations)[operation];
  if (!run) throw new Failure("unsupported", `this extension does not know ${quote(operation)}. ${UPDATE_REMEDY}`);
  // An operation outside any command does not count as use of the tab.
  return call.id ? whileUnthrottled(call.deadline, () => run(args, call)) : run(args, call);
}

/**
 * The background goes on in the child frame, and shows this error only if it cannot.
 * @param {Descend} descend @returns {Promise<OperationError>}
 */
async function descendError({ frame, target }) {
  if (frameIdOf(frame) === undefined) await pairFrames();
  const message = "the target is in a frame that does not answer or is closed to agents. Take a snapshot.";
  return { code: "not_found", message, descend: { frameId: frameIdOf(frame), target } };
}
