import { Failure, ignore } from "../../shared/failure.js";
import { host, setHost } from "../host.js";
import { firefox } from "./api.js";
import { keepDownloadsPanelClosed } from "./downloads-panel.js";
import { startEarlyInjection, stopEarlyInjection, unregisterOnceUsed } from "./early-injection.js";
import { applyEmulation, emulate, endEmulation } from "./emulation.js";
import { holdDialogs } from "./held-dialogs.js";
import { checkDecision, holdRequests, interceptRequests } from "./held-requests.js";
import { errorName, isAbort } from "./load-errors.js";
import { loadInNewTab } from "./referrer.js";
import { copyResponse } from "./responses.js";
import { resubmit, startKeepingPosts, stopKeepingPosts } from "./resubmission.js";

/** @import { Platform, Tab } from "../interface.js" */

const RESTORE_MS = 1000;
const NO_DEBUGGER = "Firefox gives extensions no debugger";
const unsupported = () => Promise.reject(new Failure("unsupported", `${NO_DEBUGGER}. Use Chrome for this.`));

/** @param {Tab} tab */
function addListeners(tab) {
  startEarlyInjection(tab);
  if (tab.isCaptured) startKeepingPosts(tab);
}

/** @param {Tab} tab */
function removeListeners(tab) {
  stopKeepingPosts(tab);
  stopEarlyInjection(tab);
  endEmulation(tab);
}

/** @type {Platform} */
export const platform = {
  family: "firefox",
  capabilities: ["userAgent", "location", "offline"],
  start: setHost,

  async identify() {
    const { name, version } = await firefox.runtime.getBrowserInfo();
    return { name, version };
  },

  lifecycle: {
    captureStarted: addListeners,
    restored(tab) {
      addListeners(tab);
      applyEmulation(tab);
    },
    frameConnected: unregisterOnceUsed,
    released: removeListeners,
    removed: removeListeners,
    openedByPage() {},
    idle() {},
    unresponsive() {},
    settingsChanged() {},
  },

  async prepare() {},

  // Firefox restores the tab from its recorded history, which for a young tab is still the blank page.
  async afterDiscard(call, url) {
    const { tab } = call;
    if (!/^https?:/.test(url)) return;
    await call.sleep(RESTORE_MS);
    if ((await firefox.tabs.get(tab.id)).url === "about:blank") await firefox.tabs.update(tab.id, { url });
    await host.waitForPage(call);
  },

  // Firefox freezes no tabs.
  async unfreeze() {},
  isRendered: () => true,
  // This renders a background tab for two seconds, and selects nothing.
  requestRendering: (tab) => firefox.tabs.warmup(tab.id).catch(ignore),

  whyNoDebugger: () => NO_DEBUGGER,
  requireDebugger: unsupported,
  forbidDebugger: unsupported,
  mouse: { move: unsupported, down: unsupported, up: unsupported, wheel: unsupported },
  keyboard: { press: unsupported, insertText: unsupported, probe: unsupported },
  answerDialog: unsupported,
  accessibilityTree: unsupported,
  printToPdf: unsupported,
  startTracing: unsupported,
  stopTracing: unsupported,
  tracedNodeName: unsupported,
  readStream: unsupported,
  closeStream() {},
  // The page hooks catch them all.
  interceptFileChoosers() {},
  // A page hook sees them added.
  lookUpListeners() {},
  // Every frame that has the hooks has a content script.
  updatePromptState() {},
  keepDownloadsPanelClosed,
  resubmit,

  tabsOpenBlobs: false,
  loadInNewTab,
  async traverseHistory({ tab }, delta) {
    await (delta < 0 ? firefox.tabs.goBack(tab.id) : firefox.tabs.goForward(tab.id));
    return true;
  },
  stopLoading: (call) => host.callFrame(call, 0, "stopLoading", {}),
  isAbort,
  errorName,

  runInPage: (call, frameId, source, handle) => host.callFrame(call, frameId, "runInPage", { source, handle }),

  async screenshot(call, { clip, scale, format, quality }) {
    // Firefox multiplies the scale by the tab's zoom.
    const zoom = await firefox.tabs.getZoom(call.tab.id);
    const url = await call.race(
      firefox.tabs.captureTab(call.tab.id, { format, quality, rect: clip, scale: scale / zoom }),
    );
    return url.slice(url.indexOf(",") + 1);
  },

  emulate,
  holdRequests,
  holdDialogs,
  interceptRequests,
  checkDecision,
  copyResponse,
  cookieStoreOf: async (tabId) => (await firefox.tabs.get(tabId)).cookieStoreId,
  defaultCookieStore: "firefox-default",
  everyCookie: { partitionKey: {}, firstPartyDomain: null },
};
