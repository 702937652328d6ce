import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, failedWith } from "../../shared/failure.js";
import { FRAME_MS, within } from "../../shared/time.js";
import { offerCredentials } from "../access/authentication.js";
import { Action, EXPECTED_MS } from "../actions/action.js";
import { decideLeaving, dropHeldNavigation } from "../actions/dialogs.js";
import { notePendingContent } from "../actions/pending.js";
import { checkNoUnsavedWork } from "../actions/unsaved-work.js";
import { awaitOutcome, holdsAlready } from "../actions/until.js";
import { conceal } from "../capture/concealment.js";
import { callFrame } from "../frames/frames.js";
import { describeUrl, dropNavigationNotice, finishNavigation, trackerOf } from "../frames/navigation.js";
import { FRAME_ANSWER_MS } from "../frames/tree.js";
import { checkDestination } from "../policy/rules.js";
import { mayHoldPersonsWork, prepareToUnload } from "../tabs/before-unload.js";
import { isPosted } from "../tabs/posted-pages.js";
import { promptFailure } from "../tabs/prompts.js";

/** @import { NavigateArgs, Until } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */

// A browser says nothing when there is nowhere to go, so a start that does not come is the only sign.
const START_MS = 2000;
const COMMIT_MS = 1000;

/** @param {TabCall} call @param {string | undefined} href @param {NavigateArgs["action"]} action */
async function startNavigation(call, href, action) {
  const { id, lastPage } = call.tab;
  const isEmptied = action === "reload" && lastPage && (await api.tabs.get(id)).url === "about:blank";
  if (href === "about:blank") call.tab.lastPage = undefined;
  if (href !== undefined || isEmptied) await api.tabs.update(id, { url: href ?? lastPage });
  else if (action === "reload" && isPosted(call.tab)) await platform.resubmit(call);
  else if (action === "reload") await api.tabs.reload(id);
  else if (!(await platform.traverseHistory(call, action === "back" ? -1 : 1))) throw noHistoryEntry(action);
}

/** @param {NavigateArgs["action"]} action */
function noHistoryEntry(action) {
  return new Failure("navigation_failed", `there is no page to go ${action} to. Navigate to a URL instead.`);
}

/** @param {TabCall} call */
async function stop(call) {
  await platform.stopLoading(call);
  return call.tab.url !== "about:blank";
}

/** @param {string} from @param {string} href */
function onlyScrolls(from, href) {
  return href.includes("#") && href.split("#")[0] === from.split("#")[0];
}

/** Whether it is sure to load another document. @param {string} from @param {string | undefined} href @param {NavigateArgs["action"]} action */
function leavesDocument(from, href, action) {
  if (href === undefined) return action === "reload";
  return href !== "about:blank" && !onlyScrolls(from, href);
}

/** @param {string} cause */
function didNotLeave(cause) {
  return new Failure("navigation_failed", `the tab did not leave its page: ${cause}. Check \`dialog\`, or try again.`);
}

/**
 * Throws unless the page may be left, which it then is without a prompt.
 * @param {TabCall} call @param {string | undefined} href @param {NavigateArgs} args
 */
async function prepareToLeave(call, href, { action, discard }) {
  const { tab } = call;
  if (!discard && mayHoldPersonsWork(tab)) return checkNoUnsavedWork(call);
  // In an agent's own tab the page's objection is a dialog like any other, where dialogs can be held.
  const ask = !discard && !platform.whyNoDebugger(tab);
  if ((await call.race(prepareToUnload(tab, ask))).objectingFrame === undefined) return;
  const policy = decideLeaving(tab, async (accepting) => {
    await accepting.race(prepareToUnload(tab, false));
    await accepting.race(startNavigation(accepting, href, action));
  });
  if (policy === "dismiss") throw didNotLeave("the page asked to stay");
  if (policy === "ask") {
    const remedy = "Nothing was done. To leave, accept with `dialog`, or pass `discard: true`.";
    throw new Failure("dialog_open", `the page warns of unsaved work (beforeunload). ${remedy}`);
  }
  await call.race(prepareToUnload(tab, false));
}

/** @param {TabCall} call @param {NavigateArgs} args */
async function navigateAndWait(call, args) {
  const { url, action, waitUntil, resubmit } = args;
  const { tab } = call;
  const href = url === undefined ? undefined : checkDestination(url, call.session);
  if (action === "stop") return stop(call);
  const checkNotPosted = () => {
    if (action === "reload" && !resubmit && isPosted(tab)) throw promptFailure({ kind: "resubmission" });
  };
  dropHeldNavigation(tab);
  // Before a navigation can be held, as accepting that would post again.
  checkNotPosted();
  if (href === undefined || !onlyScrolls(tab.url, href)) await prepareToLeave(call, href, args);
  // A navigation that has its answer can no longer be replaced, and its commit would pass for that of this one.
  const isCommitting = () => tab.navigations.get(0)?.state === "pending" && tab.navigations.get(0)?.status;
  await call.until(() => !isCommitting(), COMMIT_MS);
  if (href === "about:blank" && tab.url === href) return false;
  checkNotPosted();
  const urlBefore = tab.url;
  const expected = leavesDocument(urlBefore, href, action) ? trackerOf(tab).expect(href) : undefined;
  tab.navigations.delete(0);
  // If a beforeunload dialog stops this, answering it carries on from here.
  const navigating = new Action(call, false);
  tab.action = navigating;
  call.sent = true;
  await call.race(startNavigation(call, href, action));
  if (waitUntil === "none") return false;
  // Going to the current fragment again only scrolls, and Firefox reports nothing of it.
  if (href === urlBefore && href?.includes("#")) return true;
  // Nor does it report going to an empty fragment, so the page is asked: each of its answers tells its URL.
  while (href?.endsWith("#") && onlyScrolls(urlBefore, href) && !tab.navigations.has(0)) {
    await callFrame(call, 0, "documentToken", {}, { refs: false });
    if (tab.url === href) return true;
    await call.sleep(FRAME_MS);
  }

  const started = () => {
    const navigation = tab.navigations.get(0);
    // A new tab's blank page may report itself only now.
    return navigation && (navigation.url !== "about:blank" || href === undefined || href === "about:blank");
  };
  if (!(await call.until(() => started() || navigating.wasRefused(), href === undefined ? START_MS : undefined))) {
    if (action === "reload") throw call.timedOut();
    if ([...tab.navigations].every(([frameId, latest]) => latest === navigating.navigationsBefore.get(frameId)))
      throw noHistoryEntry(action);
    tab.note({ code: "frameNavigatedInstead" });
    return true;
  }
  // What has started may be the old page's own navigation, which this one then follows or replaces.
  if (started()) await call.until(() => expected?.state !== "waiting", START_MS);
  const navigation = started() ? await finishNavigation(call, 0, waitUntil ?? undefined) : undefined;
  if (navigation?.state === "download") await call.until(() => navigating.hasSeen("download"), EXPECTED_MS.download);
  if (!navigation || navigation.state === "aborted") {
    const cause = navigating.wasRefused() ? "the page asked to stay" : `it was cancelled (${navigation?.error})`;
    throw didNotLeave(cause);
  }
  if (expected && expected.state !== "committed" && expected.isOther(navigation.url)) {
    const cause = `the page's own navigation to ${describeUrl(navigation.url, call.session)} interrupted it`;
    throw new Failure(
      "navigation_failed",
      `${describeUrl(href ?? urlBefore, call.session)} was not loaded: ${cause}. Navigate again.`,
    );
  }
  // The tab's own line already says where it is.
  if ((navigation.status ?? 200) === 200) dropNavigationNotice(tab);
  return ["committed", "sameDocument"].includes(navigation.state) && tab.url !== "about:blank";
}

/** The page that is being left may be one that cannot be read. @param {TabCall} call @param {Until} until */
async function holdsOnOldPage(call, until) {
  if (call.tab.dialog || !call.tab.ports.has(0)) return false;
  const asked = holdsAlready(call, until).catch((error) => {
    if (failedWith(error, "invalid_argument", "script_error")) throw error;
  });
  return Boolean(await call.race(within(FRAME_ANSWER_MS, asked)));
}

/** @type {Command<"navigate">} */
export async function navigate(args, call) {
  const { tab } = call;
  const { until, waitUntil, secret } = args;
  if (secret) {
    await conceal(secret);
    offerCredentials(call, secret);
  }
  try {
    const heldBefore = until ? await holdsOnOldPage(call, until) : false;
    const port = tab.ports.get(0);
    const readable = await navigateAndWait(call, args).finally(() => trackerOf(tab).stopExpecting());
    const unmet = until && (await awaitOutcome(call, until, () => heldBefore && tab.ports.get(0) === port));
    if (readable && args.action !== "stop" && (until || waitUntil !== "commit")) await notePendingContent(call, !until);
    return unmet ? { unmet } : readable;
  } catch (error) {
    // The notice names the dialog. The page has come, or will once that is answered.
    if (!until && failedWith(error, "dialog_open") && call.sent && tab.dialog?.type !== "beforeunload") return false;
    throw error;
  } finally {
    if (!tab.dialog) tab.action = undefined;
  }
}
