// What the content script needs that differs between browsers. The build puts its own family in place of "chrome".

export { platform } from "./chrome/content.js";
