import { asStep, inputModeFor, perform } from "../action.js";
import { Failure, ignore } from "../failure.js";
import { callFrame } from "../frames.js";
import { aim, sendMouse } from "../pointer.js";
import { callTarget } from "../targets.js";
import { FRAME_MS } from "../time.js";

const DRAG_STEPS = 6;
const NUDGE_PIXELS = 8;
// Drag libraries look at what is under the pointer on a timer of about 50 ms, and no event tells when they have.
const DWELL_MS = 60;

/**
 * @typedef {import("../call.js").TabCall} TabCall
 * @typedef {import("../pointer.js").Aim} Aim
 * @typedef {import("../pointer.js").Point} Point
 */

/**
 * @param {TabCall} call
 * @param {any} args
 */
async function scroll(call, args) {
  const trusted = !args.motion.to && (await inputModeFor(call, args)) === "trusted";
  const target = args.target ?? { page: true, frameId: args.frameId ?? 0 };
  const { frameId, line, point, deltas } = await callTarget(call, target, "scroll", { motion: args.motion, trusted });
  if (line) return line;
  const topPoint = await inTab(call, frameId, point);
  call.check();
  call.sent = true;
  await call.race(sendMouse(call, "mouseWheel", topPoint, [], deltas));
  return callFrame(call, frameId, "confirmScroll");
}

/**
 * @param {TabCall} call
 * @param {number} frameId
 * @param {Point} point
 */
async function inTab(call, frameId, point) {
  return frameId === 0 ? point : (await aim(call, { ...point, frameId }, { enabled: false })).topPoint;
}

/**
 * Presses the real button on the target, and leaves it down.
 * @param {TabCall} call
 * @param {object} target
 */
async function grab(call, target) {
  for (;;) {
    const spot = await aim(call, target, { pointer: true }, { guard: "press" });
    let verdict = "dropped";
    try {
      await call.race(sendMouse(call, "mouseMoved", spot.topPoint));
      if (await callFrame(call, spot.frameId, "judgeMove")) {
        call.sent = true;
        await call.race(sendButton(call, "mousePressed", spot.topPoint));
        verdict = await callFrame(call, spot.frameId, "judgeDragPress");
        if (verdict === "arrived") return spot;
        await call.race(sendButton(call, "mouseReleased", spot.topPoint));
      }
    } catch (error) {
      if (call.sent) sendButton(call, "mouseReleased", spot.topPoint).catch(ignore);
      throw error;
    } finally {
      for (const frameId of spot.frames) call.tab.links.get(frameId)?.post({ endGuard: call.id });
    }
    if (verdict === "unseen" || Date.now() > call.patience) {
      throw new Failure("timeout", `the pointer did not reach the target. ${call.outcome} Try inputMode dom.`);
    }
    await call.sleep(FRAME_MS);
  }
}

/**
 * @param {TabCall} call
 * @param {string} type
 * @param {Point} point
 */
function sendButton(call, type, point) {
  const down = type === "mouseReleased" ? {} : { buttons: 1, force: 0.5 };
  return sendMouse(call, type, point, [], { button: "left", clickCount: type === "mouseMoved" ? 0 : 1, ...down });
}

/**
 * @param {TabCall} call
 * @param {any} args
 */
async function drag(call, args) {
  const trusted = (await inputModeFor(call, args)) === "trusted";
  const goal = await aim(call, args.destination, { pointer: true, enabled: false });
  let source = await aim(call, args.target, { pointer: true });
  const { frameId } = source;
  if (!trusted && frameId !== goal.frameId) {
    throw new Failure(
      "unsupported",
      "only trusted input can drag from one frame to another. Use Chrome with its debugger.",
    );
  }
  const frames = new Set([frameId, goal.frameId]);
  for (const id of frames) await callFrame(call, id, "watchDrag");

  if (trusted) source = await asStep(call, grab(call, args.target));
  let at = trusted ? source.topPoint : source.point;
  /** @type {(type: string, point: Point) => Promise<unknown>} */
  const step = (type, point) => {
    at = point;
    return trusted
      ? call.race(sendButton(call, type, point))
      : callFrame(call, frameId, "domDragStep", { type, point });
  };
  const origin = at;
  try {
    if (!trusted) await step("mousePressed", at);
    // The drag has to begin before the page is scrolled to its destination.
    const toward = trusted ? goal.topPoint : goal.point;
    const distance = Math.hypot(toward.x - at.x, toward.y - at.y);
    await step(
      "mouseMoved",
      distance ? between(at, toward, NUDGE_PIXELS / distance) : { x: at.x + NUDGE_PIXELS, y: at.y },
    );
    let end = toward;
    if (args.destination.x === undefined) {
      const point = await callFrame(call, goal.frameId, "dropPoint", { ref: goal.ref });
      end = trusted ? await inTab(call, goal.frameId, point) : point;
    }
    const start = at;
    for (let count = 1; count <= DRAG_STEPS + 1; count++) {
      await call.sleep(count > DRAG_STEPS ? DWELL_MS : FRAME_MS);
      await step("mouseMoved", between(start, end, Math.min(count / DRAG_STEPS, 1)));
    }
    await call.sleep(DWELL_MS);
  } catch (error) {
    // Let go where it was picked up, so that nothing lands half way and the button is not left down.
    for (const type of ["mouseMoved", "mouseReleased"]) step(type, origin).catch(ignore);
    call.action?.nextStep();
    throw error;
  }
  await step("mouseReleased", at);
  const seen = [];
  for (const id of frames) seen.push(await callFrame(call, id, "judgeDrag"));
  if (seen.some(({ started }) => started) && !seen.some(({ dropped }) => dropped)) {
    throw new Failure(
      "value_rejected",
      "it was dragged there, but nothing accepted the drop. Look, and pick a drop zone.",
    );
  }
}

/** @type {(from: Point, to: Point, part: number) => Point} */
const between = (from, to, part) => ({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });

/** @type {import("../call.js").Commands} */
export const commands = {
  scroll: (args, call) => perform(call, args, () => scroll(call, args)),
  drag: (args, call) => perform(call, args, () => drag(call, args)),
};
