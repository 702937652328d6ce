import { ABOUT_THE_TAB } from "../traits.js";
import "../capture/web-requests.js";
import { countErrors, isVisibleMessage, MESSAGE_CHARS } from "../capture/console.js";
import { captureOf, isOpenToAgents, keepSecret } from "../capture/logs.js";
import { headerOf, isBinary } from "../capture/network.js";
import { redactHeaders, redactor } from "../capture/redaction.js";
import { Failure, ignore } from "../failure.js";
import { callFrame } from "../frames.js";
import { checkPage } from "../rules.js";

// The logs must be readable when the page is stuck, which is when they are most wanted.
const PAGE_ANSWER_MS = 500;
const BODY_ANSWER_MS = 3000;
const SEVERITY = { debug: 0, log: 1, info: 1, warning: 2, error: 3 };
const DYNAMIC = ["document", "fetch", "websocket", "ping", "csp_report"];

/** @typedef {import("../call.js").TabCall} TabCall @typedef {import("../capture/network.js").Exchange} Exchange */

/** @param {TabCall} call @param {(Promise<unknown> | undefined)[]} work */
function briefly(call, work, ms = PAGE_ANSWER_MS) {
  return Promise.race([Promise.allSettled(work), call.sleep(Math.min(ms, (call.deadline - Date.now()) / 2))]);
}

/** Asking the frames also lets the messages that they have already sent arrive first. @param {TabCall} call */
async function redactorFor(call) {
  const { tab } = call;
  if (!tab.owner) checkPage(tab.url);
  const frames = new Set([0, ...tab.links.keys()]);
  const asked = [...frames].map(async (frameId) => {
    for (const secret of await callFrame(call, frameId, "enteredSecrets", {}, { refs: false })) keepSecret(secret, tab);
  });
  await briefly(call, asked);
  return redactor(captureOf(tab).secrets.values());
}

/**
 * The latest rows that match, and what the result must say about the others.
 * @template T, R @param {import("../capture/logs.js").Log<T>} log @param {R[]} rows @param {(row: R) => string} textOf
 * @param {{filter?: string, limit: number, clear: boolean}} args
 */
function excerpt(log, rows, textOf, { filter, limit, clear }) {
  const matching = filter ? rows.filter((row) => textOf(row).toLowerCase().includes(filter.toLowerCase())) : rows;
  const result = { rows: matching.slice(-limit), matching: matching.length, dropped: log.dropped, gaps: [...log.gaps] };
  if (clear) log.clear();
  return result;
}

/** @param {Exchange} exchange */
function isVisibleExchange({ url, page }) {
  return isOpenToAgents(url) && isOpenToAgents(page);
}

/** @param {Exchange} exchange */
function isStatic({ type, url, status = 0, error }) {
  return url.endsWith("/favicon.ico") || !(DYNAMIC.includes(type) || status >= 400 || error);
}

/** @param {Exchange} exchange @param {(text: string) => string} redact */
function summaryOf({ id, method, url, type, status, error, redirect, bytes, ms, cached }, redact) {
  const next = redirect && (isOpenToAgents(redirect) ? redact(redirect) : "");
  return { id, method, url: redact(url), type, status, error, redirect: next, bytes, ms, cached };
}

/** @param {Exchange} exchange @param {"request" | "response"} side @param {(text: string) => string} redact */
function messageOf(exchange, side, redact) {
  const hidesLocation = exchange.redirect && !isOpenToAgents(exchange.redirect);
  const all = exchange[`${side}Headers`];
  const headers = redactHeaders(hidesLocation ? all.filter(([name]) => !/^location$/i.test(name)) : all, redact);
  const body = exchange[`${side}Body`];
  if (side === "request" ? !body : !exchange.status || exchange.redirect) return { headers };
  if (isBinary(all) || body?.text?.includes("\0")) {
    const bytes = side === "response" ? exchange.bytes : Number(headerOf(all, "content-length")) || undefined;
    return { headers, body: { binary: headerOf(all, "content-type") ?? "", bytes } };
  }
  if (body?.text !== undefined) return { headers, body: { text: redact(body.text), cut: body.cut } };
  const unkept = "without a debugger, only Firefox shows any, and only of pages and of scripts' requests";
  return { headers, body: { missing: body?.missing ?? unkept } };
}

/** @type {import("../call.js").Commands} */
export const commands = {
  /** A command that needs the page, so that capture is under way when it returns. */
  startCapture() {},

  async consoleOfTab({ level, ...args }, call) {
    const redact = await redactorFor(call);
    const log = captureOf(call.tab).console;
    const least = SEVERITY[/** @type {keyof typeof SEVERITY} */ (level)];
    const messages = log.entries.filter(
      (one) => SEVERITY[/** @type {keyof typeof SEVERITY} */ (one.level)] >= least && isVisibleMessage(one),
    );
    const abridged = messages.filter((one) => one.inFull).slice(-Math.min(args.limit, 200));
    const expansions = abridged.map(async (one) => {
      const { inFull } = one;
      one.inFull = undefined;
      one.message = (await inFull?.().catch(ignore))?.slice(0, MESSAGE_CHARS) ?? one.message;
    });
    await briefly(call, expansions);
    const rows = messages.map(({ level, message, url, line, timestamp }) => {
      const source = url && isOpenToAgents(url) ? { url: redact(url), line: line ?? null } : { url: null, line: null };
      return { level, message: redact(message), ...source, timestamp: Math.round(timestamp) };
    });
    countErrors(call.tab, Number.NEGATIVE_INFINITY);
    return excerpt(log, rows, (row) => `${row.message} ${row.url ?? ""}`, args);
  },

  async requestsOfTab({ includeStatic, ...args }, call) {
    const redact = await redactorFor(call);
    const log = captureOf(call.tab).network;
    const visible = log.entries.filter(isVisibleExchange);
    const rows = visible.filter((one) => includeStatic || !isStatic(one)).map((one) => summaryOf(one, redact));
    const hidden = { static: visible.length - rows.length, blocked: log.entries.length - visible.length };
    /** @param {(typeof rows)[number]} row */
    const textOf = ({ method, url, status, type, error }) =>
      `${method} ${url} ${status ?? ""} ${type} ${error ? `failed ${error}` : ""}`;
    return { ...excerpt(log, rows, textOf, args), ...hidden };
  },

  async requestOfTab({ id }, call) {
    const exchange = captureOf(call.tab).network.entries.find((one) => one.id === id);
    if (!exchange || !isVisibleExchange(exchange)) {
      throw new Failure("not_found", `this tab has no request ${id}, or no longer. List them without \`requestId\`.`);
    }
    const [redact] = await Promise.all([redactorFor(call), briefly(call, [exchange.fetchBodies?.()], BODY_ANSWER_MS)]);
    const [request, response] = [messageOf(exchange, "request", redact), messageOf(exchange, "response", redact)];
    return { ...summaryOf(exchange, redact), request, response };
  },
};

/** Logs are wanted most after a crash, or on an error page. @type {Record<string, import("../traits.js").Traits>} */
export const traits = {
  startCapture: { unheld: true },
  consoleOfTab: ABOUT_THE_TAB,
  requestsOfTab: ABOUT_THE_TAB,
  requestOfTab: ABOUT_THE_TAB,
};
