// The build puts its own family in place of "chrome", and leaves the other folder out. See interface.ts.

export { platform } from "./chrome/index.js";
