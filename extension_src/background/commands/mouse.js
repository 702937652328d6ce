// One step of a mouse that a script drives itself. The script knows what is down.

import { failedWith } from "../../shared/failure.js";
import { performInput } from "../actions/action.js";
import { mouseDownOn, sendButton } from "../actions/buttons.js";
import { sendTrusted } from "../actions/keys.js";
import { hoverAt, locatePointer } from "../actions/pointer.js";
import { callFrame } from "../frames/frames.js";
import { mayPasteSecret } from "../policy/named-secrets.js";
import { between, scrollTarget } from "./gestures.js";

/** @import { ActionOptions, MouseEventType, MouseState, Point } from "../../shared/protocol.js" */
/** @import { Mode } from "../actions/action.js" */
/** @import { Command, TabCall } from "../core/call.js" */

/**
 * The frame under the point, which has then begun the action and passed the site rules. None outside the viewport.
 * @param {TabCall} call @param {Point} point
 */
function frameAt(call, point) {
  return locatePointer(call, point, { enabled: false }).catch((error) => {
    if (!failedWith(error, "invalid_argument")) throw error;
  });
}

/** @param {TabCall} call @param {Mode} mode @param {MouseEventType} type @param {Point} point @param {MouseState} state */
async function sendMouse(call, mode, type, point, state) {
  if (type === "mouseMoved" && !state.button) return hoverAt(call, point, mode, state);
  if (type === "mousePressed" && mode === "trusted") return mouseDownOn(call, point, { force: true }, state);
  // With a button down the pointer may leave the viewport, and its events still go to the page.
  const position = await (type === "mousePressed"
    ? locatePointer(call, point, { enabled: false })
    : frameAt(call, point));
  call.tab.pointer = point;
  if (mode === "dom") {
    return callFrame(call, position?.frameId ?? 0, "domDragStep", {
      type,
      point: { ...state, ...(position?.point ?? point) },
    });
  }
  // The press has shown that input gets through. Which events the rest makes, and in which frame, is up to the page.
  if (call.action) call.action.arrived = true;
  return sendTrusted(call, () => sendButton(call, type, point, state));
}

/** @param {TabCall} call @param {ActionOptions} options @param {Point} delta */
async function turnWheel(call, options, delta) {
  const turns = /** @type {const} */ ([
    [delta.x, "left", "right"],
    [delta.y, "up", "down"],
  ]);
  for (const [pixels, back, forth] of turns.filter(([pixels]) => pixels)) {
    const motion = { direction: pixels > 0 ? forth : back, pixels: Math.abs(pixels), pages: 1, to: null };
    await scrollTarget(call, { ...options, target: call.tab.pointer, frameId: null, motion });
  }
}

/** @type {Command<"mouse">} */
export async function mouse(args, call) {
  const { type, to, steps, state } = args;
  const from = call.tab.pointer;
  return performInput(call, args, async (usual) => {
    const mode = mayPasteSecret(state.button) ? "dom" : usual;
    if (type === "mouseWheel") await turnWheel(call, args, args.delta);
    else if (type !== "mouseMoved") await sendMouse(call, mode, type, from, state);
    else
      for (let step = 1; step <= steps; step++)
        await sendMouse(call, mode, type, between(from, to, step / steps), state);
  });
}
