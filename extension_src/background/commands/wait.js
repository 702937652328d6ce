import { Failure } from "../../shared/failure.js";
import { awaitCondition } from "../actions/conditions.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"wait">} */
export async function wait(args, call) {
  // The page needs a moment to say what it saw.
  const end = call.deadline - Math.min(150, (call.deadline - Date.now()) / 2);
  const { met, seen } = await awaitCondition(args, call, end);
  if (!met) throw new Failure("timeout", `${args.failure} ${seen} Take a snapshot, or pass a longer \`timeoutMs\`.`);
}
