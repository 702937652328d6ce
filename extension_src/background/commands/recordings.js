import { platform } from "../../platform/index.js";
import { captureOf, isOpenToAgents } from "../capture/logs.js";
import { redactor } from "../capture/redaction.js";
import { on } from "../events.js";
import { Failure, ignore } from "../failure.js";
import { callFrame } from "../frames.js";
import { checkPixels } from "../rules.js";
import { saveTabs } from "../tabs.js";
import { ABOUT_THE_TAB } from "../traits.js";

const PIECE_BYTES = 1024 * 1024;
const TRACE_CATEGORIES = [
  ...["devtools.timeline", "loading", "blink.user_timing", "blink.console", "latencyInfo", "v8", "v8.execute"],
  ...["devtools.timeline", "devtools.timeline.frame", "devtools.timeline.stack", "v8.cpu_profiler"].map(
    (category) => `disabled-by-default-${category}`,
  ),
];

/** @typedef {import("../tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, string>} The stream of the trace that has just ended. */
const finishedTraces = new WeakMap();

/** Only a stream that was handed out can be read, and only by the tab's next calls. @param {Tab} tab @param {string} stream */
function offer(tab, stream) {
  tab.memo.streams = [...(tab.memo.streams ?? []), stream];
  for (const handle of tab.memo.streams.splice(0, tab.memo.streams.length - 4)) close(tab, handle);
  return { stream };
}

/** @param {Tab} tab @param {string} handle */
function close(tab, handle) {
  platform.cdp(tab, "IO.close", { handle }).catch(ignore);
}

/** @param {Tab} tab */
function forgetTrace(tab) {
  tab.memo.trace = undefined;
  saveTabs();
}

on("cdp:Tracing.tracingComplete", ({ stream, dataLossOccurred }, /** @type {Tab} */ tab) => {
  if (dataLossOccurred) tab.note("the trace's buffer filled up, so its end is missing");
  finishedTraces.set(tab, stream);
  tab.changed();
});

on("committed", (/** @type {Tab} */ tab, _frameId, /** @type {string} */ url) => {
  if (!tab.memo.trace || isOpenToAgents(url)) return;
  tab.memo.trace.sawBlockedSite = true;
  saveTabs();
});

on("detached", (/** @type {Tab} */ tab) => {
  tab.memo.streams = undefined;
  if (!tab.memo.trace) return;
  tab.note("the trace was lost, as the debugger came off");
  forgetTrace(tab);
});

/** @type {import("../call.js").Commands} */
export const commands = {
  async vitals(_args, call) {
    const { slowest, ...vitals } = await callFrame(call, 0, "vitals", {}, { refs: false });
    const redact = redactor(captureOf(call.tab).secrets.values());
    const shown = /** @type {{url: string}[]} */ (slowest).filter(({ url }) => isOpenToAgents(url));
    return { ...vitals, slowest: shown.map((resource) => ({ ...resource, url: redact(resource.url) })) };
  },

  async printToPdf({ landscape }, call) {
    call.checkNoDialog();
    await checkPixels(call.tab);
    await platform.requireDebugger(call, "Take a `screenshot` instead.");
    const options = { landscape, printBackground: true, preferCSSPageSize: true, transferMode: "ReturnAsStream" };
    return offer(call.tab, (await call.race(platform.cdp(call.tab, "Page.printToPDF", options))).stream);
  },

  async startTrace({ saveTo }, call) {
    const { tab } = call;
    if (tab.memo.trace) throw new Failure("busy", "this tab is being traced already. Use action stop first.");
    await checkPixels(tab);
    await platform.requireDebugger(call, "Use action vitals.");
    const traceConfig = { includedCategories: TRACE_CATEGORIES, excludedCategories: ["*"] };
    await call.race(platform.cdp(tab, "Tracing.start", { traceConfig, transferMode: "ReturnAsStream" }));
    tab.memo.trace = { saveTo };
    await saveTabs();
  },

  async stopTraceOfTab(_args, call) {
    const { tab } = call;
    const { trace } = tab.memo;
    if (!trace) throw new Failure("invalid_argument", "this tab is not being traced. Use action start first.");
    // A stop that timed out has ended the trace already.
    if (!finishedTraces.has(tab)) platform.cdp(tab, "Tracing.end").catch(ignore);
    await call.until(() => finishedTraces.has(tab));
    const stream = /** @type {string} */ (finishedTraces.get(tab));
    finishedTraces.delete(tab);
    forgetTrace(tab);
    if (!trace.sawBlockedSite) return { ...offer(tab, stream), saveTo: trace.saveTo };
    close(tab, stream);
    throw new Failure("site_blocked", "the trace was discarded, as the tab loaded a blocked site. Record another.");
  },

  async readStreamOfTab({ stream: handle }, call) {
    const { tab } = call;
    if (!tab.memo.streams?.includes(handle)) {
      throw new Failure("not_found", "this tab has no such stream, or no longer. Make the PDF or the trace again.");
    }
    const { data, base64Encoded, eof } = await call.race(platform.cdp(tab, "IO.read", { handle, size: PIECE_BYTES }));
    if (eof) {
      tab.memo.streams = tab.memo.streams.filter((/** @type {string} */ other) => other !== handle);
      close(tab, handle);
    }
    return { data, isText: !base64Encoded, eof };
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = { stopTraceOfTab: ABOUT_THE_TAB, readStreamOfTab: ABOUT_THE_TAB };
