// Refuses to leave a page that holds the person's unsaved work.

import { Failure, ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { describeUnsavedWork } from "../../shared/unsaved-work.js";
import { wakeFrozen } from "../access/discarded.js";
import { callFrame } from "../frames/frames.js";
import { FRAME_ANSWER_MS } from "../frames/tree.js";
import { prepareToUnload } from "../tabs/before-unload.js";

/** @import { TabCall } from "../core/call.js" */

const REMEDY = "Nothing was done. Use another tab, or ask the user; `discard: true` goes on and loses it.";

/** Throws unless the page says that it can be left. It then raises no prompt. @param {TabCall} call */
export async function checkNoUnsavedWork(call) {
  if (call.tab.frozen) await wakeFrozen(call).catch(ignore);
  const { answered, objectingFrame } = await call.race(prepareToUnload(call.tab, true));
  if (!answered) {
    const cause = call.tab.dialog ? "a dialog has stopped the page" : "the page does not answer";
    throw new Failure("dialog_open", `${cause}, and it may hold unsaved work of the user's. ${REMEDY}`);
  }
  if (objectingFrame === undefined) return;
  const asked = callFrame(call, objectingFrame, "filledFields", {}, { refs: false }).catch(ignore);
  const fields = (await within(FRAME_ANSWER_MS, asked)) ?? [];
  throw new Failure("dialog_open", `${describeUnsavedWork(fields)} ${REMEDY}`);
}
