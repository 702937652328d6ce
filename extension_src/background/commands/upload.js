import { asStep, inputModeFor, perform } from "../action.js";
import { chooserFrames, forgetChooser } from "../choosers.js";
import { Failure } from "../failure.js";
import { callFrame } from "../frames.js";
import { clickAt } from "../pointer.js";
import { callTarget } from "../targets.js";

// Pages open a chooser after an animation or a request, too.
const CHOOSER_MS = 2000;

/** @typedef {import("../call.js").TabCall} TabCall @typedef {import("../targets.js").Target} Target */

/** @param {TabCall} call @returns {Promise<{ref: number, multiple: boolean, frameId: number} | null>} */
async function openChooser(call) {
  const frameId = chooserFrames.get(call.tab);
  if (frameId === undefined || !call.tab.links.has(frameId)) return null;
  const chooser = await callFrame(call, frameId, "describeChooser");
  return chooser && { ...chooser, frameId };
}

/** @param {TabCall} call @param {Target | null} target @returns {Promise<Target>} */
async function targetOrChooser(call, target) {
  if (target) return target;
  const chooser = await openChooser(call);
  if (chooser) return { ref: chooser.ref, frameId: chooser.frameId };
  const remedy = "Pass the file input, the button that opens a chooser, or the drop zone.";
  throw new Failure("invalid_argument", `no target was given, and no file chooser is open. ${remedy}`);
}

/** @param {TabCall} call @param {any} args @returns {Promise<string>} How the page got the files. */
async function deliver(call, { target, files, upload, ...args }) {
  /** @param {Target} to @param {boolean} [lastResort] */
  const give = (to, lastResort) => callTarget(call, to, "giveFiles", { files, upload, lastResort });
  const { way, ref, frameId } = await give(await targetOrChooser(call, target));
  if (way) return way;
  forgetChooser(call.tab);
  await asStep(call, clickAt(call, { ref, frameId }, { mode: await inputModeFor(call, args) }));
  await call.until(() => chooserFrames.has(call.tab), Math.min(CHOOSER_MS, (call.deadline - Date.now()) / 2));
  const chooser = await openChooser(call);
  return (await give({ ref: chooser?.ref ?? ref, frameId: chooser?.frameId ?? frameId }, true)).way;
}

/** @type {import("../call.js").Commands} */
export const commands = {
  upload: (args, call) =>
    perform(call, args, async () => {
      const way = await deliver(call, args);
      forgetChooser(call.tab);
      return way;
    }),

  async uploadPiece({ target, ...piece }, call) {
    await callTarget(call, await targetOrChooser(call, target), "keepFilePiece", piece);
  },

  awaitChooser: (_args, { tab }) => forgetChooser(tab),

  async chooserStatus(_args, call) {
    const chooser = await openChooser(call);
    return chooser && { ref: chooser.ref, multiple: chooser.multiple };
  },
};
