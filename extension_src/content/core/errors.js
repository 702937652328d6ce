// What an operation can throw besides a `Failure`, and what the background is told of it.

import { Failure, quote } from "../../shared/failure.js";

/** @import { OperationError, Target } from "../../shared/protocol.js" */

/** Thrown when the rest of a target lies inside a child frame. */
export class Descend {
  /** @param {Element} frame @param {Target} target */
  constructor(frame, target) {
    this.frame = frame;
    this.target = target;
  }
}

/** @param {unknown} error @returns {OperationError} */
export function operationError(error) {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  const { name, stack = "" } = /** @type {Partial<Error>} */ (error ?? {});
  // Only what a caller wrote is ever parsed here: a pattern or a selector.
  if (name === "SyntaxError")
    return { code: "invalid_argument", message: `${quote(error)}. Correct it and call again.` };
  // Firefox's stack has no first line with the message.
  const detail = stack.startsWith(String(error)) ? stack : `${error}\n${stack}`;
  return { code: "internal", message: `the content script failed (${quote(error)}).`, detail };
}
