import { Failure } from "../../shared/failure.js";
import { asStep, inputModeFor, perform } from "../actions/action.js";
import { chooserFrames, forgetChooser } from "../actions/choosers.js";
import { clickAt } from "../actions/pointer.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";

/** @import { Target, UploadArgs } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */

// Pages open a chooser after an animation or a request, too.
const CHOOSER_MS = 2000;

/** @param {TabCall} call @returns {Promise<{ref: number, multiple: boolean, frameId: number} | null>} */
async function openChooser(call) {
  const frameId = chooserFrames.get(call.tab);
  if (frameId === undefined || !call.tab.ports.has(frameId)) return null;
  const chooser = await callFrame(call, frameId, "describeChooser", {});
  return chooser ? { ...chooser, frameId } : null;
}

/** @param {TabCall} call @param {Target | null} target @returns {Promise<Target>} */
async function targetOrChooser(call, target) {
  if (target) return target;
  const chooser = await openChooser(call);
  if (chooser) return { ref: chooser.ref, frameId: chooser.frameId };
  const remedy = "Pass the file input, the button that opens a chooser, or the drop zone.";
  throw new Failure("invalid_argument", `no target was given, and no file chooser is open. ${remedy}`);
}

/** @param {TabCall} call @param {UploadArgs} args @returns {Promise<string | undefined>} How the page got the files. */
async function deliver(call, { target, files, upload, ...args }) {
  /** @param {Target} to @param {boolean} [lastResort] */
  const give = (to, lastResort) => callTarget(call, to, "giveFiles", { files, upload, lastResort });
  const { way, ref, frameId } = await give(await targetOrChooser(call, target));
  if (way) return way;
  forgetChooser(call.tab);
  await asStep(call, clickAt(call, { ref, frameId }, { mode: inputModeFor(call, args) }));
  await call.until(() => chooserFrames.has(call.tab), Math.min(CHOOSER_MS, (call.deadline - Date.now()) / 2));
  const chooser = await openChooser(call);
  return (await give({ ref: chooser?.ref ?? ref, frameId: chooser?.frameId ?? frameId }, true)).way;
}

/** @type {Command<"upload">} */
export async function upload(args, call) {
  return perform(call, args, async () => {
    const way = await deliver(call, args);
    forgetChooser(call.tab);
    if (call.action) call.action.answeredChooser = true;
    return way;
  });
}

/** @type {Command<"uploadPiece">} */
export async function uploadPiece({ target, ...piece }, call) {
  await callTarget(call, await targetOrChooser(call, target), "keepFilePiece", piece);
}

/** @type {Command<"awaitChooser">} */
export async function awaitChooser(_args, { tab }) {
  forgetChooser(tab);
}

/** @type {Command<"chooserStatus">} */
export async function chooserStatus(_args, call) {
  const chooser = await openChooser(call);
  return chooser && { ref: chooser.ref, multiple: chooser.multiple };
}
