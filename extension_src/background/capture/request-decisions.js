// The site rules and the rules for secrets, applied to what an agent decides about a request.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, quote } from "../../shared/failure.js";
import { headerOf, redirectTarget } from "../../shared/network.js";
import { admitAgentCode, admitAgentDocument, holdsSecret } from "../policy/exclusion.js";
import { maskNamedSecrets } from "../policy/named-secrets.js";
import { checkCodeAllowed, checkFrame, checkNotReadOnly } from "../policy/rules.js";
import { verdictFor } from "../policy/verdict.js";
import { MASK, redactHeaders, redactor } from "./redaction.js";
import { knownSecrets } from "./secrets.js";

/** @import { InterceptedRequest } from "../../platform/interface.js" */
/** @import { Exchange, HeaderPairs } from "../../shared/network.js" */
/** @import { Continuation, Fulfilment, RequestDecision } from "../../shared/protocol.js" */
/** @import { Caller } from "../policy/rules.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// As in Playwright, these stay the browser's. With its own `Host` a request could reach a closed site.
const BROWSERS_HEADER = /^(host|cookie|content-length|connection|transfer-encoding|upgrade|te|trailer|proxy-.*)$/i;
const FOLLOWED_REQUESTS = 200;

/** @type {WeakMap<Tab, Map<string | undefined, HeaderPairs>>} By the browser's id of a request, the headers that an agent set. */
const setHeaders = new WeakMap();

/**
 * Throws unless the rules and the browser allow the decision.
 * @param {Caller} call @param {Tab} tab @param {Exchange} exchange @param {RequestDecision} decision
 * @returns {Promise<RequestDecision>} As it is to be carried out.
 */
export async function permit(call, tab, exchange, decision) {
  if (isUnchanged(decision)) return decision;
  checkParties(call, tab, exchange);
  if (decision.action === "abort") return decision;

  checkCodeAllowed(call);
  const destination = decision.action === "fulfill" ? redirectTarget(decision, exchange.url) : decision.url;
  if (destination !== undefined) checkDestination(destination, exchange, decision, call);
  checkSecrets(tab, exchange, destination);
  platform.checkDecision(exchange, decision);
  const permitted = decision.action === "fulfill" ? withCors(exchange, decision) : withHiddenParts(exchange, decision);
  // Whatever else is changed, the agent chooses what the response holds.
  for (const origin of await affectedOrigins(tab, exchange, destination)) await admitAgentCode(tab.id, origin);
  const isRedirect = decision.action === "fulfill" && destination !== undefined;
  if (exchange.type === "document" && !isRedirect) await admitAgentDocument(tab.id, exchange.url);
  if (permitted.action !== "fulfill" && permitted.headers) keepSetHeaders(tab, exchange, permitted.headers);
  return permitted;
}

/** @param {RequestDecision} decision */
export function isUnchanged(decision) {
  if (decision.action === "abort" || decision.action === "fulfill") return false;
  return [decision.url, decision.method, decision.headers, decision.body].every((part) => part === undefined);
}

/** The addresses whose site rules apply. Loading a page does not concern the one before it. @param {Tab} tab @param {Exchange} exchange */
function partiesTo(tab, { type, method, url, page = "" }) {
  const isPageLoad = type === "document" && method === "GET" && tab.navigations.get(0)?.url.split("#")[0] === url;
  return isPageLoad ? [url] : [url, page, tab.url];
}

/** Throws unless the site rules let the request be changed. @param {Caller} call @param {Tab} tab @param {Exchange} exchange */
export function checkParties(call, tab, exchange) {
  for (const url of partiesTo(tab, exchange)) checkChangeable(url, call);
}

/** @param {Tab} tab @param {Exchange} exchange */
export function isChangeable(tab, exchange) {
  return partiesTo(tab, exchange).every((url) => isAllowed(url, tab));
}

/** @param {string} url @param {Tab} tab */
function isAllowed(url, tab) {
  return verdictFor(url, tab.owner).level === "allowed";
}

/** @param {string} url @param {Caller} call */
function checkChangeable(url, call) {
  checkFrame(url, call.session);
  checkNotReadOnly(url, call);
}

/** @param {string} destination @param {Exchange} exchange @param {RequestDecision} decision @param {Caller} call */
function checkDestination(destination, exchange, decision, call) {
  const protocols = decision.action === "fulfill" ? ["http:", "https:"] : [new URL(exchange.url).protocol];
  if (!protocols.includes(URL.parse(destination)?.protocol ?? "")) {
    const remedy = `Pass a whole URL that begins with ${protocols.join(" or ")}.`;
    throw new Failure("invalid_argument", `the request cannot go to ${quote(destination.slice(0, 200))}. ${remedy}`);
  }
  checkChangeable(new URL(destination).href, call);
}

/** @param {string} url @param {string | undefined} other */
function leavesOrigin(url, other) {
  return other !== undefined && new URL(other).origin !== new URL(url).origin;
}

/** A body that the agent may not read must not go where the agent can. @param {Tab} tab @param {Exchange} exchange @param {string | undefined} destination */
function checkSecrets(tab, { url, requestBody }, destination) {
  const body = requestBody?.text ?? "";
  if (holdsSecret(tab.id) || [url, body].some((text) => maskNamedSecrets(text) !== text)) {
    const cause = "a named secret was entered in this page, or is in its request, which therefore cannot be changed";
    throw new Failure("restricted_page", `${cause}. Leave such requests as they are.`);
  }
  const isHidden = requestBody?.cut || requestBody?.missing || redactor(Object.values(knownSecrets()))(body) !== body;
  if (isHidden && leavesOrigin(url, destination)) {
    const cause = "the request's body may hold a secret, so it goes to no other origin";
    throw new Failure("restricted_page", `${cause}. Continue such requests where they are going.`);
  }
}

/** Those of the document that gets the response, and of the site that gives it. @param {Tab} tab @param {Exchange} exchange @param {string | undefined} destination */
async function affectedOrigins(tab, { type, url, page = "" }, destination = "") {
  const isWeb = (/** @type {string} */ address) => /^https?:/.test(address);
  const receiver = type === "document" ? url : page;
  // A blank frame or a worker has the origin of one of the tab's documents.
  const frames = isWeb(receiver) ? [] : ((await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? []);
  const urls = [receiver, destination, ...frames.map((frame) => frame.url)].filter(isWeb);
  return new Set(urls.map((address) => new URL(address).origin));
}

/** As in Playwright, the page may read the response unless that says otherwise. @param {Exchange} exchange @param {Fulfilment} fulfilment @returns {Fulfilment} */
function withCors({ url, requestHeaders }, fulfilment) {
  const origin = headerOf(requestHeaders, "origin");
  // A cached copy would outlast both the route and the exclusion of secrets.
  const headers = fulfilment.headers.filter(([name]) => !/^cache-control$/i.test(name));
  headers.push(["Cache-Control", "no-store"]);
  if (origin && origin !== new URL(url).origin && !headerOf(headers, "access-control-allow-origin")) {
    headers.push(["Access-Control-Allow-Origin", origin], ["Access-Control-Allow-Credentials", "true"]);
  }
  return { ...fulfilment, headers };
}

/**
 * An agent builds on the request as it was shown. A redacted header gets its value back, for the same origin only.
 * @param {Exchange} exchange @param {Continuation} continuation @returns {Continuation}
 */
function withHiddenParts({ url, requestHeaders }, continuation) {
  if ([continuation.url ?? "", atob(continuation.body ?? "")].some((text) => text.includes(MASK))) {
    const cause = `the new URL or body holds ${quote(MASK)}, which would be sent in place of the hidden value`;
    throw new Failure("invalid_argument", `${cause}. Leave that part as it is, or give the whole value.`);
  }
  const isElsewhere = leavesOrigin(url, continuation.url);
  if (!continuation.headers && !isElsewhere) return continuation;
  const wanted = continuation.headers ?? redactHeaders(requestHeaders, redactor(Object.values(knownSecrets())));
  const own = wanted.filter(([name, value]) => !BROWSERS_HEADER.test(name) && !value.includes(MASK));
  const isKept = (/** @type {string} */ name) =>
    BROWSERS_HEADER.test(name) || headerOf(wanted, name.toLowerCase())?.includes(MASK);
  const kept = isElsewhere ? [] : requestHeaders.filter(([name]) => isKept(name));
  return { ...continuation, headers: [...kept, ...own] };
}

/** @param {Tab} tab @param {Exchange} exchange @param {HeaderPairs} headers */
function keepSetHeaders(tab, { browserId, requestHeaders }, headers) {
  const byRequest = setHeaders.get(tab) ?? new Map();
  const changed = headers.filter(([name, value]) => headerOf(requestHeaders, name.toLowerCase()) !== value);
  if (browserId && changed.length) byRequest.set(browserId, changed);
  setHeaders.set(tab, new Map([...byRequest].slice(-FOLLOWED_REQUESTS)));
}

/** The headers that an agent set follow a request's redirects, to sites where it may change requests. @param {Tab} tab @param {InterceptedRequest} request @returns {HeaderPairs | undefined} */
export function headersAfterRedirect(tab, { browserId, url, headers }) {
  const set = setHeaders.get(tab)?.get(browserId);
  if (!set || !isAllowed(url, tab)) return undefined;
  return [...headers.filter(([name]) => headerOf(set, name.toLowerCase()) === undefined), ...set];
}
