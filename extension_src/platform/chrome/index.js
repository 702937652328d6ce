import { Failure, ignore } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { followChoosers } from "./choosers.js";
import { followConsole } from "./console.js";
import { attach, cdp, detach, followDebugger, requireDebugger, whyNoDebugger } from "./debugger.js";
import { emulate, followEmulation } from "./emulation.js";
import { debuggerNode, followWorlds, runInPage } from "./evaluate.js";
import { followNetwork } from "./network.js";
import { followSessions } from "./sessions.js";
import { rescueStrandedTabs } from "./startup.js";
import { lendSize, noteWoken } from "./waking.js";

/** @returns {import("../index.js").Platform} */
export function chromePlatform() {
  return {
    family: "chrome",
    capabilities: [
      ...["trustedInput", "heldDialogs", "accessibility", "debugger", "pdf", "trace"],
      ...["viewport", "userAgent", "location", "colorScheme", "timezone", "offline", "throttling"],
    ],
    whyNoDebugger,
    cdp,
    runInPage,
    debuggerNode,
    requireDebugger,
    detachDebugger: detach,
    emulate,
    everyCookie: { partitionKey: {} },
    isAbort: (error) => error.includes("ERR_ABORTED"),
    afterWaking: noteWoken,

    async prepare(call) {
      await call.race(attach(call.tab));
      await lendSize(call);
    },

    start() {
      followDebugger();
      followWorlds();
      rescueStrandedTabs();
      followSessions();
      followChoosers();
      followConsole();
      followNetwork();
      followEmulation();
    },

    async cookieStoreOf(tabId) {
      return (await chrome.cookies.getAllCookieStores()).find(({ tabIds }) => tabIds.includes(tabId))?.id;
    },

    async identify() {
      /** @type {{brand: string, version: string}[]} */
      const brands = (await /** @type {any} */ (navigator).userAgentData.getHighEntropyValues(["fullVersionList"]))
        .fullVersionList;
      const real = brands.filter(({ brand }) => !/not.*brand/i.test(brand));
      const { brand = "Chrome", version = "" } = real.find((one) => one.brand !== "Chromium") ?? real[0] ?? {};
      return { name: brand, version: version || (/Chrome\/([\d.]+)/.exec(navigator.userAgent)?.[1] ?? "") };
    },

    async capture(call, { clip, scale, ratio, format, quality }) {
      const { tab } = call;
      await call.race(attach(tab));
      const obstacle = whyNoDebugger(tab);
      if (!obstacle) {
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
        return (await call.race(cdp(tab, "Page.captureScreenshot", params))).data;
      }
      const { active, windowId } = await chrome.tabs.get(tab.id);
      if (!active || clip) {
        const remedy = clip ? "Take the viewport of the selected tab instead." : "Select the tab with `focus` first.";
        throw new Failure("unsupported", `only a selected tab's viewport can be taken, as ${obstacle}. ${remedy}`);
      }
      const url = await call.race(chrome.tabs.captureVisibleTab(windowId, { format, quality }));
      // It takes whichever tab is in front, which by now may be one of the user's.
      if (!(await chrome.tabs.get(tab.id)).active)
        throw new Failure("unsupported", "another tab was selected. Use `focus`.");
      return url.slice(url.indexOf(",") + 1);
    },

    // tabs.goBack skips every page on which no person has clicked.
    async traverse(call, delta) {
      if (whyNoDebugger(call.tab)) {
        await callFrame(call, 0, "traverseHistory", { delta }).catch(ignore);
        return true;
      }
      const { currentIndex, entries } = await cdp(call.tab, "Page.getNavigationHistory");
      const entry = entries[currentIndex + delta];
      if (!entry || (entry === entries[0] && entry.url === "about:blank")) return false;
      await cdp(call.tab, "Page.navigateToHistoryEntry", { entryId: entry.id });
      return true;
    },
  };
}
