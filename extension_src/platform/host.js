/** @import { Host } from "./interface.js" */

/** The background, as the platform sees it. Set by `platform.start`, before anything uses it. @type {Host} */
export let host;

/** @param {Host} given */
export function setHost(given) {
  host = given;
}
