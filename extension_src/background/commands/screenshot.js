import { platform } from "../../platform/index.js";
import { Failure, failedWith, ignore } from "../failure.js";
import { callFrame, FRAME_ANSWER_MS, parentsOf } from "../frames.js";
import { checkPixels } from "../rules.js";
import { callTarget } from "../targets.js";

/**
 * @typedef {import("../call.js").TabCall} TabCall
 * @typedef {import("../../platform/index.js").Box} Box
 * @typedef {{ref: number, line: string, box: Box}} Mark
 */

/** @param {Box} box @param {{x: number, y: number, scale: number}} origin @returns {Box} */
function moved({ x, y, width, height }, origin) {
  const { scale } = origin;
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: width * scale, height: height * scale };
}

/** The target's box in the tab's viewport. @param {TabCall} call @param {import("../targets.js").Target} target */
async function targetBox(call, target) {
  let { frameId, ...box } = await callTarget(call, target, "frameElementForShot");
  const parents = frameId ? await parentsOf(call.tab) : new Map();
  while (frameId !== 0) {
    const parent = parents.get(frameId) ?? 0;
    box = moved(box, await callFrame(call, parent, "placeFrame", { frameId }));
    frameId = parent;
  }
  return /** @type {Box} */ (box);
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

/** @type {import("../call.js").Commands} */
export const commands = {
  /** `area` is what the image shows, and `keep` the part that is wanted, both in CSS pixels of the viewport. */
  async screenshot({ target, fullPage, annotate, format, quality, maxSide, maxHeight }, call) {
    await checkPixels(call.tab);
    if (call.tab.undrawn) {
      throw new Failure("unsupported", "the browser does not draw a tab that it had unloaded. Use `focus` first.");
    }
    const box = target ? await targetBox(call, target) : undefined;
    for (const link of call.tab.links.values()) link.tell("hideCursor");
    const page = await callFrame(call, 0, "measurePage", {}, { refs: false }).catch((error) => {
      // The PDF viewer and the blank page have nothing to measure, but can be looked at.
      if (!failedWith(error, "restricted_page") || target || fullPage || annotate) throw error;
    });
    if (!page) return { data: await platform.capture(call, { scale: 1, ratio: 1, format, quality }), marks: [] };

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
    const data = await platform.capture(call, { clip, scale, ratio, format, quality });
    return { data, area: inView ? viewport : keep, keep, scroll: view, fullHeight: wanted.height, marks };
  },
};
