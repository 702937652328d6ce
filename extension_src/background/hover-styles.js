// What CSS hover (content/input/hover.js) needs of the extension.

import { api } from "../platform/api.js";
import { on } from "./events.js";
import { ignore } from "./failure.js";
import { checkFrame } from "./rules.js";

const SHEET_MS = 1000;

// A sheet that the page has already loaded, normally from the cache.
on("page:styleSheetText", async (/** @type {string} */ url) => {
  try {
    checkFrame(url);
    const signal = AbortSignal.timeout(SHEET_MS);
    const response = await fetch(url, { cache: "force-cache", credentials: "omit", redirect: "error", signal });
    return response.headers.get("content-type")?.startsWith("text/css") ? await response.text() : "";
  } catch {
    return ""; // Hovering goes on without that sheet's rules.
  }
});

on("page:hoverStyles", ({ css, remove }, tab, frameId) =>
  api.scripting[remove ? "removeCSS" : "insertCSS"]({ target: { tabId: tab.id, frameIds: [frameId] }, css }).catch(
    ignore,
  ),
);
