// Runs the bridge's commands. Every one gets exactly one answer.

import { api } from "../platform/api.js";
import { admit } from "./access.js";
import { Call } from "./call.js";
import { captureOf } from "./capture/logs.js";
import { redactAddresses } from "./capture/redaction.js";
import { Failure, ignore, messageOf, quote } from "./failure.js";
import { checkRules, isConcealed } from "./rules.js";

/** @typedef {{commands: import("./call.js").Commands, traits?: Record<string, import("./traits.js").Traits>}} CommandModule */

/** @type {Map<string, CommandModule>} By the names of their commands. */
const modules = new Map();
/** @type {Map<number, Call>} By the bridge's request id. */
const running = new Map();

/** @param {CommandModule} module */
export function addCommands(module) {
  for (const name of Object.keys(module.commands)) modules.set(name, module);
}

export function runningCalls() {
  return [...running.values()];
}

export function abortAll() {
  for (const id of running.keys()) cancel(id);
  running.clear();
}

/** @param {number} id */
function cancel(id) {
  running.get(id)?.abort(new Failure("disconnected", "the call was cancelled. Call again if it is still wanted."));
}

/** @param {any} message @param {(answer: object) => void} send */
export async function receive(message, send) {
  if ("cancel" in message) return cancel(message.cancel);
  const call = new Call(message);
  const timer = setTimeout(() => call.abort(call.timedOut()), call.deadline - Date.now());
  running.set(message.id, call);
  /** @type {Record<string, unknown>} */
  const answer = { id: message.id };
  try {
    answer.result = await new Promise((resolve, reject) => {
      run(message, call).then(resolve, reject);
      // The backstop for a command that waits on something without racing it.
      call.onAbort = (failure) => setTimeout(reject, 20, failure);
    });
  } catch (error) {
    const { code, message: text } = await explain(error, call);
    answer.error = { code, message: withoutSecrets(text, call) };
  }
  clearTimeout(timer);
  if (running.get(message.id) === call) running.delete(message.id);
  const { tab } = call;
  if (tab) {
    tab.leave(call);
    answer.admitted = !tab.closed;
    if (!message.bare) {
      if (!call.sawPage && !tab.closed) await api.tabs.get(tab.id).then((info) => tab.see(info), ignore);
      const shown = (/** @type {string} */ text) => (isConcealed(tab.url) ? "" : withoutSecrets(text, call));
      answer.tab = { title: shown(tab.title), url: shown(tab.url) };
      answer.notices = tab.notices
        .splice(0)
        .map((one) => (one.url ? { ...one, url: withoutSecrets(one.url, call) } : one));
    }
  }
  send(answer);
}

/** @param {string} text @param {Call} call */
function withoutSecrets(text, { tab }) {
  return redactAddresses(text, tab ? captureOf(tab).secrets.values() : []);
}

/** @param {any} message @param {Call} call */
async function run({ command, args, tabId }, call) {
  const module = modules.get(command);
  if (!module) {
    const remedy = "Run `browser-bridge setup` to rebuild and reload the extension.";
    throw new Failure("unsupported", `this extension does not know the command ${quote(command)}. ${remedy}`);
  }
  call.traits = module.traits?.[command] ?? {};
  call.check();
  checkRules(call);
  if (tabId !== undefined) await admit(call, tabId);
  call.check();
  return module.commands[command](args, /** @type {import("./call.js").TabCall} */ (call));
}

/** @param {unknown} error @param {Call} call */
async function explain(error, call) {
  if (error instanceof Failure && !error.navigated) return error;
  if (call.failure) return call.failure;
  // A closing tab breaks whatever was talking to it before its removal is announced.
  const gone = call.tab && !(await api.tabs.get(call.tab.id).catch(ignore));
  if (gone) return new Failure("no_tab", `the tab was closed during the call. ${call.outcome}`);
  if (error instanceof Failure) return error;
  console.error(error);
  return new Failure("unsupported", `the browser refused: ${quote(messageOf(error))}. ${call.outcome}`);
}
