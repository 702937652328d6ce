import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Action, EXPECTED_MS } from "../action.js";
import { Failure, failedWith } from "../failure.js";
import { callFrame } from "../frames.js";
import { finishNavigation, withdrawAnnouncement } from "../navigation.js";
import { checkDestination } from "../rules.js";

// A browser says nothing when there is nowhere to go, so a start that does not come is the only sign.
const START_MS = 2000;
const COMMIT_MS = 1000;

/** @typedef {import("../call.js").TabCall} TabCall */

/** @param {TabCall} call @param {string | undefined} href @param {string} action */
async function setOff(call, href, action) {
  const { id, lastPage } = call.tab;
  const isEmptied = action === "reload" && lastPage && (await api.tabs.get(id)).url === "about:blank";
  if (href === "about:blank") call.tab.lastPage = undefined;
  if (href !== undefined || isEmptied) await api.tabs.update(id, { url: href ?? lastPage });
  else if (action === "reload") await api.tabs.reload(id);
  else if (!(await platform.traverse(call, action === "back" ? -1 : 1))) throw nowhere(action);
}

/** @param {string} action */
function nowhere(action) {
  return new Failure("navigation_failed", `there is no page to go ${action} to. Navigate to a URL instead.`);
}

/** @param {TabCall} call */
async function stop(call) {
  if (platform.whyNoDebugger(call.tab) === undefined) await call.race(platform.cdp(call.tab, "Page.stopLoading"));
  else await callFrame(call, 0, "stopLoading");
  return call.tab.url !== "about:blank";
}

/** @param {TabCall} call @param {{url?: string, action: string, waitUntil?: string}} args */
async function navigate(call, { url, action, waitUntil }) {
  const { tab } = call;
  const href = url === undefined ? undefined : checkDestination(url);
  if (action === "stop") return stop(call);
  // A navigation that has its answer can no longer be replaced, and its commit would pass for that of this one.
  const isLanding = () => tab.navigations.get(0)?.state === "pending" && tab.navigations.get(0)?.status;
  await call.until(() => !isLanding(), COMMIT_MS);
  if (href === "about:blank" && tab.url === href) return false;
  const urlBefore = tab.url;
  tab.navigations.delete(0);
  // If a beforeunload dialog stops this, answering it carries on from here.
  const watch = new Action(call, false);
  tab.action = watch;
  call.sent = true;
  await call.race(setOff(call, href, action));
  if (waitUntil === "none") return false;
  // Going to the current fragment again only scrolls, and Firefox reports nothing of it.
  if (href === urlBefore && href?.includes("#")) return true;

  const started = () => {
    const navigation = tab.navigations.get(0);
    // A new tab's blank page may announce itself only now.
    return navigation && (navigation.url !== "about:blank" || href === undefined || href === "about:blank");
  };
  if (!(await call.until(() => started() || watch.wasRefused(), href === undefined ? START_MS : undefined))) {
    if (action === "reload") throw call.timedOut();
    if ([...tab.navigations].every(([frameId, latest]) => latest === watch.navigationsBefore.get(frameId)))
      throw nowhere(action);
    tab.note("the page stayed, and a frame in it navigated");
    return true;
  }
  const navigation = started() ? await finishNavigation(call, 0, waitUntil ?? undefined) : undefined;
  if (navigation?.state === "download") await call.until(() => watch.hasSeen("download"), EXPECTED_MS.download);
  if (!navigation || navigation.state === "aborted") {
    const cause = watch.wasRefused() ? "the page asked to stay" : `it was cancelled (${navigation?.error})`;
    throw new Failure("navigation_failed", `the tab did not leave its page: ${cause}. Check \`dialog\`, or try again.`);
  }
  // The tab's own line already says where it is.
  if ((navigation.status ?? 200) === 200) withdrawAnnouncement(tab);
  return ["committed", "sameDocument"].includes(navigation.state) && tab.url !== "about:blank";
}

/** @type {import("../call.js").Commands} */
export const commands = {
  /** @returns {Promise<boolean>} Whether there is a new page to show. */
  async navigate(args, call) {
    try {
      return await navigate(call, args);
    } catch (error) {
      // The notice names the dialog. The page has come, or will once that is answered.
      if (failedWith(error, "dialog_open") && call.tab.dialog?.type !== "beforeunload") return false;
      throw error;
    } finally {
      if (!call.tab.dialog) call.tab.action = undefined;
    }
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = { navigate: { anyPage: true, revives: true } };
