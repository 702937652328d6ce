// The stores permit an extension to run code that it has received only through the debugger.

import { Failure } from "./failure.js";

/** @param {string} reason Why the debugger cannot be used. */
export function refusalOfCode(reason) {
  const cause = `a store build runs an agent's code only through the debugger, and ${reason}`;
  const remedy =
    "Use `snapshot`, `dom` or a locator, or have the user load the build that `browser-bridge setup` makes.";
  return new Failure("unsupported", `${cause}. ${remedy}`);
}
