import { IS_STORE_BUILD } from "./version.js";

/** What to do about an extension that is too old. bridge/shared/version.py says the same. */
export const UPDATE_REMEDY = IS_STORE_BUILD
  ? "Update the extension from its store, or load the build that `browser-bridge setup` makes."
  : "Run `browser-bridge setup` to rebuild and reload the extension.";
