import { on } from "../../background/events.js";
import { Failure, ignore } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { equip } from "../../background/injection.js";
import { finishNavigation } from "../../background/navigation.js";
import { firefox } from "./api.js";
import { injectEarly } from "./early.js";
import { emulate, followEmulation } from "./emulation.js";
import { copyResponse } from "./responses.js";

const RESTORE_MS = 1000;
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
    // The numbers are NS_BINDING_ABORTED, NS_BINDING_RETARGETED and NS_ERROR_PARSED_DATA_CACHED.
    isAbort: (error) => /NS_BINDING_|NS_ERROR_ABORT|2152398850|2152398852|2153578528/.test(error),
    runInPage: (call, frameId, source, handle) =>
      callFrame(call, frameId, "runInPage", { source, handle }, { refs: false }),

    start() {
      injectEarly();
      followEmulation();
      on("restored", (tab) => tab.owner && equip(tab).catch(ignore));
      // This draws a background tab for two seconds, and selects nothing.
      on("page:wantFrame", (_data, tab) => firefox.tabs.warmup(tab.id).catch(ignore));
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

    // Firefox restores the tab from its recorded history, which for a young tab is still the blank page.
    async afterWaking(call, url) {
      const { tab } = call;
      if (!/^https?:/.test(url)) return;
      await call.sleep(RESTORE_MS);
      if ((await firefox.tabs.get(tab.id)).url === "about:blank") {
        await firefox.tabs.update(tab.id, { url });
        await call.until(() => (tab.navigations.get(0)?.url ?? "about:blank") !== "about:blank");
      }
      await finishNavigation(call, 0);
    },

    async traverse({ tab }, delta) {
      await (delta < 0 ? firefox.tabs.goBack(tab.id) : firefox.tabs.goForward(tab.id));
      return true;
    },
  };
}
