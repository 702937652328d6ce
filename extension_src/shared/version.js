// The build replaces this file with one that gives the version and a digest of the source, and the other values.
// It is code and not JSON, so that it describes what the browser has loaded even after the folder has been built again.

export const EXTENSION_VERSION = "unbuilt";
export const IS_STORE_BUILD = /** @type {boolean} */ (false);
export const OLDEST_PROTOCOL = 0;
export const PROTOCOL = 0;
export const DEFAULT_PORT = 0;
