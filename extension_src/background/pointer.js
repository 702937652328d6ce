// The pointer half of the action loop: aim through frames, press once, and have the page confirm it.

import { platform } from "../platform/index.js";
import { Failure, ignore } from "./failure.js";
import { callFrame, parentsOf } from "./frames.js";
import { modifierBits } from "./keys.js";
import { untilInputGetsThrough } from "./probe.js";
import { callTarget } from "./targets.js";
import { FRAME_MS } from "./time.js";

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

/**
 * @typedef {import("./call.js").TabCall} TabCall
 * @typedef {import("./targets.js").Target} Target
 * @typedef {{x: number, y: number}} Point
 * @typedef {{button?: keyof typeof BUTTON_BITS, clickCount?: number, modifiers?: string[]}} Press
 * @typedef {{frameId: number, ref: number, point: Point, topPoint: Point, frames: number[], framed: boolean}} Aim
 *   `point` is in the target's frame and `topPoint` in the tab; `frames` run from the target's to the top one.
 */

/**
 * Finds the target, scrolls it into view and waits until it can be acted on.
 * @param {TabCall} call @param {Target} target
 * @param {{pointer?: boolean, editable?: boolean, enabled?: boolean}} needs
 * @param {{guard?: "press" | "move", domInput?: Press & {move?: boolean}}} [then] See `operations.aim`.
 * @returns {Promise<Aim & {done?: boolean}>}
 */
export async function aim(call, target, needs, then = {}) {
  const found = await callTarget(call, target, "aim", { needs, ...then });
  if (found.probe) await untilInputGetsThrough(call, found.frameId);
  const frames = [found.frameId];
  let topPoint = found.point;
  if (found.frameId !== 0) {
    const parents = await parentsOf(call.tab);
    for (let child = found.frameId; child !== 0; child = /** @type {number} */ (frames.at(-1))) {
      const parent = parents.get(child) ?? 0;
      const lift = { frameId: child, point: topPoint, pointer: needs.pointer, guard: then.guard === "press" };
      topPoint = await callFrame(call, parent, "liftPoint", lift);
      frames.push(parent);
    }
  }
  return { ...found, topPoint, frames, framed: found.framed || found.frameId !== 0 };
}

/**
 * One whole click. It is tried again only when the page knows that nothing of it got through.
 * @param {TabCall} call @param {Target} target @param {Press & {mode: "trusted" | "dom"}} options
 * @returns {Promise<Aim>}
 */
export async function clickAt(call, target, { mode, button = "left", clickCount = 1, modifiers = [] }) {
  const press = { button, clickCount, modifiers };
  if (mode === "dom") return actInDom(call, target, { pointer: true }, press);
  const action = /** @type {import("./action.js").Action} */ (call.action);
  for (let attempt = 0; ; attempt++) {
    const spot = await aim(call, target, { pointer: true }, { guard: "press" });
    // Chrome routes input between frames by what it last drew, so a harmless move goes first to show the way is right.
    if ((!spot.framed && !attempt) || (await moveTo(call, spot, modifiers))) {
      const before = { sent: call.sent, arrived: action.arrived };
      action.arrived = false;
      await pressAt(call, spot, press);
      const verdict = action.arrived ? "arrived" : await callFrame(call, spot.frameId, "judgePress");
      if (verdict === "arrived") return spot;
      if (verdict === "unseen") {
        throw new Failure("timeout", `the page kept the click from being confirmed. ${call.outcome}`);
      }
      action.releasesDue = 0;
      call.sent = before.sent;
      action.arrived = before.arrived;
    }
    await beforeRetry(call);
  }
}

/** @param {TabCall} call @param {Target} target @param {"trusted" | "dom"} mode @returns {Promise<Aim>} */
export async function hoverAt(call, target, mode) {
  const needs = { pointer: true, enabled: false };
  if (mode === "dom") return actInDom(call, target, needs, { move: true });
  for (;;) {
    const spot = await aim(call, target, needs, { guard: "move" });
    call.sent = true;
    if (await moveTo(call, spot, [])) return spot;
    await beforeRetry(call);
  }
}

/** @param {TabCall} call @param {Target} target @param {object} needs @param {Press & {move?: boolean}} domInput */
async function actInDom(call, target, needs, domInput) {
  const spot = await aim(call, target, needs, { domInput });
  // In a frame, the frames around it had to be checked for covers first.
  if (!spot.done) {
    const exact = target.x === undefined ? { ref: spot.ref } : spot.point;
    await callFrame(call, spot.frameId, "aim", {
      target: { ...exact, frameId: spot.frameId },
      needs,
      domInput,
      now: true,
    });
  }
  return spot;
}

/** @param {TabCall} call */
async function beforeRetry(call) {
  if (Date.now() + 2 * FRAME_MS > call.patience) {
    const remedy = "Try again once the page is still, or with inputMode dom.";
    throw new Failure("timeout", `the pointer did not reach the target. ${call.outcome} ${remedy}`);
  }
  await call.sleep(FRAME_MS);
}

/** @param {TabCall} call @param {string} type @param {Point} point @param {Press["modifiers"]} modifiers @param {object} [more] */
export function sendMouse(call, type, { x, y }, modifiers = [], more = {}) {
  return platform.cdp(call.tab, "Input.dispatchMouseEvent", {
    type,
    x,
    y,
    modifiers: modifierBits(modifiers),
    ...more,
  });
}

/** @param {TabCall} call @param {Aim} spot @param {Press["modifiers"]} modifiers @returns {Promise<boolean>} Whether the target saw it. */
async function moveTo(call, spot, modifiers) {
  call.check();
  await call.race(sendMouse(call, "mouseMoved", spot.topPoint, modifiers));
  return callFrame(call, spot.frameId, "judgeMove");
}

/** @param {TabCall} call @param {Aim} spot @param {Required<Press>} press */
async function pressAt(call, { topPoint, frames }, { button, clickCount, modifiers }) {
  call.check();
  const action = /** @type {import("./action.js").Action} */ (call.action);
  call.sent = action.pressing = true;
  action.releasesDue = clickCount;
  action.pressedLinks = new Map(frames.map((frameId) => [frameId, call.tab.links.get(frameId)]));
  // Sent without waiting for each they keep their order, and the move need not wait for a frame.
  const events = [sendMouse(call, "mouseMoved", topPoint, modifiers)];
  for (let count = 1; count <= clickCount; count++) {
    const more = { button, clickCount: count };
    events.push(
      sendMouse(call, "mousePressed", topPoint, modifiers, { ...more, buttons: BUTTON_BITS[button], force: 0.5 }),
    );
    events.push(sendMouse(call, "mouseReleased", topPoint, modifiers, more));
  }
  // The guards stay up until the events are through, however late: a click that timed out must not land afterwards.
  const delivered = Promise.allSettled(events).then(() => {
    action.pressing = false;
    for (const frameId of frames) call.tab.links.get(frameId)?.post({ endGuard: call.id });
  }, ignore);
  try {
    await call.race(delivered);
  } catch (error) {
    if (call.failure) for (const frameId of frames) call.tab.links.get(frameId)?.post({ cancel: call.id });
    // The page's confirmation and the dialog that the click raised come by different routes.
    else await call.until(() => action.arrived, 100);
    throw error;
  }
}
