// The one loop that repeats an attempt while it fails for a reason that may pass.

import { Failure } from "../../shared/failure.js";
import { emit } from "./port.js";
import { nextTask, sleep } from "./waiting.js";

/** @import { PageCall } from "./call.js" */
/** @import { Code } from "../../shared/protocol.js" */

const RETRY_MS = [0, 16, 16, 32, 50];
const RETRIED_CODES = ["not_found", "not_visible", "disabled", "not_editable", "covered", "moving"];

/** @template T @param {PageCall} call @param {(attempt: number) => T | Promise<T>} attempt @returns {Promise<T>} */
export async function retrying(call, attempt) {
  for (let count = 0; ; count++) {
    const pause = RETRY_MS[Math.min(count, RETRY_MS.length - 1)];
    try {
      return await attempt(count);
    } catch (error) {
      if (!(error instanceof Failure) || !RETRIED_CODES.includes(error.code)) throw error;
      const reason = error.code === "moving" ? new Failure("timeout", error.message) : error;
      if (Date.now() + pause >= call.targetDeadline) throw reason;
      emit("waiting", { id: call.id, code: /** @type {Code} */ (reason.code), message: reason.message });
      await (pause ? sleep(pause) : nextTask());
      if (call.isOver) throw reason;
    }
  }
}
