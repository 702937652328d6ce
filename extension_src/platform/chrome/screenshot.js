import { Failure } from "../../shared/failure.js";
import { cdp } from "./cdp.js";
import { attach, requestFrame, whyNoDebugger } from "./debugger.js";

/** @import { Call, ScreenshotOptions } from "../interface.js" */

const REDRAW_MS = 500;

/** @param {Call} call @param {ScreenshotOptions} options @returns {Promise<string>} */
export async function screenshot(call, { clip, scale, ratio, format, quality }) {
  const { tab } = call;
  await call.race(attach(tab));
  const reason = whyNoDebugger(tab);
  if (!reason) {
    // The debugger measures a clip in unzoomed pixels, and draws it at the device's scale.
    const zoom = clip ? await chrome.tabs.getZoom(tab.id) : 1;
    const region = clip && {
      clip: {
        x: clip.x * zoom,
        y: clip.y * zoom,
        width: clip.width * zoom,
        height: clip.height * zoom,
        scale: scale / ratio,
      },
      captureBeyondViewport: true,
    };
    const params = { format, ...(format === "jpeg" && { quality }), optimizeForSpeed: true, ...region };
    // A capture of a very tall page can miss its frame, and a still page in the background draws no other.
    const redrawing = setInterval(requestFrame, REDRAW_MS, tab);
    return (await call.race(cdp(tab, "Page.captureScreenshot", params)).finally(() => clearInterval(redrawing))).data;
  }
  const { active, windowId } = await chrome.tabs.get(tab.id);
  if (!active || clip) {
    const remedy = clip ? "Take the viewport of the selected tab instead." : "Select the tab with `focus` first.";
    throw new Failure("unsupported", `only a selected tab's viewport can be taken, as ${reason}. ${remedy}`);
  }
  const url = await call.race(chrome.tabs.captureVisibleTab(windowId, { format, quality }));
  // It takes whichever tab is in front, which by now may be one of the user's.
  if (!(await chrome.tabs.get(tab.id)).active)
    throw new Failure("unsupported", "another tab was selected. Use `focus`.");
  return url.slice(url.indexOf(",") + 1);
}
