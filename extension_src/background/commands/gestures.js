import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { FRAME_MS } from "../../shared/time.js";
import { asStep, inputModeFor, perform } from "../actions/action.js";
import { mouseDownOn, sendButton } from "../actions/buttons.js";
import { checkCondition } from "../actions/conditions.js";
import { requestsInFlight } from "../actions/pending.js";
import { locatePointer } from "../actions/pointer.js";
import { describeUnmet, outcomeDeadline } from "../actions/until.js";
import { callFrame } from "../frames/frames.js";
import { pageNavigated } from "../frames/port.js";
import { callTarget } from "../frames/targets.js";

/** @import { DragArgs, DragStepArgs, Point, ScrollArgs, Until } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */

const DRAG_STEPS = 6;
const NUDGE_PIXELS = 8;
// Drag libraries look at what is under the pointer on a timer of about 50 ms, and no event tells when they have.
const DWELL_MS = 60;
// A page may get ready for a drop only in a timer after `dragstart`, which a busy one runs late.
const DROP_ZONE_MS = 1000;
const ROWS_LOAD_MS = 2000;
const LIST_GROWS_MS = 1000;

/**
 * @param {TabCall} call
 * @param {ScrollArgs} args
 */
export async function scrollTarget(call, args) {
  const trusted = !args.motion.to && inputModeFor(call, args) === "trusted";
  const target = args.target ?? { page: true, frameId: args.frameId ?? 0 };
  const { frameId, line, point, deltas } = await callTarget(call, target, "scroll", { motion: args.motion, trusted });
  if (!point || !deltas) return line ?? "";
  const topPoint = await toTabPoint(call, frameId, point);
  call.check();
  call.sent = true;
  await call.race(platform.mouse.wheel(call.tab, topPoint, deltas));
  return callFrame(call, frameId, "confirmScroll", {});
}

/**
 * Scrolls with DOM input, which is many times quicker than the real wheel, and looks after each step.
 * @param {TabCall} call @param {ScrollArgs} args @param {Until} until @returns {Promise<{line: string, unmet?: string}>}
 */
async function scrollUntil(call, { target, frameId: wantedFrame, motion, inputMode }, until) {
  if (inputMode === "trusted") {
    throw new Failure("unsupported", "a scroll with `until` uses DOM input. Use inputMode auto or dom.");
  }
  const list = target ?? { page: true, frameId: wantedFrame ?? 0 };
  const end = outcomeDeadline(call);
  // A condition that does not parse fails before anything has moved.
  await checkCondition(until, call);
  const { frameId } = await callTarget(call, list, "scrollOnward", { motion, growMs: 0 });
  for (let position = { moved: true, line: "" }, first = true; ; first = false) {
    // The rows in view may still be on their way.
    await call.until(() => !requestsInFlight(call), Math.min(ROWS_LOAD_MS, end - Date.now()));
    const presence = (await checkCondition({ ...until, reveal: true }, call)) ?? { met: false };
    if (presence.met) return { line: first ? `${until.subject} is ${until.goal}` : position.line };
    if (!position.moved || Date.now() >= end) {
      const why = position.moved ? "Time ran out before the end" : "The list has ended";
      const seen = `${why}${first ? "" : ` (${position.line})`}.`;
      return { line: "", unmet: describeUnmet(until, { met: false, seen }) };
    }
    const growMs = Math.min(LIST_GROWS_MS, end - Date.now());
    position = await callFrame(call, frameId, "scrollOnward", { motion, growMs });
    position.moved ||= requestsInFlight(call) > 0;
  }
}

/**
 * @param {TabCall} call
 * @param {number} frameId
 * @param {Point} point
 */
async function toTabPoint(call, frameId, point) {
  return frameId === 0 ? point : (await locatePointer(call, { ...point, frameId }, { enabled: false })).topPoint;
}

/**
 * @param {TabCall} call
 * @param {DragArgs} args
 */
async function dragAndDrop(call, args) {
  const trusted = inputModeFor(call, args) === "trusted";
  const goal = await locatePointer(call, args.destination, { pointer: true, enabled: false, ...args.destinationAim });
  let source = await locatePointer(call, args.target, { pointer: true, ...args.aim });
  if (args.trial) return;
  const { frameId } = source;
  if (!trusted && frameId !== goal.frameId) {
    throw new Failure(
      "unsupported",
      "only trusted input can drag from one frame to another. Use Chrome with its debugger.",
    );
  }
  const frames = new Set([frameId, goal.frameId]);
  for (const id of frames) await callFrame(call, id, "watchDrag", { ref: id === frameId ? source.ref : goal.ref });

  const port = call.tab.ports.get(frameId);
  if (trusted) source = await asStep(call, mouseDownOn(call, args.target, args.aim));
  let at = trusted ? source.topPoint : source.point;
  /** @type {(type: DragStepArgs["type"], point: Point) => Promise<unknown>} */
  const step = (type, point) => {
    at = point;
    return trusted
      ? call.race(sendButton(call, type, point))
      : callFrame(call, frameId, "domDragStep", { type, point });
  };
  const origin = at;
  // The input would go on into a new document, in which nothing was picked up.
  const pause = async (/** @type {number} */ ms) => {
    await call.sleep(ms);
    if (call.tab.ports.get(frameId) !== port) throw pageNavigated();
  };
  if (!trusted) await step("mousePressed", at);
  try {
    if (args.holdMs) await pause(args.holdMs);
    // The drag has to begin before the page is scrolled to its destination.
    const toward = trusted ? goal.topPoint : goal.point;
    const distance = Math.hypot(toward.x - at.x, toward.y - at.y);
    await step(
      "mouseMoved",
      distance ? between(at, toward, NUDGE_PIXELS / distance) : { x: at.x + NUDGE_PIXELS, y: at.y },
    );
    let end = toward;
    if (args.destination.x === undefined) {
      const point = await callFrame(call, goal.frameId, "dropPoint", {
        ref: goal.ref,
        position: args.destinationAim?.position,
        target: { ...args.destination, frameId: goal.frameId },
      });
      end = trusted ? await toTabPoint(call, goal.frameId, point) : point;
    }
    const start = at;
    for (let count = 1; count <= DRAG_STEPS + 1; count++) {
      await pause(count > DRAG_STEPS ? DWELL_MS : FRAME_MS);
      await step("mouseMoved", between(start, end, Math.min(count / DRAG_STEPS, 1)));
    }
    for (const limit = Date.now() + DROP_ZONE_MS; ; await step("mouseMoved", end)) {
      await pause(DWELL_MS);
      call.checkNoDialog();
      if (!(await callFrame(call, goal.frameId, "checkDrop", {})) || Date.now() > limit) break;
    }
  } catch (error) {
    // Let go where it was picked up, so that nothing lands half way and the button is not left down.
    for (const type of /** @type {const} */ (["mouseMoved", "mouseReleased"])) step(type, origin).catch(ignore);
    call.action?.nextStep();
    throw error;
  }
  // The page has answered with the pointer over the destination, so a navigation or a dialog from here on is the drop's.
  if (call.action) call.action.arrived = true;
  await step("mouseReleased", at);
  call.tab.pointer = trusted ? at : goal.topPoint;
  const seen = [];
  for (const id of frames) seen.push(await callFrame(call, id, "dragOutcome", {}));
  // A sortable list moves its item as it is dragged over, and needs no drop.
  if (seen.some(({ started }) => started) && !seen.some(({ dropped, moved }) => dropped || moved)) {
    throw new Failure(
      "value_rejected",
      "it was dragged there, but nothing accepted the drop. Look, and pick a drop zone.",
    );
  }
  if (!seen.some(({ started, reacted }) => started || reacted)) {
    call.tab.note({ code: args.holdMs ? "heldDragUnnoticed" : "dragUnnoticed" });
  }
}

/** @type {(from: Point, to: Point, part: number) => Point} */
export const between = (from, to, part) => ({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });

/** @type {Command<"scroll">} */
export async function scroll(args, call) {
  const { until, motion } = args;
  // After a jump, or with a load state, there is nothing to scroll towards.
  if (!until || motion.to || until.settled || until.loadState)
    return perform(call, args, () => scrollTarget(call, args));
  const { outcome, ...effects } = await perform(call, { quiet: args.quiet }, () => scrollUntil(call, args, until));
  return { ...effects, outcome: outcome?.line, unmet: outcome?.unmet };
}

/** @type {Command<"drag">} */
export async function drag(args, call) {
  return perform(call, args, () => dragAndDrop(call, args));
}
