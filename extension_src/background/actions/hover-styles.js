// What CSS hover (content/input/style-rules.js) needs of the extension.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { checkFrame } from "../policy/rules.js";

/** @import { FrameEventHandler } from "../frames/port.js" */

const SHEET_MS = 1000;

/** A sheet that the page has already loaded, normally from the cache. @type {FrameEventHandler<"styleSheetText">} */
export async function fetchStyleSheet(url) {
  try {
    checkFrame(url, undefined);
    const signal = AbortSignal.timeout(SHEET_MS);
    const response = await fetch(url, { cache: "force-cache", credentials: "omit", redirect: "error", signal });
    return response.headers.get("content-type")?.startsWith("text/css") ? await response.text() : "";
  } catch {
    return ""; // Hovering goes on without that sheet's rules.
  }
}

/** @type {FrameEventHandler<"hoverStyles">} */
export async function applyHoverStyles({ css, remove }, tab, frameId) {
  const injection = { target: { tabId: tab.id, frameIds: [frameId] }, css };
  await api.scripting[remove ? "removeCSS" : "insertCSS"](injection).catch(ignore);
}
