import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { concealInAllFrames } from "../capture/concealment.js";
import { redactor } from "../capture/redaction.js";
import { captureSamePage } from "../capture/same-page.js";
import { knownSecrets } from "../capture/secrets.js";
import { events } from "../core/events.js";
import { callFrame } from "../frames/frames.js";
import { holdsSecret } from "../policy/exclusion.js";
import { checkAllFrames, isOpenToAgents } from "../policy/rules.js";
import { saveTabs } from "../tabs/tabs.js";

/** @import { Command } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// A page that is stuck names no nodes.
const NODE_NAME_MS = 1000;

/** Only a stream that was handed out can be read, and only by the tab's next calls. @param {Tab} tab @param {string} stream */
function allowReading(tab, stream) {
  tab.streams = [...(tab.streams ?? []), stream];
  for (const handle of tab.streams.splice(0, tab.streams.length - 4)) platform.closeStream(tab, handle);
  return { stream };
}

/** @param {Tab} tab */
function forgetTrace(tab) {
  tab.trace = undefined;
  saveTabs();
}

events.on("committed", (tab, _frameId, url) => {
  if (!tab.trace || isOpenToAgents(url, tab.owner)) return;
  tab.trace.sawBlockedSite = true;
  saveTabs();
});

/** The debugger takes them with it. @param {Tab} tab */
export function forgetRecordings(tab) {
  tab.streams = undefined;
  if (!tab.trace) return;
  tab.note({ code: "traceLost" });
  forgetTrace(tab);
}

/** @type {Command<"vitals">} */
export async function vitals(_args, call) {
  const { slowest, ...vitals } = await callFrame(call, 0, "vitals", {}, { refs: false });
  const redact = redactor(Object.values(knownSecrets()));
  const shown = slowest.filter(({ url }) => isOpenToAgents(url, call.session));
  return { ...vitals, slowest: shown.map((resource) => ({ ...resource, url: redact(resource.url) })) };
}

/** @type {Command<"printToPdf">} */
export async function printToPdf({ landscape }, call) {
  call.checkNoDialog();
  const print = async () => {
    await platform.requireDebugger(call, "Take a `screenshot` instead.");
    await concealInAllFrames(call);
    return platform.printToPdf(call, landscape);
  };
  return allowReading(call.tab, await captureSamePage(call, print, (stream) => platform.closeStream(call.tab, stream)));
}

/** @type {Command<"startTrace">} */
export async function startTrace({ saveTo }, call) {
  const { tab } = call;
  if (tab.trace) throw new Failure("busy", "this tab is being traced already. Use action stop first.");
  if (holdsSecret(tab.id))
    throw new Failure("restricted_page", "a trace would record the named secret in this page. Load a page first.");
  await checkAllFrames(tab, call.session);
  await platform.requireDebugger(call, "Use action vitals.");
  await platform.startTracing(call);
  tab.trace = { saveTo };
  await saveTabs();
}

/** @type {Command<"stopTraceOfTab">} */
export async function stopTraceOfTab(_args, call) {
  const { tab } = call;
  const { trace } = tab;
  if (!trace) throw new Failure("invalid_argument", "this tab is not being traced. Use action start first.");
  const { stream, mainFrame } = await platform.stopTracing(call);
  forgetTrace(tab);
  if (!trace.sawBlockedSite) return { ...allowReading(tab, stream), saveTo: trace.saveTo, mainFrame };
  platform.closeStream(tab, stream);
  throw new Failure("site_blocked", "the trace was discarded, as the tab loaded a blocked site. Record another.");
}

/** @type {Command<"redactTraced">} */
export async function redactTraced({ texts }, call) {
  const { tab, session } = call;
  const redact = redactor(Object.values(knownSecrets()));
  const shown = texts.map(async ({ kind, text }) => {
    if (kind !== "node") return kind === "url" && !isOpenToAgents(text, session) ? null : redact(text);
    if (!isOpenToAgents(tab.url, session)) return null;
    const name = await within(NODE_NAME_MS, platform.tracedNodeName(tab, Number(text))).catch(ignore);
    return name ? redact(name) : null;
  });
  return Promise.all(shown);
}

/** @type {Command<"readStreamOfTab">} */
export async function readStreamOfTab({ stream: handle }, call) {
  const { tab } = call;
  if (!tab.streams?.includes(handle)) {
    throw new Failure("not_found", "this tab has no such stream, or no longer. Make the PDF or the trace again.");
  }
  const piece = await platform.readStream(call, handle);
  if (piece.eof) {
    tab.streams = tab.streams?.filter((other) => other !== handle);
    platform.closeStream(tab, handle);
  }
  return piece;
}
