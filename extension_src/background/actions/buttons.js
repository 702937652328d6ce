// A real mouse button that stays down between steps, as in a drag.

import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { FRAME_MS } from "../../shared/time.js";
import { callFrame } from "../frames/frames.js";
import { locatePointer } from "./pointer.js";

/** @import { Aim, DragStepArgs, MouseState, Point, Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

/**
 * Presses the real button on the target, and leaves it down.
 * @param {TabCall} call
 * @param {Target} target
 * @param {Aim} [aim]
 * @param {MouseState} [options]
 */
export async function mouseDownOn(call, target, aim = {}, options = {}) {
  for (;;) {
    const position = await locatePointer(call, target, { pointer: true, ...aim }, { intercept: "press" });
    let result = "dropped";
    try {
      await call.race(platform.mouse.move(call.tab, position.topPoint, { modifiers: options.modifiers }));
      if (await callFrame(call, position.frameId, "moveOutcome", {})) {
        call.sent = true;
        await call.race(sendButton(call, "mousePressed", position.topPoint, options));
        result = await callFrame(call, position.frameId, "dragPressOutcome", {});
        if (result === "arrived") return position;
        await call.race(sendButton(call, "mouseReleased", position.topPoint, options));
      }
    } catch (error) {
      if (call.sent) sendButton(call, "mouseReleased", position.topPoint, options).catch(ignore);
      throw error;
    } finally {
      for (const frameId of position.frames) call.tab.ports.get(frameId)?.post({ endInterception: call.id });
    }
    if (result === "unseen" || Date.now() > call.targetDeadline) {
      throw new Failure("timeout", `the pointer did not reach the target. ${call.outcome} Try inputMode dom.`);
    }
    await call.sleep(FRAME_MS);
  }
}

/**
 * @param {TabCall} call
 * @param {DragStepArgs["type"]} type
 * @param {Point} point
 * @param {MouseState} [options]
 */
export function sendButton(call, type, point, options) {
  const { move, down, up } = platform.mouse;
  return { mouseMoved: move, mousePressed: down, mouseReleased: up }[type](call.tab, point, {
    button: "left",
    ...options,
  });
}
