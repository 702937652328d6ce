import { Failure } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { firefox } from "./api.js";
import { injectEarly } from "./early.js";

const NO_DEBUGGER = "Firefox gives extensions no debugger";

/** @returns {import("../index.js").Platform} */
export function firefoxPlatform() {
  return {
    family: "firefox",
    capabilities: [],
    start: injectEarly,
    prepare: async () => {},
    debuggerNode: async () => undefined,
    whyNoDebugger: () => NO_DEBUGGER,
    cdp: () => Promise.reject(new Failure("unsupported", `${NO_DEBUGGER}. Use Chrome for this.`)),
    runInPage: (call, frameId, source, handle) =>
      callFrame(call, frameId, "runInPage", { source, handle }, { refs: false }),

    async identify() {
      const { name, version } = await firefox.runtime.getBrowserInfo();
      return { name, version };
    },

    async capture(call, { clip, scale, format, quality }) {
      // Firefox multiplies the scale by the tab's zoom.
      const zoom = await firefox.tabs.getZoom(call.tab.id);
      const url = await call.race(
        firefox.tabs.captureTab(call.tab.id, { format, quality, rect: clip, scale: scale / zoom }),
      );
      return url.slice(url.indexOf(",") + 1);
    },

    async traverse({ tab }, delta) {
      await (delta < 0 ? firefox.tabs.goBack(tab.id) : firefox.tabs.goForward(tab.id));
      return true;
    },
  };
}
