import { platform } from "../../platform/index.js";
import { MESSAGE_CHARS } from "../../shared/console.js";
import { Failure, ignore } from "../../shared/failure.js";
import { headerOf, isBinary } from "../../shared/network.js";
import { preparePage } from "../access/access.js";
import { countErrors, isVisibleMessage } from "../capture/console.js";
import { captureOf, LATE_START } from "../capture/logs.js";
import { mockUses } from "../capture/mocks.js";
import { redactHeaders, redactor } from "../capture/redaction.js";
import { knownSecrets } from "../capture/secrets.js";
import { streamMessagesOf } from "../capture/stream-messages.js";
import { startWebRequestCapture } from "../capture/web-requests.js";
import { callFrame } from "../frames/frames.js";
import { withoutCutSecret } from "../policy/named-secrets.js";
import { checkPageOf, isOpenToAgents } from "../policy/rules.js";
import { lastPostTime } from "../tabs/posted-pages.js";
import { observe } from "../tabs/tabs.js";

/** @import { ConsoleEntry } from "../../shared/console.js" */
/** @import { Exchange } from "../../shared/network.js" */
/** @import { LogSelection, SentRequest, StreamMessage } from "../../shared/protocol.js" */
/** @import { Log } from "../capture/logs.js" */
/** @import { Command, TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// The logs must be readable when the page is stuck, which is when they are most wanted.
const PAGE_ANSWER_MS = 500;
const BODY_ANSWER_MS = 3000;
/** @type {Record<string, number>} */
const SEVERITY = { debug: 0, log: 1, info: 1, warning: 2, error: 3 };
const MOST_SENT_REQUESTS = 20;
const DYNAMIC = ["document", "fetch", "websocket", "ping", "csp_report"];

/** @param {TabCall} call @param {(Promise<unknown> | undefined)[]} work */
function waitBriefly(call, work, ms = PAGE_ANSWER_MS) {
  return Promise.race([Promise.allSettled(work), call.sleep(Math.min(ms, (call.deadline - Date.now()) / 2))]);
}

/** Asking the frames also lets the messages that they have already sent arrive first. @param {TabCall} call */
export async function redactorFor(call) {
  const { tab } = call;
  if (!tab.owner) checkPageOf(tab, call.session);
  const frames = new Set([0, ...tab.ports.keys()]);
  const asked = [...frames].map((frameId) => callFrame(call, frameId, "findSecrets", {}, { refs: false }));
  await waitBriefly(call, asked);
  return redactor(Object.values(knownSecrets()));
}

/**
 * The latest rows that match, and what the result must say about the others.
 * @template T, R @param {TabCall} call @param {Log<T>} log @param {R[]} rows @param {(row: R) => string} textOf
 * @param {LogSelection} args
 */
function excerpt(call, log, rows, textOf, { filter, limit, clear }) {
  const matching = filter ? rows.filter((row) => textOf(row).toLowerCase().includes(filter.toLowerCase())) : rows;
  const startedByOther = captureOf(call.tab).startedBy !== call.session;
  const gaps = [...log.gaps].map((gap) =>
    startedByOther && gap === LATE_START ? gap.replace("this", "another") : gap,
  );
  const result = { rows: matching.slice(-limit), matching: matching.length, dropped: log.dropped, gaps };
  if (clear) log.clear();
  return result;
}

/** @param {Exchange} exchange @param {string} session */
export function isVisibleExchange({ url, page }, session) {
  return isOpenToAgents(url, session) && isOpenToAgents(page, session);
}

/** @param {Exchange} exchange */
function isStatic({ type, url, status = 0, error, mock }) {
  return url.endsWith("/favicon.ico") || !(DYNAMIC.includes(type) || status >= 400 || error || mock);
}

/** @param {Exchange} exchange @param {(text: string) => string} redact @param {string} session */
export function summaryOf(exchange, redact, session) {
  const { id, method, url, type, status, statusText, error, redirect, bytes, ms, cached } = exchange;
  const next = redirect && (isOpenToAgents(redirect, session) ? redact(redirect) : "");
  return { id, method, url: redact(url), type, status, statusText, error, redirect: next, bytes, ms, cached };
}

/** @param {Exchange} exchange @param {(text: string) => string} redact @param {string} session */
function rowOf(exchange, redact, session) {
  const { wallTime: startedAt, mock, messageCount, closed } = exchange;
  return { ...summaryOf(exchange, redact, session), startedAt, mock, messageCount, closed: closed && redact(closed) };
}

/** @param {StreamMessage} message @param {(text: string) => string} redact @returns {StreamMessage} */
function redactMessage({ text, event, ...message }, redact) {
  const shown = text && redact(text);
  return { ...message, event: event && redact(event), text: shown && message.cut ? withoutCutSecret(shown) : shown };
}

/** @param {Exchange} exchange @param {"request" | "response"} side @param {(text: string) => string} redact @param {string} session */
export function httpMessageOf(exchange, side, redact, session) {
  const hidesLocation = exchange.redirect && !isOpenToAgents(exchange.redirect, session);
  const all = exchange[`${side}Headers`];
  const shown = all.filter(([name, value]) =>
    /^(referer|origin)$/i.test(name) ? isOpenToAgents(value, session) : !(hidesLocation && /^location$/i.test(name)),
  );
  const headers = redactHeaders(shown, redact);
  const body = exchange[`${side}Body`];
  if (side === "request" ? !body : !exchange.status || exchange.redirect) return { headers };
  if (isBinary(all) || body?.text?.includes("\0")) {
    const bytes = side === "response" ? exchange.bytes : Number(headerOf(all, "content-length")) || undefined;
    return { headers, body: { binary: headerOf(all, "content-type") ?? "", bytes } };
  }
  if (body?.text !== undefined) {
    const text = redact(body.text);
    return { headers, body: { text: body.cut ? withoutCutSecret(text) : text, cut: body.cut } };
  }
  const unkept = "without a debugger, only Firefox shows any, and only of pages and of scripts' requests";
  return { headers, body: { missing: body?.missing ?? unkept } };
}

/** @param {ConsoleEntry} entry @param {(text: string) => string} redact @param {string} session */
export function consoleRowOf({ level, message, url, line, timestamp }, redact, session) {
  const source =
    url && isOpenToAgents(url, session) ? { url: redact(url), line: line ?? null } : { url: null, line: null };
  return { level, message: redact(message), ...source, timestamp: Math.round(timestamp) };
}

/** Capture is under way when it returns. A user's tab stays the user's. @type {Command<"startCapture">} */
export async function startCapture(_args, call) {
  const { tab } = call;
  if (tab.owner) return true;
  observe(tab, call);
  await preparePage(call);
  if (platform.whyNoDebugger(tab)) startWebRequestCapture(tab);
  return true;
}

/** @type {Command<"consoleOfTab">} */
export async function consoleOfTab({ level, ...args }, call) {
  const redact = await redactorFor(call);
  const log = captureOf(call.tab).console;
  const least = SEVERITY[level];
  const messages = log.entries.filter((one) => SEVERITY[one.level] >= least && isVisibleMessage(one, call.session));
  const abridged = messages.filter((one) => one.expand).slice(-Math.min(args.limit, 200));
  const expansions = abridged.map(async (one) => {
    const { expand } = one;
    one.expand = undefined;
    one.message = (await expand?.().catch(ignore))?.slice(0, MESSAGE_CHARS) ?? one.message;
  });
  await waitBriefly(call, expansions);
  const rows = messages.map((one) => consoleRowOf(one, redact, call.session));
  countErrors(call.tab, Number.NEGATIVE_INFINITY);
  return excerpt(call, log, rows, (row) => `${row.message} ${row.url ?? ""}`, args);
}

/** @type {Command<"requestsOfTab">} */
export async function requestsOfTab({ includeStatic, ...args }, call) {
  const redact = await redactorFor(call);
  const log = captureOf(call.tab).network;
  const visible = log.entries.filter((one) => isVisibleExchange(one, call.session));
  const rows = visible.filter((one) => includeStatic || !isStatic(one)).map((one) => rowOf(one, redact, call.session));
  const hidden = { static: visible.length - rows.length, blocked: log.entries.length - visible.length };
  /** @param {(typeof rows)[number]} row */
  const textOf = ({ method, url, status, type, error, mock }) =>
    `${method} ${url} ${status ?? ""} ${type} ${error ? `failed ${error}` : ""} ${mock ?? ""}`;
  return { ...excerpt(call, log, rows, textOf, args), ...hidden, mocks: mockUses(call.tab) };
}

/** @type {Command<"requestsInFull">} */
export async function requestsInFull({ ids }, call) {
  const { tab, session } = call;
  const exchanges = captureOf(tab).network.entries.filter(
    (one) => ids.includes(one.id) && isVisibleExchange(one, session),
  );
  const bodies = exchanges.map((one) => one.fetchBodies?.());
  const [redact] = await Promise.all([redactorFor(call), waitBriefly(call, bodies, BODY_ANSWER_MS)]);
  return exchanges.map((exchange) => ({
    ...rowOf(exchange, redact, session),
    request: httpMessageOf(exchange, "request", redact, session),
    response: httpMessageOf(exchange, "response", redact, session),
    messages: streamMessagesOf(tab, exchange).map((message) => redactMessage(message, redact)),
  }));
}

/**
 * Those of scripts that may change something, without their queries. Beside the page's own POST there are none: what
 * a script sends then, as to save a draft, says nothing of whether the form was accepted.
 * @param {Tab} tab @param {string} session @param {number} since @returns {SentRequest[]}
 */
export function requestsSince(tab, session, since) {
  if (lastPostTime(tab.id) >= since) return [];
  const { entries } = captureOf(tab).network;
  return entries
    .filter(({ wallTime = 0, type }) => wallTime >= since && type === "fetch")
    .filter(({ method }) => !["GET", "HEAD", "OPTIONS"].includes(method))
    .filter((one) => isVisibleExchange(one, session))
    .slice(0, MOST_SENT_REQUESTS)
    .map(({ method, url, status, error }) => ({
      method,
      url: url.replace(/[?#].*/s, ""),
      status: status ?? (error ? 0 : undefined),
    }));
}

/** @type {Command<"sentRequests">} */
export async function sentRequests({ since }, { tab, session }) {
  return requestsSince(tab, session, since);
}

/** @type {Command<"requestOfTab">} */
export async function requestOfTab({ id }, call) {
  const [details] = await requestsInFull({ ids: [id] }, call);
  if (details) return details;
  throw new Failure("not_found", `this tab has no request ${id}, or no longer. List them without \`requestId\`.`);
}
