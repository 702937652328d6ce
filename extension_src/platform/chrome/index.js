import { host, setHost } from "../host.js";
import { accessibilityTree } from "./accessibility.js";
import { watchAppLinks } from "./app-links.js";
import { trackSessions } from "./cdp.js";
import { interceptFileChoosers, watchFileChoosers } from "./choosers.js";
import { watchConsole } from "./console.js";
import {
  attach,
  detach,
  detachIfIdle,
  forbidDebugger,
  forgetAttachment,
  requireDebugger,
  staysAttached,
  watchDebugger,
  whyNoDebugger,
} from "./debugger.js";
import { afterDiscard, ensureViewport, isRendered, watchRendering } from "./discarded.js";
import { emulate, endEmulation, reapplyEmulation } from "./emulation.js";
import { runInPage, trackWorlds } from "./evaluate.js";
import { unfreeze } from "./frozen.js";
import { interceptRequests, watchHeldRequests } from "./held-requests.js";
import { keyboard, mouse } from "./input.js";
import { forgetListenersOfOldDocuments, lookUpListeners } from "./listeners.js";
import { watchNetwork } from "./network.js";
import { answerDialog, loadInNewTab, resubmit, stopLoading, traverseHistory, watchPage } from "./page.js";
import { installPromptHooks, releasePromptHooks, updatePromptState } from "./prompt-hooks.js";
import {
  closeStream,
  printToPdf,
  readStream,
  startTracing,
  stopTracing,
  tracedNodeName,
  watchTracing,
} from "./recordings.js";
import { screenshot } from "./screenshot.js";
import { restartStalledNavigations } from "./startup.js";

/** @import { Platform } from "../interface.js" */

/** @satisfies {Platform} */
export const platform = {
  family: /** @type {Platform["family"]} */ ("chrome"),
  capabilities: [
    "trustedInput",
    "heldDialogs",
    "accessibility",
    "debugger",
    "pdf",
    "trace",
    "viewport",
    "userAgent",
    "location",
    "colorScheme",
    "timezone",
    "offline",
    "throttling",
  ],

  start(background) {
    setHost(background);
    watchDebugger();
    watchPage();
    trackWorlds();
    forgetListenersOfOldDocuments();
    restartStalledNavigations();
    trackSessions();
    watchFileChoosers();
    installPromptHooks();
    watchAppLinks();
    watchHeldRequests();
    watchConsole();
    watchNetwork();
    watchTracing();
    watchRendering();
    reapplyEmulation();
  },

  lifecycle: {
    captureStarted(_tab) {},
    frameConnected(_tab, _frameId, _url) {},
    restored: (tab) => (staysAttached(tab) ? attach(tab) : detach(tab)),
    openedByPage: attach,
    idle: detachIfIdle,
    // Chrome waits for ever to close a hung page that is being debugged.
    unresponsive: detach,
    released(tab) {
      endEmulation(tab);
      releasePromptHooks(tab);
      return detach(tab);
    },
    removed: forgetAttachment,
    settingsChanged: () => host.settings.trustedInput || Promise.all(host.knownTabs().map(detach)),
  },

  async prepare(call) {
    await call.race(attach(call.tab));
    await ensureViewport(call);
  },

  afterDiscard,
  unfreeze,
  isRendered,
  // `prepare` keeps the tab rendering.
  requestRendering(_tab) {},
  whyNoDebugger,
  requireDebugger,
  forbidDebugger,
  mouse,
  keyboard,
  interceptFileChoosers,
  lookUpListeners,
  answerDialog,
  updatePromptState,
  // Chrome's leaves the keyboard where it is.
  keepDownloadsPanelClosed() {},
  resubmit,
  tabsOpenBlobs: true,
  loadInNewTab,
  traverseHistory,
  stopLoading,
  isAbort: (error) => error.includes("ERR_ABORTED"),
  errorName: (error) => error,
  runInPage,
  accessibilityTree,
  screenshot,
  emulate,
  printToPdf,
  startTracing,
  stopTracing,
  tracedNodeName,
  readStream,
  closeStream,
  defaultCookieStore: "0",
  everyCookie: { partitionKey: {} },
  holdRequests: /** @type {Platform["holdRequests"]} */ (undefined),
  holdDialogs: /** @type {Platform["holdDialogs"]} */ (undefined),
  interceptRequests,
  checkDecision: /** @type {Platform["checkDecision"]} */ (() => {}),
  copyResponse: /** @type {Platform["copyResponse"]} */ (undefined),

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
};
