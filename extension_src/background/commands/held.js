// What becomes of a command that meets a site that is set to Ask or Read only.

import { api } from "../../platform/api.js";
import { failedWith } from "../../shared/failure.js";
import { approvedTooLate, awaitApproval } from "../access/approvals.js";
import { callTarget } from "../frames/targets.js";
import { checkDestination } from "../policy/rules.js";
import { SiteRefusal, verdictFor } from "../policy/verdict.js";
import { openForPage } from "../tabs/opening.js";
import { navigate } from "./navigate.js";

/** @import { Failure } from "../../shared/failure.js" */
/** @import { ActionResult, ClickArgs, NavigateArgs, PageArgs, Request } from "../../shared/protocol.js" */
/** @import { Call, TabCall } from "../core/call.js" */

const ERROR_PAGE_MS = 1500;
const POLL_MS = 20;

/**
 * Runs a command. Where it needs the person's approval, that is awaited, and the command carries on.
 * @param {Request} request @param {Call} call @param {() => Promise<unknown>} attempt @returns {Promise<unknown>}
 */
export async function withApproval(request, call, attempt) {
  try {
    return await attempt();
  } catch (error) {
    if (call.traits.followsLinks && call.needsAllowed && isReadOnlyRefusal(error) && !call.sent) {
      const args = /** @type {ClickArgs} */ (request.args);
      return withApproval(request, call, () => followLink(/** @type {TabCall} */ (call), args, error));
    }
    if (!failedWith(error, "not_approved") || isFrameProbe(request)) throw error;
    if (call.sent) return resume(request, /** @type {TabCall} */ (call), error);
    if (!(error instanceof SiteRefusal)) throw error;
    await awaitApproval(call, error.url, call.outcome);
    call.action = undefined;
    return withApproval(request, call, attempt);
  }
}

/** A snapshot tries every frame, and a page's advertisements must not each raise a request. @param {Request} request */
function isFrameProbe({ command, args }) {
  return command === "page" && /** @type {PageArgs} */ (args).operation === "documentToken";
}

/** @param {unknown} error @returns {error is SiteRefusal} */
function isReadOnlyRefusal(error) {
  return error instanceof SiteRefusal && error.verdict.level === "read";
}

/**
 * After input or a navigation that led to the site. The input is never sent again; only the refused page is loaded.
 * @param {Request} request @param {TabCall} call @param {Failure} refusal
 */
async function resume(request, call, refusal) {
  const refused = [...call.tab.navigations.values()]
    .sort((a, b) => a.frameId - b.frameId)
    .find(({ url }) => verdictFor(url, call.session).level === "ask");
  const url = refusal instanceof SiteRefusal ? refusal.url : refused?.url;
  if (!url) throw refusal;
  const done = request.command === "navigate" ? "" : "The action was done, and led there. ";
  await awaitApproval(call, url, `${done}Nothing was done on that site.`);
  if (refused?.url !== url || refused.frameId !== 0) throw approvedTooLate("the call was stopped in a frame");
  if (refused.method !== "GET") throw approvedTooLate("the form was not sent, as it came");
  await untilErrorPageShown(call);
  const { until, waitUntil = null } = /** @type {Partial<NavigateArgs>} */ (request.args);
  const load = request.command === "navigate" ? navigate : loadForAction;
  return withApproval(request, call, () => load({ url, until, waitUntil }, call));
}

/** Chrome reports a refusal once more with its error page, and that would pass for the failure of the next load. @param {TabCall} call */
async function untilErrorPageShown(call) {
  const limit = Date.now() + ERROR_PAGE_MS;
  while ((await api.tabs.get(call.tab.id)).status === "loading" && Date.now() < limit) await call.sleep(POLL_MS);
}

/** A navigation, with the result of an action. @param {NavigateArgs} args @param {TabCall} call @returns {Promise<ActionResult<never>>} */
async function loadForAction(args, call) {
  call.action = undefined;
  call.needsAllowed = false;
  const result = await navigate(args, call);
  return { changes: [], eventful: true, navigated: result !== false, ...(typeof result === "object" ? result : {}) };
}

/** Read only: the page gets no click, so none of its handlers runs. @param {TabCall} call @param {ClickArgs} args @param {SiteRefusal} refusal */
async function followLink(call, { target, button, clickCount, modifiers = [], trial, until }, refusal) {
  call.action = undefined;
  call.needsAllowed = false;
  if (call.failure || trial || button === "right" || clickCount > 1) throw refusal;
  const { url, newTab, frameId } = await callTarget(call, target, "linkAddress", {});
  if (!url) throw refusal;
  checkDestination(url, call.session);
  call.tab.note({ code: "linkFollowed" });
  if (!newTab && !frameId && button === "left" && !modifiers.length) {
    return loadForAction({ url, until, waitUntil: null }, call);
  }
  await openForPage(call.tab, url);
  return { changes: [], eventful: true, navigated: false, unmet: until && "`until` is not awaited in a new tab." };
}
