// From a frame's coordinates to those of the frames around it.

import { callFrame } from "./frames.js";
import { parentsOf } from "./tree.js";

/** @import { Box, FrameOrigin } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

/** @param {Box} box @param {FrameOrigin} origin @returns {Box} */
export function moved({ x, y, width, height }, origin) {
  const { scale } = origin;
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: width * scale, height: height * scale };
}

/**
 * @param {TabCall} call @param {number} start The frame that the box is in. @param {Box} box
 * @param {{scroll: boolean}} options Whether to bring each frame into view first.
 */
export async function boxInTab(call, start, box, { scroll }) {
  const parents = start ? await parentsOf(call.tab) : new Map();
  let placed = box;
  for (let frameId = start; frameId !== 0; frameId = parents.get(frameId) ?? 0) {
    placed = moved(placed, await callFrame(call, parents.get(frameId) ?? 0, "placeFrame", { frameId, scroll }));
  }
  return placed;
}
