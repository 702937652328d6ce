import { perform } from "../actions/action.js";
import { boxInTab } from "../frames/boxes.js";
import { callTarget } from "../frames/targets.js";

/** @import { Box } from "../../shared/protocol.js" */
/** @import { Command } from "../core/call.js" */

/** @type {Command<"elementAction">} */
export async function elementAction(args, call) {
  return perform(call, args, async () => {
    await callTarget(call, args.target, "elementAction", { request: args.request });
  });
}

/** @type {Command<"boundingBox">} */
export async function boundingBox({ target }, call) {
  const { frameId, value } = await callTarget(call, target, "readLocator", {
    read: "boundingBox",
    attribute: "",
    options: [],
  });
  return value ? boxInTab(call, frameId, /** @type {Box} */ (value), { scroll: false }) : null;
}
