// HTTP authentication. The browser asks here before it shows its sign-in prompt, once it has tried what it remembers.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { isConcealed } from "../policy/rules.js";
import { checkSecretOrigin } from "../policy/secret-sites.js";
import { isPosted } from "../tabs/posted-pages.js";
import { preventsPrompts, reportRequestPrompt } from "../tabs/prompts.js";
import { knownTab } from "../tabs/tabs.js";

/** @import { Failure } from "../../shared/failure.js" */
/** @import { NamedSecret } from "../../shared/protocol.js" */
/** @import { NavigationPrompt } from "../tabs/prompts.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @type {WeakMap<TabCall, {secret: NamedSecret, answered: Set<string>}>} */
const offers = new WeakMap();

/** Lets a named secret answer its sites' challenges in the call's tab, while the call runs. @param {TabCall} call @param {NamedSecret} secret */
export function offerCredentials(call, secret) {
  offers.set(call, { secret, answered: new Set() });
}

/** @param {Tab} tab @param {chrome.webRequest.OnAuthRequiredDetails} challenge */
function credentialsFor(tab, { requestId, url, type }) {
  for (const call of /** @type {Set<TabCall>} */ (tab.calls)) {
    const offer = offers.get(call);
    // A second challenge says that the password is wrong, and trying it again could lock the account.
    if (!offer || offer.answered.has(requestId) || isConcealed(url, call.session)) continue;
    try {
      checkSecretOrigin(offer.secret, new URL(url).origin);
    } catch (refusal) {
      if (type === "main_frame") call.abort(/** @type {Failure} */ (refusal));
      continue;
    }
    offer.answered.add(requestId);
    return { username: offer.secret.user ?? "", password: offer.secret.value };
  }
}

/**
 * @param {chrome.webRequest.OnAuthRequiredDetails} challenge
 * @returns {chrome.webRequest.BlockingResponse} An empty one lets the browser ask the person.
 */
function answerChallenge(challenge) {
  const { tabId, requestId, url, isProxy } = challenge;
  const tab = knownTab(tabId);
  const authCredentials = tab && !isProxy && credentialsFor(tab, challenge);
  if (authCredentials) return { authCredentials };
  // Another extension may hold a proxy's password, and a cancellation would overrule it.
  if (!tab || isProxy || !preventsPrompts(tab)) return {};
  /** @type {NavigationPrompt} */
  const prompt = { kind: "authentication", detail: isConcealed(url, tab.owner) ? "" : new URL(url).origin };
  reportRequestPrompt(tab, prompt, (navigation) => navigation.requestId === requestId);
  return { cancel: true };
}

export function watchAuthentication() {
  api.webRequest.onAuthRequired.addListener(
    (challenge, respond) => void respond?.(answerChallenge(challenge)),
    { urls: ["<all_urls>"] },
    ["asyncBlocking"],
  );
}

/** Before each command on a tab: once the agent has gone on in the page, that page is not left for the prompt. @param {TabCall} call */
export function forgetChallenge({ tab, actsOnPage, tool }) {
  const navigation = tab.navigations.get(0);
  if (navigation?.state === "aborted" && actsOnPage && tool !== "request_human") navigation.prompt = undefined;
}

/** Brings back, for the person, the sign-in prompt that the tab's page was refused. @param {Tab} tab */
export async function repeatChallenge(tab) {
  const { prompt, url = "" } = tab.navigations.get(0) ?? {};
  if (prompt?.kind === "authentication" && !isPosted({ id: tab.id, url }))
    await api.tabs.update(tab.id, { url }).catch(ignore);
}
