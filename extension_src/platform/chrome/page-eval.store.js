import { refusalOfCode } from "../../shared/received-code.js";

/** @type {typeof import("./page-eval.js").runByEval} */
export async function runByEval(_call, _frameId, _source, reason) {
  throw refusalOfCode(reason);
}
