// The checks that every command passes before it reaches a tab.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { tabCrashed } from "../frames/frames.js";
import { sendConfig, syncHooks } from "../frames/injection.js";
import { checkNotReadOnly, checkTab, disconnectBlockedFrames, isOwnPage, ownPage, pageUrlOf } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { claim, currentIdOf, ensureTab, knownTab } from "../tabs/tabs.js";
import { blockingInForce } from "./blocking.js";
import { reloadDiscarded, wakeFrozen } from "./discarded.js";
import { waitForHuman } from "./human.js";

/** @import { Call, TabCall } from "../core/call.js" */

/**
 * Throws unless the session may use the tab.
 * @param {Call} call @param {number} tabId
 * @returns {Promise<chrome.tabs.Tab | undefined>} What the browser says of a tab that the session does not own.
 */
export async function checkTabAccess(call, tabId) {
  if (knownTab(tabId)?.owner === call.session) return undefined;
  const info = await api.tabs.get(tabId).catch(ignore);
  if (!info || (info.incognito && !settings.allowPrivate)) {
    throw new Failure("no_tab", `there is no tab ${tabId}. Use \`tabs\` to list them, or \`open\` a new one.`);
  }
  if (isOwnPage(info.url ?? "") || isOwnPage(info.pendingUrl ?? "")) throw ownPage();
  checkOwner(call, tabId);
  return info;
}

/** @param {Call} call @param {number} tabId */
function checkOwner(call, tabId) {
  const { owner, takenFrom } = knownTab(tabId) ?? {};
  // The person took the tab from this session. Without this, its next action would lease the tab again.
  if (takenFrom === call.session) {
    throw new Failure("no_tab", `the user has taken tab ${tabId} back. Use \`open\` for another, or ask them.`);
  }
  if (owner !== undefined && owner !== call.session) {
    throw new Failure("tab_owned", `tab ${tabId} belongs to another session. Use \`open\` for a tab of your own.`);
  }
}

/** Sets `call.tab`, leasing a user's tab if the command acts. @param {Call} call @param {number} namedId */
export async function enterTab(call, namedId) {
  const { traits } = call;
  if (call.acts && !traits.passive) await waitForHuman(call);
  const tabId = currentIdOf(namedId);
  const info = await checkTabAccess(call, tabId);
  // No await may come between this check and the claim.
  checkOwner(call, tabId);
  call.check();
  const tab = ensureTab(tabId);
  if (info) {
    tab.setPageInfo(info);
    tab.incognito = info.incognito;
    tab.discarded = info.discarded;
    tab.frozen = Boolean(info.frozen);
  }
  checkTab(call, tab);
  if (call.needsAllowed && !traits.always && !traits.followsLinks) checkNotReadOnly(pageUrlOf(tab), call);
  tab.enter(call);
  if (tab.personActive && call.actsOnPage) {
    tab.personActive = false;
    events.emit("access");
    sendConfig(tab);
  }
  if (call.acts && !tab.owner) await claim(tab, call);
  const tabCall = /** @type {TabCall} */ (call);
  if (!traits.needsNoPage) {
    if (tab.discarded) await reloadDiscarded(tabCall);
    else if (tab.frozen) await wakeFrozen(tabCall);
    if (tab.crashed && !traits.recoversCrash) throw tabCrashed();
    if (tab.owner && !tab.crashed) await preparePage(tabCall);
  }
  await disconnectBlockedFrames(tab);
  if (call.acts) await blockingInForce();
}

/** Attaches the debugger, or else installs the page hooks. @param {TabCall} call */
export async function preparePage(call) {
  await platform.prepare(call);
  await call.race(syncHooks(call.tab));
}
