import { Failure } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { firefox } from "./api.js";
import { injectEarly } from "./early.js";
import { emulate, followEmulation } from "./emulation.js";
import { copyResponse } from "./responses.js";

const NO_DEBUGGER = "Firefox gives extensions no debugger";
const refuse = () => Promise.reject(new Failure("unsupported", `${NO_DEBUGGER}. Use Chrome for this.`));

/** @returns {import("../index.js").Platform} */
export function firefoxPlatform() {
  return {
    family: "firefox",
    capabilities: ["userAgent", "location", "offline"],
    prepare: async () => {},
    debuggerNode: async () => undefined,
    whyNoDebugger: () => NO_DEBUGGER,
    cdp: () => refuse(),
    requireDebugger: () => refuse(),
    detachDebugger: () => refuse(),
    emulate,
    copyResponse,
    cookieStoreOf: async (tabId) => (await firefox.tabs.get(tabId)).cookieStoreId,
    everyCookie: { partitionKey: {}, firstPartyDomain: null },
    runInPage: (call, frameId, source, handle) =>
      callFrame(call, frameId, "runInPage", { source, handle }, { refs: false }),

    start() {
      injectEarly();
      followEmulation();
    },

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
