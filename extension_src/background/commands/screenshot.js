import { platform } from "../../platform/index.js";
import { Failure, failedWith, ignore } from "../../shared/failure.js";
import { concealInAllFrames } from "../capture/concealment.js";
import { captureSamePage, unlessNavigated } from "../capture/same-page.js";
import { boxInTab, moved } from "../frames/boxes.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";
import { FRAME_ANSWER_MS } from "../frames/tree.js";

/** @import { ScreenshotOptions } from "../../platform/interface.js" */
/** @import { Mark, Target } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */

/** The target's box in the tab's viewport. @param {TabCall} call @param {Target} target */
async function targetBox(call, target) {
  const { frameId, ...box } = await callTarget(call, target, "elementClip", {});
  return boxInTab(call, frameId, box, { scroll: true });
}

/** @param {TabCall} call @param {number} frameId @param {boolean} wholePage @returns {Promise<Mark[]>} In that frame's viewport. */
async function marksIn(call, frameId, wholePage) {
  const marks = [];
  for (const { frame, ...mark } of await callFrame(call, frameId, "controlBoxes", { wholePage })) {
    marks.push(mark);
    if (frame?.frameId === undefined) continue;
    // A frame that is stuck or closed to us keeps its own mark only.
    const ping = callFrame(call, frame.frameId, "hideCursor", {}, { refs: false }).then(() => true, ignore);
    if (!(await Promise.race([ping, call.sleep(FRAME_ANSWER_MS)]))) continue;
    const inner = await marksIn(call, frame.frameId, false);
    marks.push(...inner.map((one) => ({ ...one, box: moved(one.box, frame) })));
  }
  return marks;
}

/** @type {Command<"screenshot">} */
export async function screenshot(args, call) {
  return captureSamePage(call, () => takeScreenshot(args, call));
}

/** `area` is what the image shows, and `keep` the part that is wanted, both in CSS pixels of the viewport. @type {Command<"screenshot">} */
async function takeScreenshot({ target, fullPage, annotate, format, quality, maxSide, maxHeight }, call) {
  if (!platform.isRendered(call.tab)) {
    throw new Failure("unsupported", "the browser does not draw a tab that it had unloaded. Use `focus` first.");
  }
  await concealInAllFrames(call);
  const box = target ? await targetBox(call, target) : undefined;
  for (const port of call.tab.ports.values()) port.send("hideCursor", {});
  const page = await callFrame(call, 0, "measurePage", {}, { refs: false }).catch((error) => {
    // The PDF viewer and the blank page have nothing to measure, but can be looked at.
    if (!failedWith(error, "restricted_page") || target || fullPage || annotate) throw error;
  });
  const take = (/** @type {Omit<ScreenshotOptions, "format" | "quality">} */ options) =>
    unlessNavigated(call, platform.screenshot(call, { ...options, format, quality }));
  if (!page) return { data: await take({ scale: 1, ratio: 1 }), marks: [] };

  const { view, ratio } = page;
  const viewport = { x: 0, y: 0, width: view.width, height: view.height };
  const whole = { x: -view.x, y: -view.y, width: page.width, height: page.height };
  const wanted = box ?? (fullPage ? whole : viewport);
  const keep = { ...wanted, height: Math.min(wanted.height, maxHeight) };
  const inView =
    keep.x > -1 && keep.y > -1 && keep.x + keep.width < view.width + 1 && keep.y + keep.height < view.height + 1;
  const marks = annotate ? await marksIn(call, 0, !inView) : [];
  const clip = inView ? undefined : { ...keep, x: keep.x + view.x, y: keep.y + view.y };
  const scale = clip ? Math.min(1, maxSide / Math.max(clip.width, clip.height)) : 1;
  const data = await take({ clip, scale, ratio });
  return { data, area: inView ? viewport : keep, keep, fullHeight: wanted.height, marks };
}
