// The JavaScript kernel. Cells arrive already rewritten (repl/rewrite.py); the messages are in repl/process.py.
import { AsyncLocalStorage } from "node:async_hooks";
import { Buffer } from "node:buffer";
import { Console } from "node:console";
import { readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { dirname, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { formatWithOptions, types } from "node:util";
import { Script } from "node:vm";
import { callBack, forgetFunctions } from "./callbacks.mjs";
import { createExpect } from "./expect.mjs";
import { decode, defineClasses, defineMissing, tabUrls } from "./remote.mjs";

// biome-ignore lint/suspicious/noShadowRestrictedNames: a cell may declare a variable with any global's name.
const { Error, JSON, Map, Number, Object, Promise, Set, String, TypeError } = globalThis;

/**
 * @typedef {object} Cell
 * @property {number} number
 * @property {number} charsLeft Characters that may still be sent.
 * @property {number} unsent
 * @property {Set<unknown>} shown Values that printed themselves.
 * @property {Map<Promise<unknown>, {callSite: Error, waits: boolean}>} requests Those not yet answered.
 * @property {boolean} ended
 */

const FORMAT = { depth: 8, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true };
/** @type {AsyncLocalStorage<Cell>} Tells which cell a late action belongs to. */
const cells = new AsyncLocalStorage();
/** @type {Cell | undefined} */
let latest;
/** @type {Cell} Stands for the cell of a handler, whose work belongs to whichever cell is running. */
const BACKGROUND = { number: 0, charsLeft: Infinity, unsent: 0, shown: new Set(), requests: new Map(), ended: false };
/**
 * The requests not yet answered. Each keeps its reference, so that no handle is released before the parent uses it.
 * @type {Map<number, {reference: import("./remote.mjs").Reference, resolve: (answer: any) => void}>}
 */
const pendingRequests = new Map();
let requestCount = 0;
/** A file's last line has run, so the kernel ends as Node would: once nothing is left to do. */
let exitsWhenIdle = false;
/** @type {number[]} The handles for the next `release` message. */
const collectedHandles = [];
/** The length of the `release` messages sent since any other message. Losing those at exit loses no output. */
let trailingReleaseLength = 0;

const { port, key } = JSON.parse(readFileSync(0, "utf8"));
const channel = connect({ port, host: "127.0.0.1", noDelay: true });
channel.write(`${key}\n`);
channel.on("close", () => process.exit());
process.on("exit", () => {
  if (channel.writableLength <= trailingReleaseLength || channel.destroyed) return;
  writeSync(2, "\nprocess.exit() cut off the last of the output. Set process.exitCode instead.\n");
  process.exitCode ||= 1;
});

/** The channel keeps the process alive, unless a file has ended and no answer is due. */
function updateChannelRef() {
  if (exitsWhenIdle && !pendingRequests.size) channel.unref();
  else channel.ref();
}

/** @param {{type: string} & Record<string, unknown>} message */
function send(message) {
  const line = `${JSON.stringify(cells.getStore() === BACKGROUND ? { ...message, background: true } : message)}\n`;
  trailingReleaseLength = message.type === "release" ? trailingReleaseLength + line.length : 0;
  channel.write(line);
}

/** The handles of one garbage collection go in one message. @param {number} handle */
function release(handle) {
  if (collectedHandles.push(handle) > 1) return;
  setImmediate().then(() => send({ type: "release", handles: collectedHandles.splice(0) }));
}

/** @param {string} text */
function write(text) {
  const cell = cells.getStore() ?? latest;
  if (!cell || cell.ended) return;
  const kept = text.slice(0, cell.charsLeft);
  cell.charsLeft -= kept.length;
  cell.unsent += text.length - kept.length;
  if (kept) send({ type: "text", cell: cell.number, text: kept });
}

/** @param {unknown} value */
function print(value) {
  write(`${formatWithOptions(FORMAT, value)}\n`);
}

/** @param {any} image Bytes, `{bytes, mimeType}` or a data URL. */
function emitImage(image) {
  const base64 = typeof image === "string" ? /^data:image\/[^,]*;base64,(.*)$/s.exec(image)?.[1] : undefined;
  const bytes = base64 ? Buffer.from(base64, "base64") : (image?.bytes ?? image);
  if (!types.isUint8Array(bytes) && !types.isArrayBuffer(bytes)) {
    throw new TypeError("emitImage takes bytes, {bytes, mimeType} or a base64 data URL");
  }
  send({
    type: "image",
    cell: cells.getStore()?.number,
    data: Buffer.from(/** @type {any} */ (bytes)).toString("base64"),
  });
}

/** @param {import("./remote.mjs").Reference} reference */
function request(reference) {
  const cell = cells.getStore() === BACKGROUND ? latest : cells.getStore();
  const id = ++requestCount;
  const callSite = new Error(); // Made now, while the cell's line is on the stack.
  send({ type: "request", cell: cell?.number ?? 0, id, ...reference });
  const answered = new Promise((resolve) => pendingRequests.set(id, { reference, resolve }));
  updateChannelRef();
  cell?.requests.set(answered, { callSite, waits: /^waitFor/.test(reference.chain.at(-1)?.[0] ?? "") });
  return answered.then((answer) => {
    cell?.requests.delete(answered);
    if (answer.error) {
      const [code, message] = answer.error;
      const stack = callSite.stack?.replace("Error", () => `BridgeError: ${code}: ${message}`);
      throw Object.assign(callSite, { name: "BridgeError", code, message: `${code}: ${message}`, stack });
    }
    const value = answer.void ? undefined : decode(answer.value);
    if (answer.shown) cell?.shown.add(value);
    return value;
  });
}

/** The lines of this cell in a stack, innermost first. @param {Cell} cell @param {any} error */
function linesIn(cell, error) {
  const places = String(error?.stack).matchAll(/(?:^|[ (])cell-(\d+):(\d+)/gm);
  return [...places].filter((place) => Number(place[1]) === cell.number).map((place) => Number(place[2]));
}

/** @param {Cell} cell @param {{message: string, lines: number[]}} [error] */
function finish(cell, error) {
  if (!cell.ended) cells.run(cell, send, { type: "done", cell: cell.number, unsent: cell.unsent, error });
  channel.ref();
  cell.ended = true;
}

/** @param {Cell} cell @param {any} error */
function fail(cell, error) {
  let message = `Uncaught ${formatWithOptions(FORMAT, "%O", error)}`;
  if (error instanceof Error)
    message = error.name === "BridgeError" ? error.message : `${error.name}: ${error.message}`;
  finish(cell, { message, lines: linesIn(cell, error) });
}

/** Actions that the script did not await still belong to it: the cell is not done before they are. @param {Cell} cell */
async function finishActions(cell) {
  for (;;) {
    await setImmediate();
    const actions = [...cell.requests].filter(([, { waits }]) => !waits);
    if (!actions.length) return;
    await Promise.all(actions.map(([answered]) => answered));
  }
}

/**
 * @param {Cell} cell
 * @param {{names: string[], functions: string, body: string, original: string | null, path: string | null}} message
 */
async function run(cell, { names, functions, body, original, path }) {
  const base = pathToFileURL(path ?? resolve("cell.js"));
  /** @param {string} source */
  const compile = (source) =>
    new Script(source, {
      filename: `cell-${cell.number}`,
      importModuleDynamically: async (specifier, _script, attributes) =>
        import(await import.meta.resolve(specifier, base), { with: /** @type {any} */ (attributes) }),
    });
  try {
    if (original) {
      compile(original);
      write("note: part of this cell is unusual syntax, so the names declared there may not last. Add semicolons.\n");
    }
    const [hoisted, rest] = [compile(functions), compile(body)];
    if (path || cell.number === 1) declareModuleNames(base);
    for (const name of names) declare(name, scope[name]);
    hoisted.runInThisContext();
    const value = await rest.runInThisContext({ breakOnSigint: true, displayErrors: false });
    await finishActions(cell);
    if (value !== undefined && !cell.shown.has(value)) print(value);
    exitsWhenIdle = Boolean(path);
    if (exitsWhenIdle) updateChannelRef();
    else finish(cell);
  } catch (error) {
    fail(cell, error);
  }
}

/** @type {Record<string, any>} */
const scope = globalThis;

/** Makes a plain variable of a name, even of one that Node gives only a getter. @param {string} name @param {unknown} value */
function declare(name, value) {
  const configurable = Object.getOwnPropertyDescriptor(scope, name)?.configurable ?? true;
  Object.defineProperty(scope, name, { value, writable: true, configurable });
}

/** What a module of either kind has. repl/rewrite.py renames `import.meta`. @param {URL} url */
function declareModuleNames(url) {
  const filename = fileURLToPath(url);
  const resolveFromHere = (/** @type {string} */ specifier) => import.meta.resolve(specifier, url);
  declare("require", createRequire(url));
  declare("__filename", filename);
  declare("__dirname", dirname(filename));
  declare("import$meta", { url: url.href, filename, dirname: dirname(filename), main: true, resolve: resolveFromHere });
}

/** @param {string[]} path */
function namesAt(path) {
  const names = [];
  let object = path.reduce((parent, name) => parent?.[name], scope);
  for (; object != null && object !== Object.prototype; object = Object.getPrototypeOf(object)) {
    names.push(...Object.getOwnPropertyNames(object).slice(0, 1000));
  }
  return names;
}

/** @type {Record<string, (message: any) => void>} */
const handlers = {
  api({ classes, missing, cua, expect }) {
    defineClasses(classes, request, release);
    defineMissing(missing);
    scope.cua = decode(cua);
    scope.expect = createExpect(/** @type {any} */ (decode(expect)));
  },
  run(message) {
    const charsLeft = message.maxChars ?? Infinity;
    const cell = { number: message.cell, charsLeft, unsent: 0, shown: new Set(), requests: new Map(), ended: false };
    latest = cell;
    cells.run(cell, run, cell, message);
  },
  stop() {
    if (latest)
      finish(latest, { message: "stopped", lines: linesIn(latest, [...latest.requests.values()].at(-1)?.callSite) });
  },
  callBack(message) {
    const args = /** @type {unknown[]} */ (decode(message.arguments));
    cells
      .run(BACKGROUND, callBack, message.function, args)
      .then((outcome) => send({ type: "returned", id: message.id, ...outcome }));
  },
  answer(message) {
    forgetFunctions(message.unusedFunctions ?? []);
    pendingRequests.get(message.id)?.resolve(message);
    pendingRequests.delete(message.id);
    updateChannelRef();
  },
  url({ tab, url }) {
    tabUrls.set(`${tab}`, url);
  },
  quit() {
    process.exit();
  },
  complete({ path }) {
    send({ type: "completions", names: namesAt(path) });
  },
};

/** An uncaught error fails the cell that caused it, if that still runs, and never the kernel. @param {unknown} error */
function onUncaughtError(error) {
  const cell = cells.getStore() ?? latest;
  if (cell !== BACKGROUND) return cell && fail(cell, error);
  if (latest && !latest.ended) return fail(latest, error);
  write(`note: a handler threw ${JSON.stringify(String(error))}\n`);
}

// Through the channel, so that text stays in order with images and with what `cua` prints.
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (/** @type {string | Uint8Array} */ chunk, /** @type {any[]} */ ...rest) => {
    write(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
    if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1));
    return true;
  };
}
scope.console = new Console({ stdout: process.stdout, inspectOptions: FORMAT, ignoreErrors: false });
scope.nodeRepl = { write: print, emitImage };
Error.stackTraceLimit = 50;
process.on("uncaughtException", onUncaughtError);
process.on("unhandledRejection", onUncaughtError);
process.on("SIGINT", () => {}); // Only meant for `breakOnSigint`.
createInterface({ input: channel }).on("line", (line) => {
  const message = JSON.parse(line);
  handlers[message.type](message);
});
