// Switches a tab's events on for a script, and sends it the entries of the logs as they come.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";
import { idOf, settleOffer } from "../actions/dialog-handlers.js";
import { decideHeldDialog } from "../actions/dialogs.js";
import { isVisibleMessage } from "../capture/console.js";
import { Call } from "../core/call.js";
import { events } from "../core/events.js";
import { dialogUrl } from "../frames/dialog-url.js";
import { sendConfig } from "../frames/injection.js";
import { checkPageOf, isOpenToAgents } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { leavesDialogsToHandler, replaceListeners, sessionsListening } from "../tabs/listeners.js";
import { knownTab } from "../tabs/tabs.js";
import { answerDialog } from "./dialog.js";
import { consoleRowOf, httpMessageOf, isVisibleExchange, redactorFor, startCapture, summaryOf } from "./logs.js";

/** @import { Exchange } from "../../shared/network.js" */
/** @import { PageEvent, RequestStage, Topic } from "../../shared/protocol.js" */
/** @import { Command } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @typedef {(to: {session: string, tabId: number}, redact: (text: string) => string) => PageEvent | false} Describe */

const BATCH_MS = 1000;
// Without a debugger, a request's headers are reported just after the request.
const HEADERS_MS = 20;

/** @type {WeakMap<Tab, {waiting: [Topic, Describe][], sent: Promise<unknown>}>} */
const queues = new WeakMap();
/** @type {WeakMap<Exchange, RequestStage[]>} */
const stagesSent = new WeakMap();
let holdsDialogs = false;

/** @type {Command<"setListener">} */
export async function setListener({ listener: id, topics }, call) {
  const { tab, session } = call;
  const handledDialogs = leavesDialogsToHandler(tab);
  const added = topics.length ? [{ tabId: tab.id, session, id, topics }] : [];
  replaceListeners((one) => one.tabId === tab.id && one.session === session && one.id === id, ...added);
  if (!tab.owner && topics.some((topic) => !topic.startsWith("dialog"))) {
    checkPageOf(tab, session);
    await startCapture({}, call);
  }
  if (topics.includes("dialog") && !holdsDialogs) {
    holdsDialogs = true;
    platform.holdDialogs?.(dialogUrl(), (tabId, dialog) => decideHeldDialog(knownTab(tabId), dialog));
  }
  if (leavesDialogsToHandler(tab) !== handledDialogs) sendConfig(tab);
}

/** @type {Command<"removeListeners">} */
export async function removeListeners({ tabId }, { session }) {
  replaceListeners((one) => one.tabId === tabId && one.session === session);
  const tab = knownTab(tabId);
  if (tab?.owner === session) sendConfig(tab);
}

/** @type {Command<"handleDialog">} */
export async function handleDialog({ id, accept, text }, call) {
  const { tab } = call;
  if (settleOffer(tab, id, { policy: accept ? "accept" : "dismiss", text })) return;
  if (!tab.dialog || idOf(tab.dialog) !== id) {
    throw new Failure("not_found", "this dialog has been answered already. Answer it once, and within 3 s.");
  }
  await answerDialog({ accept, text }, call);
}

/** Resolves when what has happened in the tab so far is sent. @param {Tab} tab */
export function eventsSent(tab) {
  return queues.get(tab)?.sent;
}

/**
 * Entries are sent in order and in batches, each once the frames have told the secrets that it may quote.
 * @param {Tab} tab @param {Topic} topic @param {Describe} describe
 */
function enqueue(tab, topic, describe) {
  const [session] = sessionsListening(tab, topic);
  if (session === undefined) return;
  const queue = queues.get(tab) ?? { waiting: [], sent: Promise.resolve() };
  queues.set(tab, queue);
  if (queue.waiting.push([topic, describe]) > 1) return;
  /** @type {Promise<unknown>} */
  const sent = queue.sent
    .then(() => sendBatch(tab, session, queue.waiting.splice(0)))
    .catch(console.error)
    .then(() => queue.sent === sent && queues.delete(tab));
  queue.sent = sent;
}

/** @param {Tab} tab @param {string} asker @param {[Topic, Describe][]} batch */
async function sendBatch(tab, asker, batch) {
  if (settings.paused) return;
  const call = Object.assign(new Call({ command: "", args: {}, session: asker, deadline: Date.now() + BATCH_MS }), {
    tab,
  });
  const lacksHeaders = platform.whyNoDebugger(tab) && batch.some(([topic]) => topic === "network");
  const [redact] = await Promise.all([redactorFor(call).catch(ignore), lacksHeaders && sleep(HEADERS_MS)]);
  if (!redact || settings.paused) return;
  for (const [topic, describe] of batch) {
    for (const session of sessionsListening(tab, topic)) {
      const event = describe({ session, tabId: tab.id }, redact);
      if (event) events.emit("pageEvent", event);
    }
  }
}

/** @param {Exchange} exchange @returns {RequestStage[]} */
function stagesReached({ status, ms, error }) {
  /** @type {RequestStage[]} */
  const stages = status ? ["request", "response"] : ["request"];
  return ms === undefined ? stages : [...stages, error ? "requestfailed" : "requestfinished"];
}

events.on("logged", (tab, entry) =>
  enqueue(
    tab,
    "console",
    (to, redact) =>
      isVisibleMessage(entry, to.session) && {
        kind: "console",
        ...to,
        entry: consoleRowOf(entry, redact, to.session),
        uncaught: Boolean(entry.uncaught),
      },
  ),
);

events.on("requestProgress", (tab, exchange) => {
  if (!sessionsListening(tab, "network").length) return;
  // Playwright leaves these out too.
  if (exchange.type === "websocket" || exchange.url.endsWith("/favicon.ico")) return;
  const earlier = stagesSent.get(exchange) ?? [];
  const stages = stagesReached(exchange);
  stagesSent.set(exchange, stages);
  // A request that began before the listener did has had its first event.
  const fresh = earlier.length ? stages.filter((stage) => !earlier.includes(stage)) : stages.slice(-1);
  for (const stage of fresh) {
    enqueue(tab, "network", (to, redact) => {
      if (!isVisibleExchange(exchange, to.session)) return false;
      const request = httpMessageOf(exchange, "request", redact, to.session);
      const { headers } = httpMessageOf({ ...exchange, responseBody: undefined }, "response", redact, to.session);
      return {
        kind: "request",
        ...to,
        stage,
        details: { ...summaryOf(exchange, redact, to.session), request, response: { headers } },
      };
    });
  }
});

for (const [state, event] of /** @type {const} */ ([
  ["domcontentloaded", api.webNavigation.onDOMContentLoaded],
  ["load", api.webNavigation.onCompleted],
])) {
  event.addListener(({ tabId, frameId, url }) => {
    const tab = knownTab(tabId);
    if (tab && frameId === 0)
      enqueue(tab, "load", (to) => isOpenToAgents(url, to.session) && { kind: "load", ...to, state });
  });
}
