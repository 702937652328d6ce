// PDFs and traces, which Chrome hands over as streams.

import { ignore } from "../../shared/failure.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents } from "./cdp.js";

/** @import { Call, Tab } from "../interface.js" */

const PIECE_BYTES = 1024 * 1024;
const TRACE_CATEGORIES = [
  ...["devtools.timeline", "loading", "blink.user_timing", "blink.console", "latencyInfo", "v8", "v8.execute"],
  ...["devtools.timeline", "devtools.timeline.frame", "devtools.timeline.stack", "v8.cpu_profiler"].map(
    (category) => `disabled-by-default-${category}`,
  ),
  // It tells what asked for a layout, and so why the page shifted.
  "disabled-by-default-devtools.timeline.invalidationTracking",
];

/** @type {WeakMap<Tab, PromiseWithResolvers<string>>} The stream of a trace that has been told to end. */
const endedTraces = new WeakMap();

/** @param {Call} call @param {boolean} landscape @returns {Promise<string>} */
export async function printToPdf(call, landscape) {
  const options = { landscape, printBackground: true, preferCSSPageSize: true, transferMode: "ReturnAsStream" };
  return (await call.race(cdp(call.tab, "Page.printToPDF", options))).stream;
}

/** @param {Call} call */
export function startTracing(call) {
  const traceConfig = { includedCategories: TRACE_CATEGORIES, excludedCategories: ["*"] };
  return call.race(cdp(call.tab, "Tracing.start", { traceConfig, transferMode: "ReturnAsStream" }));
}

/** @param {Call} call */
export async function stopTracing(call) {
  const { tab } = call;
  // A stop that timed out has ended the trace already.
  if (!endedTraces.has(tab)) cdp(tab, "Tracing.end").catch(ignore);
  const stream = await call.race(endedTrace(tab).promise);
  // A tab's target has the id of its main frame, and is known even while the page is stuck.
  const targets = await chrome.debugger.getTargets();
  endedTraces.delete(tab);
  return { stream, mainFrame: targets.find(({ tabId }) => tabId === tab.id)?.id };
}

/** In the form that a trace has: `IMG id='hero'`. @param {Tab} tab @param {number} backendNodeId */
export async function tracedNodeName(tab, backendNodeId) {
  const { nodeName, attributes = [] } = (await cdp(tab, "DOM.describeNode", { backendNodeId })).node;
  const named = ["id", "class"].map((name) => {
    const index = attributes.findIndex(
      (/** @type {string} */ one, /** @type {number} */ at) => at % 2 === 0 && one === name,
    );
    return index < 0 ? "" : ` ${name}='${attributes[index + 1]}'`;
  });
  return nodeName + named.join("");
}

/** @param {Tab} tab */
function endedTrace(tab) {
  const ended = endedTraces.get(tab) ?? Promise.withResolvers();
  endedTraces.set(tab, ended);
  return ended;
}

/** @param {Call} call @param {string} handle @returns {Promise<{data: string, isText: boolean, eof: boolean}>} */
export async function readStream(call, handle) {
  const { data, base64Encoded, eof } = await call.race(cdp(call.tab, "IO.read", { handle, size: PIECE_BYTES }));
  return { data, isText: !base64Encoded, eof };
}

/** @param {Tab} tab @param {string} handle */
export function closeStream(tab, handle) {
  cdp(tab, "IO.close", { handle }).catch(ignore);
}

export function watchTracing() {
  cdpEvents.on("Tracing.tracingComplete", ({ stream, dataLossOccurred }, tab) => {
    if (dataLossOccurred) host.note(tab, { code: "traceIncomplete" });
    endedTrace(tab).resolve(stream);
  });
  sessionEvents.on("detached", (tab) => endedTraces.delete(tab));
}
