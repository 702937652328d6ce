import { Failure } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { injectEarly } from "./early.js";

const NO_DEBUGGER = "Firefox gives extensions no debugger";

/** @returns {import("../index.js").Platform} */
export function firefoxPlatform() {
  return {
    family: "firefox",
    capabilities: [],
    start: injectEarly,
    prepare: async () => {},
    whyNoDebugger: () => NO_DEBUGGER,
    cdp: () => Promise.reject(new Failure("unsupported", `${NO_DEBUGGER}. Use Chrome for this.`)),
    runInPage: (call, frameId, source, handle) => callFrame(call, frameId, "runInPage", { source, handle }, { refs: false }),

    async identify() {
      const { name, version } = await browser.runtime.getBrowserInfo();
      return { name, version };
    },

    async capture(call, { clip, scale, format, quality }) {
      // Firefox multiplies the scale by the tab's zoom.
      const zoom = await browser.tabs.getZoom(call.tab.id);
      const url = await call.race(browser.tabs.captureTab(call.tab.id, { format, quality, rect: clip, scale: scale / zoom }));
      return url.slice(url.indexOf(",") + 1);
    },

    async traverse({ tab }, delta) {
      await (delta < 0 ? browser.tabs.goBack(tab.id) : browser.tabs.goForward(tab.id));
      return true;
    },
  };
}
