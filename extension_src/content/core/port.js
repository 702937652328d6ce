// The port to the background: requests come in, answers and events go out.

import { platform } from "../../platform/content.js";
import { runReleaseSteps } from "./release.js";

/** @import { DataArgument } from "../../shared/hook-messages.js" */
/** @import { FrameEventMessage, FrameEvents, FrameInstruction, OperationAnswer } from "../../shared/protocol.js" */
/** @import { OperationRequest, TargetReport, ToFrame } from "../../shared/protocol.js" */

/** @type {chrome.runtime.Port | undefined} */
let backgroundPort;
/** @type {Map<number, (value: unknown) => void>} */
const openQuestions = new Map();
let lastQuestion = 0;
/** @type {TargetReport[]} */
const unsentReports = [];

/** @param {(message: OperationRequest | FrameInstruction, reply: (answer: OperationAnswer) => void) => void} receive */
export function connectToBackground(receive) {
  if (backgroundPort) return;
  // The name tells this document from every other; see background/tabs/store.js.
  const port = platform.runtime.connect({ name: String(performance.timeOrigin) });
  backgroundPort = port;
  /** @param {OperationAnswer} answer */
  const reply = (answer) => {
    if (backgroundPort === port) postToBackground(answer);
  };
  port.onMessage.addListener((/** @type {ToFrame} */ message) => {
    if (!("question" in message)) return receive(message, reply);
    openQuestions.get(message.question)?.(message.value);
    openQuestions.delete(message.question);
  });
  port.onDisconnect.addListener(() => {
    void platform.runtime.lastError;
    if (backgroundPort === port) disconnectFromBackground();
  });
  // A page that goes into the back-forward cache would keep its port, and never answer on it.
  addEventListener("pagehide", onPageHide, true);
}

/** @param {Event} event */
function onPageHide(event) {
  if (event.isTrusted) disconnectFromBackground();
}

function disconnectFromBackground() {
  removeEventListener("pagehide", onPageHide, true);
  const port = backgroundPort;
  backgroundPort = undefined;
  for (const answer of openQuestions.values()) answer(undefined);
  openQuestions.clear();
  runReleaseSteps();
  port?.disconnect();
}

/** @param {FrameEventMessage | OperationAnswer} message */
function postToBackground(message) {
  backgroundPort?.postMessage(unsentReports.length ? { ...message, found: unsentReports.splice(0) } : message);
}

/** It costs no message of its own: an action sends one before any input. @param {TargetReport} report */
export function sendWithNextMessage(report) {
  unsentReports.push(report);
}

/**
 * Tells the background of an event that bridge/protocol/frame_events.py declares.
 * @template {keyof FrameEvents} Name @param {Name} event @param {DataArgument<FrameEvents[Name]["args"]>} data
 */
export function emit(event, ...data) {
  postToBackground({ event, data: data[0] });
}

/**
 * `emit`, with the background's answer; undefined if the background has gone.
 * @template {keyof FrameEvents} Name @param {Name} event @param {FrameEvents[Name]["args"]} data
 * @returns {Promise<FrameEvents[Name]["result"] | undefined>}
 */
export function askBackground(event, data) {
  return new Promise((resolve) => {
    if (!backgroundPort) return void setTimeout(resolve, 100);
    openQuestions.set(++lastQuestion, /** @type {(value: unknown) => void} */ (resolve));
    postToBackground({ event, data, question: lastQuestion });
  });
}
