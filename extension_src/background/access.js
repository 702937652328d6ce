// The one gate between a command and a tab.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { fire } from "./events.js";
import { Failure, ignore } from "./failure.js";
import { tabCrashed } from "./frames.js";
import { holdAction } from "./human.js";
import { equip, shareConfig } from "./injection.js";
import { checkTab, isOwnPage, leaveBlockedFrames, ownPage } from "./rules.js";
import { settings } from "./settings.js";
import { claim, currentIdOf, knownTab, recordOf } from "./tabs.js";
import { wake } from "./waking.js";

/**
 * Throws unless the session may use the tab.
 * @param {import("./call.js").Call} call @param {number} tabId
 * @returns {Promise<chrome.tabs.Tab | undefined>} What the browser says of a tab that the session does not own.
 */
export async function checkAccess(call, tabId) {
  if (knownTab(tabId)?.owner === call.session) return undefined;
  const info = await api.tabs.get(tabId).catch(ignore);
  if (!info || (info.incognito && !settings.allowPrivate)) {
    throw new Failure("no_tab", `there is no tab ${tabId}. Use \`tabs\` to list them, or \`open\` a new one.`);
  }
  if (isOwnPage(info.url ?? "") || isOwnPage(info.pendingUrl ?? "")) throw ownPage();
  checkOwner(call, tabId);
  return info;
}

/** @param {import("./call.js").Call} call @param {number} tabId */
function checkOwner(call, tabId) {
  const { owner, takenFrom } = knownTab(tabId) ?? {};
  // Else the session's next action would lease the tab again at once.
  if (takenFrom === call.session) {
    throw new Failure("no_tab", `the user has taken tab ${tabId} back. Use \`open\` for another, or ask them.`);
  }
  if (owner !== undefined && owner !== call.session) {
    throw new Failure("tab_owned", `tab ${tabId} belongs to another session. Use \`open\` for a tab of your own.`);
  }
}

/** Sets `call.tab`, leasing a user's tab if the command acts. @param {import("./call.js").Call} call @param {number} namedId */
export async function admit(call, namedId) {
  const { traits } = call;
  if (call.acts && !traits.unheld) await holdAction(call);
  const tabId = currentIdOf(namedId);
  const info = await checkAccess(call, tabId);
  // No await may come between this check and the claim.
  checkOwner(call, tabId);
  call.check();
  const tab = recordOf(tabId);
  if (info) {
    tab.see(info);
    tab.incognito = info.incognito;
    tab.discarded = info.discarded;
  }
  checkTab(call, tab);
  tab.enter(call);
  if (tab.personIsIn && call.actsOnPage) {
    tab.personIsIn = false;
    shareConfig(tab);
  }
  if (call.acts && !tab.owner) await claim(tab, call);
  const tabCall = /** @type {import("./call.js").TabCall} */ (call);
  if (!traits.needsNoPage) {
    if (tab.discarded) await wake(tabCall);
    if (tab.crashed && !traits.revives) throw tabCrashed();
    if (tab.owner && !tab.crashed) {
      await platform.prepare(tabCall);
      await call.race(equip(tab));
    }
  }
  await leaveBlockedFrames(tab);
  await fire("admitted", call);
}
