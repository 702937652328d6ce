import { refusalOfCode } from "../../shared/received-code.js";

/** @type {typeof import("./content-compile.js").compile} */
export async function compile() {
  throw refusalOfCode("Firefox gives extensions no debugger");
}
