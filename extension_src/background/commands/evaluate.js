import { evaluateIn } from "../evaluation.js";
import { Failure } from "../failure.js";
import { callTarget } from "../targets.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  async evaluate({ body, frameId, target, ...options }, call) {
    const held = target && (await callTarget(call, target, "holdTarget"));
    call.checkNoDialog();
    call.sent = true;
    try {
      return await evaluateIn(call, held?.frameId ?? frameId, body, { ...options, handle: held?.handle });
    } catch (error) {
      if (!(error instanceof Failure && error.navigated)) throw error;
      throw new Failure(error.code, `the page navigated before the code finished. ${call.outcome}`);
    }
  },
};
