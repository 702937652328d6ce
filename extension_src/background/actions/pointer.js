// The pointer half of the action loop: find the point through frames, press once, and have the page confirm it.

import { platform } from "../../platform/index.js";
import { Failure, failedWith, ignore } from "../../shared/failure.js";
import { BEFORE_THIRD_PRESS_MS, FRAME_MS } from "../../shared/time.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";
import { parentsOf } from "../frames/tree.js";
import { mayPasteSecret } from "../policy/named-secrets.js";
import { probeInput } from "./probe.js";

/** @import { Aim, PreparePointerArgs, DomPointerInput, Modifier, MouseButton, ActionabilityChecks, Point, Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Action, Mode } from "./action.js" */

/**
 * @typedef {{button?: MouseButton, clickCount?: number, modifiers?: Modifier[], holdMs?: number}} Press
 * @typedef {{frameId: number, ref: number, point: Point, topPoint: Point, frames: number[], hasFrames: boolean}} PointerPosition
 *   `point` is in the target's frame and `topPoint` in the tab; `frames` run from the target's to the top one.
 */

/**
 * Finds the target, scrolls it into view and waits until it can be acted on.
 * @param {TabCall} call @param {Target} target
 * @param {ActionabilityChecks} checks
 * @param {Pick<PreparePointerArgs, "intercept" | "domInput">} [then]
 * @returns {Promise<PointerPosition & {done?: boolean}>}
 */
export async function locatePointer(call, target, checks, then = {}) {
  const found = await callTarget(call, target, "preparePointer", { checks, ...then });
  if (found.probe) await probeInput(call, found.frameId);
  const frames = [found.frameId];
  let topPoint = found.point;
  if (found.frameId !== 0) {
    const parents = await parentsOf(call.tab);
    for (let child = found.frameId; child !== 0; child = /** @type {number} */ (frames.at(-1))) {
      const parent = parents.get(child) ?? 0;
      const lift = { frameId: child, point: topPoint, pointer: checks.pointer, intercept: then.intercept === "press" };
      topPoint = await callFrame(call, parent, "pointInParent", lift);
      frames.push(parent);
    }
  }
  if (then.intercept || then.domInput) call.tab.pointer = topPoint;
  return { ...found, topPoint, frames, hasFrames: found.hasFrames || found.frameId !== 0 };
}

/**
 * One whole click. It is tried again only when the page knows that nothing of it got through.
 * @param {TabCall} call @param {Target} target @param {Press & {mode: Mode, aim?: Aim}} options
 * @returns {Promise<PointerPosition>}
 */
export async function clickAt(
  call,
  target,
  { mode, button = "left", clickCount = 1, modifiers = [], holdMs = 0, aim },
) {
  const checks = { pointer: true, ...aim };
  const press = { button, clickCount, modifiers, holdMs };
  if (mode === "dom" || mayPasteSecret(button)) return actInDom(call, target, checks, press);
  const action = /** @type {Action} */ (call.action);
  for (let attempt = 0; ; attempt++) {
    const position = await locatePointer(call, target, checks, { intercept: "press" });
    // Chrome routes input between frames by what it last drew, so a harmless move is sent first to check the route.
    if ((!position.hasFrames && !attempt) || (await moveTo(call, position, modifiers))) {
      const before = { sent: call.sent, arrived: action.arrived };
      action.arrived = false;
      await pressAt(call, position, press);
      const result = action.arrived ? "arrived" : await callFrame(call, position.frameId, "pressOutcome", {});
      if (result === "arrived") return position;
      if (result === "unseen") {
        throw new Failure("timeout", `the page kept the click from being confirmed. ${call.outcome}`);
      }
      action.releasesDue = 0;
      call.sent = before.sent;
      action.arrived = before.arrived;
    }
    await beforeRetry(call);
  }
}

/**
 * @param {TabCall} call @param {Target} target @param {Mode} mode @param {{aim?: Aim, modifiers?: Modifier[]}} [options]
 * @returns {Promise<PointerPosition>}
 */
export async function hoverAt(call, target, mode, { aim, modifiers = [] } = {}) {
  const checks = { pointer: true, enabled: false, ...aim };
  if (mode === "dom") return actInDom(call, target, checks, { move: true, modifiers });
  for (;;) {
    const position = await locatePointer(call, target, checks, { intercept: "move" });
    call.sent = true;
    if (await moveTo(call, position, modifiers)) return position;
    await beforeRetry(call);
  }
}

/** @param {TabCall} call @param {Target} target @param {ActionabilityChecks} checks @param {DomPointerInput} domInput */
async function actInDom(call, target, checks, domInput) {
  for (;;) {
    const position = await locatePointer(call, target, checks, { domInput });
    if (position.done) return position;
    // In a frame, the frames around it had to be checked for covers first.
    const exact = target.x === undefined && !checks.force ? { ref: position.ref } : position.point;
    try {
      await callFrame(call, position.frameId, "preparePointer", {
        target: { ...exact, frameId: position.frameId },
        checks,
        domInput,
        now: true,
      });
      return position;
    } catch (error) {
      if (target.ref !== undefined || !failedWith(error, "stale_ref")) throw error;
    }
    await beforeRetry(call);
  }
}

/** @param {TabCall} call */
async function beforeRetry(call) {
  if (Date.now() + 2 * FRAME_MS > call.targetDeadline) {
    const remedy = "Try again once the page is still, or with inputMode dom.";
    throw new Failure("timeout", `the pointer did not reach the target. ${call.outcome} ${remedy}`);
  }
  await call.sleep(FRAME_MS);
}

/** @param {TabCall} call @param {PointerPosition} position @param {Press["modifiers"]} modifiers @returns {Promise<boolean>} Whether the target saw it. */
async function moveTo(call, position, modifiers) {
  call.check();
  await call.race(platform.mouse.move(call.tab, position.topPoint, { modifiers }));
  return callFrame(call, position.frameId, "moveOutcome", {});
}

/** @param {TabCall} call @param {PointerPosition} position @param {Required<Press>} press */
async function pressAt(call, { topPoint, frames }, { button, clickCount, modifiers, holdMs }) {
  call.check();
  const action = /** @type {Action} */ (call.action);
  call.sent = action.pressing = true;
  action.releasesDue = clickCount;
  action.pressedPorts = new Map(frames.map((frameId) => [frameId, call.tab.ports.get(frameId)]));
  // Sent without waiting for each they keep their order, and the move need not wait for a frame.
  /** @type {Promise<unknown>[]} */
  const events = [platform.mouse.move(call.tab, topPoint, { modifiers })];
  for (let count = 1; count <= clickCount; count++) {
    const options = { button, clickCount: count, modifiers };
    const press = () => {
      const down = platform.mouse.down(call.tab, topPoint, options);
      const up = () => platform.mouse.up(call.tab, topPoint, options);
      // Whatever cuts the hold short, the button is not left down.
      const held = holdMs && count === clickCount;
      return Promise.allSettled([down, held ? down.then(() => call.sleep(holdMs)).then(up, up) : up()]);
    };
    const paused = () => Promise.all(events).then(() => call.sleep(BEFORE_THIRD_PRESS_MS));
    events.push(count === 3 ? paused().then(press) : press());
  }
  // The page's hit-target check stays on until the events are through, however late: a click that timed out must not land afterwards.
  const delivered = Promise.allSettled(events).then(() => {
    action.pressing = false;
    for (const frameId of frames) call.tab.ports.get(frameId)?.post({ endInterception: call.id });
  }, ignore);
  try {
    await call.race(delivered);
  } catch (error) {
    if (call.failure) for (const frameId of frames) call.tab.ports.get(frameId)?.post({ cancel: call.id });
    // The page's confirmation and the dialog that the click raised arrive in either order.
    else await call.until(() => action.arrived, 100);
    throw error;
  }
}
