// Copies what the page logs, and its uncaught errors. Nothing here runs the page's getters or changes its console.

import { tell } from "../channel.js";
import { applyFunction, listen, replace } from "../patching.js";

const NativeError = Error;
const toJsonText = JSON.stringify;
const LOGGED_ITEMS = 50;
const LOGGED_DEPTH = 2;
const CONSOLE_LEVELS = {
  debug: "debug",
  log: "log",
  dir: "log",
  table: "log",
  trace: "log",
  group: "log",
  groupCollapsed: "log",
  info: "info",
  warn: "warning",
  error: "error",
  assert: "error",
};
const STACK_PLACE = /((?:blob:)?(?:https?|file):\/\/\S+?):(\d+):\d+/;

/** @param {unknown} value @param {number} [depth] @returns {string} */
function describeLogged(value, depth = 0) {
  if (typeof value === "string") return depth ? toJsonText(value.slice(0, 1000)) : value.slice(0, 4000);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof NativeError) return describeThrown(value, depth);
  if (value instanceof Date || value instanceof RegExp) return String(value);
  if (value instanceof Element) return `${value.localName}${value.id ? `#${value.id}` : ""}`;
  const isList = Array.isArray(value) || value instanceof Set;
  if (depth >= LOGGED_DEPTH) return isList ? "[…]" : "{…}";
  const inner = (/** @type {unknown} */ item) => describeLogged(item, depth + 1);
  const items = [];
  for (const item of isList || value instanceof Map ? value : Object.keys(value)) {
    if (items.length === LOGGED_ITEMS) {
      items.push("…");
      break;
    }
    if (isList) items.push(inner(item));
    else if (value instanceof Map) items.push(`${inner(item[0])} => ${inner(item[1])}`);
    else {
      const property = Object.getOwnPropertyDescriptor(value, item);
      items.push(`${item}: ${property?.get ? "(getter)" : inner(property?.value)}`);
    }
  }
  if (Array.isArray(value)) return `[${items.join(", ")}]`;
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return `${kind === "Object" ? "" : `${kind} `}{${items.join(", ")}}`;
}

/** @param {Error} error @param {number} depth */
function describeThrown(error, depth) {
  const frames = `${error.stack ?? ""}`.split("\n").filter((frame) => !depth && STACK_PLACE.test(frame));
  return [`${error.name}: ${error.message}`, ...frames.slice(0, 10).map((frame) => `    ${frame.trim()}`)].join("\n");
}

let describingLog = false;

/** @param {string} level @param {unknown[]} args @param {{stack?: string, url?: string, line?: number, uncaught?: boolean}} [source] */
function reportLog(level, args, source = { stack: new NativeError().stack }) {
  // A proxy's traps may log in their turn.
  if (describingLog) return;
  describingLog = true;
  try {
    const [, url = source.url, line = source.line] = STACK_PLACE.exec(source.stack ?? "") ?? [];
    const texts = args.map((value) => {
      try {
        return describeLogged(value);
      } catch {
        return "[object]";
      }
    });
    // Pages put a toJSON on the prototypes of objects and arrays.
    const message = { level, texts: Object.assign(texts, { toJSON: undefined }), url, line, uncaught: source.uncaught };
    tell("console", toJsonText({ __proto__: null, ...message, hasFormat: typeof args[0] === "string" }));
  } catch {
    // A page that has broken the built-ins must still be able to log.
  } finally {
    describingLog = false;
  }
}

for (const [method, level] of Object.entries(CONSOLE_LEVELS)) {
  replace(console, method, (native) => (/** @type {unknown[]} */ ...args) => {
    if (method !== "assert") reportLog(level, args);
    else if (!args[0]) reportLog(level, ["Assertion failed:", ...args.slice(1)]);
    return applyFunction(native, console, args);
  });
}

listen("error", (event) => {
  if (!(event instanceof ErrorEvent && event.isTrusted)) return;
  reportLog("error", ["Uncaught", event.error ?? event.message], {
    url: event.filename,
    line: event.lineno,
    uncaught: true,
  });
});

listen("unhandledrejection", ({ isTrusted, reason }) => {
  const stack = reason instanceof NativeError ? reason.stack : undefined;
  if (isTrusted) reportLog("error", ["Uncaught (in promise)", reason], { stack, uncaught: true });
});
