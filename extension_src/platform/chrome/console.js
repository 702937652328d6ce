// The console, as the debugger reports it.

import { formatMessage, MESSAGE_CHARS } from "../../shared/console.js";
import { ignore } from "../../shared/failure.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents } from "./cdp.js";

/** @import { ConsoleEntry } from "../../shared/console.js" */
/** @import { Tab } from "../interface.js" */

const ITEMS = 50;
const IGNORED_TYPES = ["endGroup", "clear", "profile", "profileEnd"];
/** @type {Record<string, string>} */
const LEVELS = { verbose: "debug", debug: "debug", info: "info", warning: "warning", error: "error", assert: "error" };

/** @type {WeakMap<Tab, {since: number, origins: Map<string, string>}>} */
const attachments = new WeakMap();

/** One value of a preview. @param {any} property */
function describeProperty({ type, subtype, value, description }) {
  const text = value ?? description;
  if (type === "string") return JSON.stringify(text);
  if (type === "function") return type;
  if (type === "accessor") return "(getter)";
  if (subtype === "array") return "[…]";
  return type === "object" && text === "Object" ? "{…}" : String(text ?? type).split("\n")[0];
}

/** @param {any} object @param {[string, string][]} fields @param {boolean} overflow */
function describeFields({ subtype, className }, fields, overflow) {
  const items = fields.map(([name, text]) => (subtype === "array" && /^\d+$/.test(name) ? text : `${name}: ${text}`));
  const inside = [...items, ...(overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${inside}]` : `${className === "Object" ? "" : `${className} `}{${inside}}`;
}

/** @param {any} object A RemoteObject. */
function hasFields({ type, subtype, preview }) {
  return type === "object" && preview && (subtype === undefined || subtype === "array");
}

/** @param {any} object @returns {string} */
function describe(object) {
  const { type, value, description, preview, className } = object;
  if (type === "function") return type;
  if (preview?.entries) {
    const entries = preview.entries.map((/** @type {any} */ { key, value }) =>
      [...(key ? [key] : []), value].map(describeProperty).join(" => "),
    );
    return `${className} {${[...entries, ...(preview.overflow ? ["…"] : [])].join(", ")}}`;
  }
  if (!hasFields(object)) return String(description ?? value).slice(0, MESSAGE_CHARS);
  const fields = preview.properties.map((/** @type {any} */ one) => [one.name, describeProperty(one)]);
  return describeFields(object, fields, preview.overflow);
}

/** @param {any} property of a preview */
function isCut({ type, value }) {
  return (type === "object" && value !== "null") || value?.includes("…");
}

/** A preview has five fields, one level deep. @param {any} object */
function isAbridged(object) {
  return hasFields(object) && (object.preview.overflow || object.preview.properties.some(isCut));
}

/** @param {any} object @param {Tab} tab @param {string} [sessionId] */
async function describeInFull(object, tab, sessionId) {
  if (!isAbridged(object)) return describe(object);
  const query = { objectId: object.objectId, ownProperties: true, generatePreview: true };
  const { result } = await cdp(tab, "Runtime.getProperties", query, sessionId);
  const own = result.filter((/** @type {any} */ one) => one.enumerable);
  if (!own.length) return describe(object);
  const fields = own.slice(0, ITEMS).map((/** @type {any} */ { name, value = { type: "accessor" } }) => {
    // The preview has the value as it was logged; the object may have changed since.
    const logged = object.preview.properties.find((/** @type {any} */ one) => one.name === name);
    if (logged && !isCut(logged)) return [name, describeProperty(logged)];
    const isPlain = value.type === "object" && value.subtype !== "error";
    return [name, isPlain ? describe(value) : describeProperty(value)];
  });
  return describeFields(object, fields, own.length > ITEMS);
}

/**
 * @param {Tab} tab @param {string | undefined} sessionId @param {any[]} args
 * @param {{level: string, timestamp: number, contextId?: number, mentionedUrls?: string[], exceptionId?: string,
 *   place?: {url?: string, lineNumber?: number}}} about
 */
function record(tab, sessionId, args, { level, timestamp, contextId, mentionedUrls, exceptionId, place = {} }) {
  const attachment = attachments.get(tab);
  // On attaching, Chrome repeats earlier messages, which are the user's or another session's, or recorded already.
  if (!attachment || timestamp < attachment.since) return;
  const page = attachment.origins.get(`${sessionId} ${contextId}`) ?? tab.url;
  if ([page, place.url].some((url) => url?.startsWith("chrome-extension:"))) return;
  const format = (/** @type {string[]} */ texts) => formatMessage(texts, args[0]?.type === "string");
  const line = place.url && place.lineNumber !== undefined ? place.lineNumber + 1 : undefined;
  /** @type {ConsoleEntry} */
  const message = { level, message: format(args.map(describe)), url: place.url || undefined, line, timestamp, page };
  message.mentionedUrls = mentionedUrls;
  message.exceptionId = exceptionId;
  message.uncaught = exceptionId !== undefined;
  if (args.some(isAbridged) && args.length < ITEMS) {
    message.expand = async () => format(await Promise.all(args.map((one) => describeInFull(one, tab, sessionId))));
  }
  host.recordMessage(tab, message);
}

/** @param {string} value */
const text = (value) => ({ type: "string", value });

export function watchConsole() {
  sessionEvents.on("attached", (tab, sessionId) => {
    const since = host.wantsEarlierMessages(tab) ? 0 : Date.now();
    if (!sessionId) attachments.set(tab, { since, origins: new Map() });
    return cdp(tab, "Log.enable", {}, sessionId).catch(ignore);
  });
  cdpEvents.on("Runtime.executionContextCreated", ({ context }, tab, sessionId) => {
    if (context.origin.length > "://".length)
      attachments.get(tab)?.origins.set(`${sessionId} ${context.id}`, context.origin);
  });
  cdpEvents.on("Runtime.executionContextDestroyed", ({ executionContextId }, tab, sessionId) =>
    attachments.get(tab)?.origins.delete(`${sessionId} ${executionContextId}`),
  );
  cdpEvents.on("Runtime.executionContextsCleared", (_params, tab, sessionId) => {
    const origins = attachments.get(tab)?.origins ?? new Map();
    for (const key of origins.keys()) if (key.startsWith(`${sessionId} `)) origins.delete(key);
  });

  cdpEvents.on(
    "Runtime.consoleAPICalled",
    ({ type, args, timestamp, executionContextId, stackTrace }, tab, sessionId) => {
      if (IGNORED_TYPES.includes(type)) return;
      const about = { level: LEVELS[type] ?? "log", timestamp, contextId: executionContextId };
      const shown = type === "assert" ? [text("Assertion failed:"), ...args] : args;
      record(tab, sessionId, shown, { ...about, place: stackTrace?.callFrames[0] });
    },
  );

  cdpEvents.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: details }, tab, sessionId) => {
    const args = details.exception ? [text(details.text), details.exception] : [text(details.text)];
    const place = details.url ? details : details.stackTrace?.callFrames[0];
    const about = { level: "error", timestamp, contextId: details.executionContextId, place };
    record(tab, sessionId, args, { ...about, exceptionId: `${sessionId} ${details.exceptionId}` });
  });

  // The page has handled the rejection after all.
  cdpEvents.on("Runtime.exceptionRevoked", ({ exceptionId }, tab, sessionId) =>
    host.revokeException(tab, `${sessionId} ${exceptionId}`),
  );

  // The browser's own remarks, such as why CORS or a CSP stopped something. Failed loads are in `network`.
  cdpEvents.on("Log.entryAdded", ({ entry }, tab, sessionId) => {
    if (entry.source === "network" || (entry.level === "verbose" && entry.source !== "worker")) return;
    const mentionedUrls = [entry.url ?? "", ...(entry.text.match(/(?:https?|wss?):\/\/[^\s'"]+/g) ?? [])];
    const about = { level: LEVELS[entry.level], timestamp: entry.timestamp, place: entry, mentionedUrls };
    record(tab, sessionId, [text(entry.text)], about);
  });
}
