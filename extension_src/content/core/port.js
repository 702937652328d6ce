// The port to the background: operations come in, answers and events go out.

const STALE_MESSAGE_MS = 50;

/** @type {chrome.runtime.Port | undefined} */
let backgroundPort;
/** @type {Map<number, (value: any) => void>} */
const openQuestions = new Map();
let lastQuestion = 0;
/** @type {Set<number>} */
const cancelledCalls = new Set();

/** This frame's part in one command. */
class PageCall {
  /** @param {{id: number, session?: string, deadline: number, patience?: number}} call @param {{id: number, quiet: boolean, onScreen: boolean}} [action] */
  constructor({ id, session = "", deadline, patience = deadline }, action) {
    this.id = id;
    this.session = session;
    this.deadline = deadline;
    /** Until when to wait for a target. */
    this.patience = patience;
    this.action = action;
    this.port = backgroundPort;
  }

  get isOver() {
    return Date.now() > this.deadline || cancelledCalls.has(this.id) || this.port !== backgroundPort;
  }

  /** When a wait of at most `ms` must end. @param {number} ms */
  limit(ms) {
    return Math.min(Date.now() + ms, this.patience);
  }

  /** Throws once the call is cancelled or late: such work must not start. */
  check() {
    if (this.isOver) throw new Failure("timeout", "the page ran out of time. Try again with a longer `timeoutMs`.");
  }
}

function connectToBackground() {
  if (backgroundPort) return;
  // The name tells this document from every other; see background/store.js.
  const port = extensionRuntime.connect({ name: String(performance.timeOrigin) });
  backgroundPort = port;
  port.onMessage.addListener(receiveFromBackground);
  port.onDisconnect.addListener(() => {
    void extensionRuntime.lastError;
    if (backgroundPort === port) disconnectFromBackground();
  });
  // A page that goes into the back-forward cache would keep its port, and never answer on it.
  addEventListener("pagehide", leavePage, true);
}

/** @param {Event} event */
function leavePage(event) {
  if (event.isTrusted) disconnectFromBackground();
}

function disconnectFromBackground() {
  removeEventListener("pagehide", leavePage, true);
  const port = backgroundPort;
  backgroundPort = undefined;
  config.hooks = false;
  for (const answer of openQuestions.values()) answer(undefined);
  openQuestions.clear();
  for (const undo of releaseSteps) undo();
  port?.disconnect();
}

/** @param {any} message */
function receiveFromBackground(message) {
  if (message.operation) runOperation(message);
  else if (message.question) {
    openQuestions.get(message.question)?.(message.value);
    openQuestions.delete(message.question);
  } else if (message.config) configure(message.config);
  else if (message.cancel) cancelledCalls.add(message.cancel);
  if (message.endGuard) endPointerGuard(message.endGuard);
  if (message.endAction) endAction(message.endAction);
}

/** @param {Partial<typeof config>} values */
function configure(values) {
  Object.assign(config, { nextDialog: undefined, emulation: undefined }, values);
  if (config.hooks) keepPageMoving();
  else releaseHooks();
}

/** @param {any} message */
async function runOperation({ id, operation, args = {}, call: details, action, refs, sentAt }) {
  const call = new PageCall(details, action);
  /** @type {Record<string, unknown>} */
  const answer = { id };
  try {
    // A busy page gets to its messages late. One round trip lets a cancellation that is queued behind this one in.
    if (call.action && Date.now() - sentAt > STALE_MESSAGE_MS) await sleep(0);
    call.check();
    checkNotPdfViewer();
    if (refs) resumeRefs(refs);
    const run = () => operations[operation](args, call);
    // What the background tells a frame outside any command is no use of the page.
    answer.result = await (call.id ? withPageMoving(call.deadline, run) : run());
  } catch (error) {
    answer.error = await describeError(error);
  }
  answer.nextRef = nextRef;
  if (window === window.top) answer.page = { title: documentTitle(), url: location.href };
  if (id !== undefined && call.port === backgroundPort) backgroundPort?.postMessage(answer);
}

function checkNotPdfViewer() {
  if (document.contentType !== "application/pdf") return;
  const remedy = "`screenshot`, `navigate` and `close` still work; download the file to read it.";
  throw new Failure("restricted_page", `this is the browser's PDF viewer, which has no page to read. ${remedy}`);
}

/** Through the prototype, as an element named "title" hides the document's own. */
function documentTitle() {
  return String(Reflect.get(Document.prototype, "title", document)).slice(0, 1000);
}

/** @param {unknown} error */
async function describeError(error) {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  if (error instanceof Descend) {
    if (frameIdOf(error.frame) === undefined) await pairFrames();
    const message = "the target is in a frame that does not answer or is closed to agents. Take a snapshot.";
    return { code: "not_found", message, descend: { frameId: frameIdOf(error.frame), target: error.target } };
  }
  // Only what a caller wrote is ever parsed here: a pattern or a selector.
  if (/** @type {Error} */ (error)?.name === "SyntaxError") {
    return { code: "invalid_argument", message: `${quote(error)}. Correct it and call again.` };
  }
  console.error(error);
  return { code: "unsupported", message: `the page could not be handled (${quote(error)}). Try another way to it.` };
}

/** Tells the background's `page:<event>` listeners. @param {string} event @param {unknown} [data] */
function emit(event, data) {
  backgroundPort?.postMessage({ event, data });
}

/** `emit`, with the listener's answer; undefined if the background has gone. @param {string} event @param {unknown} [data] @returns {Promise<any>} */
function askBackground(event, data) {
  return new Promise((resolve) => {
    if (!backgroundPort) return void setTimeout(resolve, 100);
    openQuestions.set(++lastQuestion, resolve);
    backgroundPort.postMessage({ event, data, question: lastQuestion });
  });
}

/** A background tab's own timers are clamped to a second; the extension's are not. @param {number} ms @returns {Promise<void>} */
function sleep(ms) {
  return askBackground("sleep", ms);
}

/** Lets the tasks that the page has queued run first. @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}
