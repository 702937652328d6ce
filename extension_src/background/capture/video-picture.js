// One picture of a tab for a video. The page goes on meanwhile, so what may be shown is checked before and after.

import { platform } from "../../platform/index.js";
import { failedWith } from "../../shared/failure.js";
import { callOutsideCommand } from "../core/call.js";
import { callFrame } from "../frames/frames.js";
import { framesOf } from "../frames/tree.js";
import { settings } from "../policy/settings.js";
import { SiteRefusal } from "../policy/verdict.js";
import { concealInAllFrames } from "./concealment.js";
import { checkShownPage, commitsOf } from "./same-page.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const PICTURE_MS = 1500;
const OPTIONS = /** @type {const} */ ({ scale: 1, ratio: 1, format: "jpeg", quality: 70 });
/** In place of a picture that the session may not see. */
export const NOT_FILMED = "";

/** @param {TabCall} call */
async function mayBeSeen(call) {
  const { tab, session } = call;
  if (settings.paused || tab.awaitsHuman || tab.owner !== session) return false;
  try {
    await checkShownPage(call);
    return true;
  } catch (error) {
    if (error instanceof SiteRefusal || failedWith(error, "restricted_page")) return false;
    throw error;
  }
}

/** @param {TabCall} call @returns {Promise<boolean>} Whether a secret could be seen since the last time. */
async function maskAllFrames(call) {
  // A frame that has yet to load never answers.
  const frames = (await framesOf(call.tab)).filter(
    ({ frameId, url, errorOccurred }) =>
      call.tab.ports.has(frameId) || !(errorOccurred || /^(about:blank)?$/.test(url)),
  );
  const masking = frames.map(({ frameId }) =>
    callFrame(call, frameId, "maskSecretFields", { masked: true }, { refs: false }).catch((error) => {
      // The PDF viewer and an error page have no fields.
      if (!failedWith(error, "restricted_page") && !failedWith(error, "navigation_failed")) throw error;
    }),
  );
  return (await Promise.all(masking)).some(Boolean);
}

/** @param {Tab} tab @param {string} session @returns {Promise<string | undefined>} Nothing if it has to be taken again. */
export async function takePicture(tab, session) {
  const call = callOutsideCommand(tab, PICTURE_MS, session);
  const before = commitsOf(tab).anyFrame;
  if (!(await mayBeSeen(call))) return NOT_FILMED;
  await concealInAllFrames(call);
  await maskAllFrames(call);
  const picture = await platform.screenshot(call, OPTIONS);
  const isSound = (await mayBeSeen(call)) && !(await maskAllFrames(call)) && commitsOf(tab).anyFrame === before;
  return isSound ? picture : undefined;
}
