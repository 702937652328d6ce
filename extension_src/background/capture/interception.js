// Holds an owned tab's requests for those that want to decide on them, which are a script's routes and the tab's mocks.
// An interceptor is asked only about what the network log would show, and `permit` checks what it decides.

import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";
import { events } from "../core/events.js";
import { isOpenToAgents } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { loggedExchange } from "./network.js";
import { headersAfterRedirect } from "./request-decisions.js";

/** @import { InterceptedRequest } from "../../platform/interface.js" */
/** @import { Exchange } from "../../shared/network.js" */
/** @import { RequestDecision } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/**
 * @typedef {object} Interceptor
 * @property {(exchange: Exchange) => Promise<RequestDecision | undefined>} decide Gives what `permit` has returned, or
 *   nothing, which leaves the request to the interceptors that were added before. It must not wait for ever.
 * @property {(why: string) => void} end The tab can be intercepted no longer, and the interceptor has been removed.
 */

// Chrome may hold a request before it reports it for the log, and reports none of a worker's.
const LOG_WAIT_MS = 300;
const LOG_PAUSE_MS = 5;
/** @type {RequestDecision} */
const UNCHANGED = { action: "continue" };

/** @type {WeakMap<Tab, Interceptor[]>} The latest first. */
const interceptors = new WeakMap();

/** Resolves once requests are being held. @param {Tab} tab @param {Interceptor} interceptor */
export function addInterceptor(tab, interceptor) {
  interceptors.set(tab, [interceptor, ...(interceptors.get(tab) ?? [])]);
  return platform.interceptRequests(tab, (request) => decide(tab, request));
}

/** @param {Tab} tab @param {Interceptor} interceptor */
export function removeInterceptor(tab, interceptor) {
  const others = (interceptors.get(tab) ?? []).filter((one) => one !== interceptor);
  interceptors.set(tab, others);
  if (!others.length) platform.interceptRequests(tab, undefined).catch(ignore);
}

/** @param {Tab} tab @param {string} why */
export function endInterception(tab, why) {
  for (const interceptor of interceptors.get(tab) ?? []) {
    removeInterceptor(tab, interceptor);
    interceptor.end(why);
  }
}

/** The log's entry, with the headers as they are held. @param {Tab} tab @param {InterceptedRequest} request @returns {Promise<Exchange>} */
async function exchangeOf(tab, { browserId, method, url, type, headers }) {
  const find = () => loggedExchange(tab, browserId);
  for (let waited = 0; browserId && !find() && waited < LOG_WAIT_MS; waited += LOG_PAUSE_MS) await sleep(LOG_PAUSE_MS);
  const requestBody = ["GET", "HEAD"].includes(method) ? undefined : { missing: "the request is not in the log" };
  const logged = find() ?? { id: 0, type, startedAt: Date.now(), requestBody };
  return { ...logged, browserId, method, url, requestHeaders: headers, responseHeaders: [] };
}

/** @param {Tab} tab @param {Exchange} exchange @param {Exchange["mock"]} mock */
export function markInLog(tab, { browserId }, mock) {
  const logged = loggedExchange(tab, browserId);
  if (logged) logged.mock = mock;
}

/** @param {Tab} tab @param {InterceptedRequest} request @returns {Promise<RequestDecision>} */
async function decide(tab, request) {
  // As in Playwright, a request is decided on once, with its redirects, and the browser's own for an icon never.
  if (request.isRedirected) return { action: "continue", headers: headersAfterRedirect(tab, request) };
  if (request.url.endsWith("/favicon.ico")) return UNCHANGED;
  const exchange = await exchangeOf(tab, request);
  const isShown = [exchange.url, exchange.page ?? tab.url].every((url) => isOpenToAgents(url, tab.owner));
  // What a person sends while asked to log in is not the agent's to change.
  if (!isShown || settings.paused || tab.awaitsHuman) return UNCHANGED;
  for (const interceptor of interceptors.get(tab) ?? []) {
    const decision = await interceptor.decide(exchange);
    if (decision?.action === "fulfill" || decision?.action === "abort") markInLog(tab, exchange, "mocked");
    if (decision) return decision;
  }
  return UNCHANGED;
}

events.on("released", (tab) => endInterception(tab, "the tab was released"));
events.on("removed", (tab) => endInterception(tab, "the tab was closed"));
events.on("replaced", (tab) => endInterception(tab, "the browser discarded the tab"));
