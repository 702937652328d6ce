// The snapshot operations of one frame. The bridge stitches frames together and pages the result.

import { Failure, ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { invisibleTextNote } from "../aria/invisible-text.js";
import { withReadCache } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { DOCUMENT_TOKEN } from "../dom/document.js";
import { focusedElement, withDrawnText } from "../dom/editable.js";
import { frameIdsOf, isActiveFrame } from "../dom/frames.js";
import { findListeners } from "../dom/listeners.js";
import { modelContext, ownTools } from "../dom/model-context.js";
import { targetElement } from "../locator/targets.js";
import { STEPS_PER_LINE } from "./bounded-walk.js";
import { ChangeWatch, hasFewerElements, SMALL_PAGE_ELEMENTS, watchChanges } from "./changes.js";
import { SnapshotPrinter } from "./printer.js";
import { matchingLines } from "./search.js";
import { modalFirstWalker, placeOfFrame, surfacePrinter, viewportLine, wholeViewport } from "./surface.js";
import { splitByView } from "./view.js";
import { BEHIND_POPUP_NOTE, rangeOf, SnapshotWalker, wholeDocument } from "./walker.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { FrameSlot } from "./printer.js" */
/** @import { ContinueSnapshotArgs, FramePlace, NoArgs, SnapshotArgs } from "../../shared/protocol.js" */
/** @import { SnapshotBatch, SnapshotChanges } from "../../shared/protocol.js" */

const KEPT_WALKS = 24;
const PAGE_TOOLS_MS = 1000;
// A page with no more lines than this is printed in document order, unless it is scrolled.
const SHORT_PAGE_LINES = 150;
const SHORT_PAGE_CHARS = 5000;
const WRAP_NOTE = "above the view:";
const TYPED_INTO_ROLES = new Set(["textbox", "searchbox", "combobox", "spinbutton"]);

/** @typedef {{walker: SnapshotWalker, printer: SnapshotPrinter, place?: FramePlace}} Walk */

/** Walks that a cursor can continue. @type {Map<number, Walk>} */
const unfinishedWalks = new Map();
let latestWalk = 0;
/** What each session last saw. @type {Map<string, ChangeWatch>} */
const snapshotBaselines = new Map();

onRelease(() => {
  for (const baseline of snapshotBaselines.values()) baseline.stop();
  snapshotBaselines.clear();
  unfinishedWalks.clear();
});

function viewFirstWalker() {
  if (scrollY < 1 && hasFewerElements(SMALL_PAGE_ELEMENTS)) {
    const plain = modalFirstWalker(wholeDocument).advance(SHORT_PAGE_LINES, SHORT_PAGE_LINES * STEPS_PER_LINE);
    const chars = plain.lines.reduce((sum, { name }) => sum + name.length, 0);
    if (plain.done && !plain.sawScrolled && chars < SHORT_PAGE_CHARS) return plain;
  }
  return modalFirstWalker(() => {
    const { inView, below, above } = splitByView();
    if (above[0]) above[0] = { ...above[0], note: [WRAP_NOTE, above[0].note].join("\n").trim() };
    return [...inView, ...below, ...above];
  });
}

/** @param {string} session @param {ChangeWatch} watch */
function keepBaseline(session, watch) {
  snapshotBaselines.get(session)?.stop();
  snapshotBaselines.delete(session);
  snapshotBaselines.set(session, watch);
  for (const [oldest, baseline] of snapshotBaselines) {
    if (snapshotBaselines.size <= KEPT_WALKS) break;
    baseline.stop();
    snapshotBaselines.delete(oldest);
  }
}

/** Joins lines into blocks of text, between which the frames belong.
 * @param {number} walk @param {(string | FrameSlot)[]} output */
async function snapshotBatch(walk, output) {
  const { printer, place } = /** @type {Walk} */ (unfinishedWalks.get(walk));
  if (printer.done) unfinishedWalks.delete(walk);
  const ids = await frameIdsOf(output.flatMap((item) => (typeof item === "string" ? [] : item.element)));
  const parts = [];
  let start = 0;
  for (const [index, item] of output.entries()) {
    if (typeof item === "string") continue;
    // The frame's own line goes with it.
    if (index - 1 > start) parts.push(output.slice(start, index - 1).join("\n"));
    const framePlace = place && placeOfFrame(item.element, place);
    parts.push({
      line: String(output[index - 1]),
      frameId: ids.shift() ?? null,
      indent: place ? 0 : item.indent,
      place: framePlace,
    });
    start = index + 1;
  }
  if (start < output.length) parts.push(output.slice(start).join("\n"));
  return {
    parts,
    walk: printer.done ? null : walk,
    document: DOCUMENT_TOKEN,
    loading: document.readyState === "loading",
  };
}

/** A line, if the walk has left out texts since the last one. @param {SnapshotWalker} walker */
function takeInvisibleTextNote(walker) {
  const count = walker.invisibleTexts;
  walker.invisibleTexts = 0;
  return count ? [invisibleTextNote(count)] : [];
}

/** @param {SnapshotArgs} request */
function startSnapshot({ target, find, mode, place }) {
  const scope = target ? withDrawnText(targetElement(target)) : null;
  let walker;
  if (scope) walker = new SnapshotWalker([rangeOf(scope)], { bare: true });
  else if (find) walker = modalFirstWalker(wholeDocument);
  else walker = mode === "surface" ? modalFirstWalker(() => splitByView().inView) : viewFirstWalker();
  const interactive = mode === "interactive";
  const source = find
    ? {
        lines: matchingLines(walker.advance(Infinity).lines, find, interactive),
        notes: new Map(),
        done: true,
        advance() {},
      }
    : walker;
  if (mode === "surface") return { walker, printer: surfacePrinter(source, place ?? wholeViewport()) };
  const focus = isActiveFrame() ? focusedElement() : undefined;
  const printer = new SnapshotPrinter(source, {
    keep: (line) => !interactive || line.hasRef || Boolean(find),
    group: (line) => !interactive || line.hasRef || line.name !== "" || line.cells !== null || line.role === "dialog",
    suffix: (line) => (line.node === focus && TYPED_INTO_ROLES.has(line.role) ? " focused" : ""),
  });
  return { walker, printer };
}

/** @param {SnapshotArgs} request @param {PageCall} call @returns {Promise<SnapshotBatch>} */
export async function snapshot(request, call) {
  const walk = ++latestWalk;
  // The browser answers while the page is walked.
  const tools = request.baseline && modelContext() ? within(PAGE_TOOLS_MS, ownTools()).catch(ignore) : undefined;
  findListeners();
  const surface = request.mode === "surface";
  /** @type {string[]} */
  const unsearched = [];
  const output = withReadCache(() => {
    const { walker, printer } = startSnapshot(request);
    unfinishedWalks.set(walk, { walker, printer, place: surface ? (request.place ?? wholeViewport()) : undefined });
    unfinishedWalks.delete(walk - KEPT_WALKS);
    const lines = printer.take(request.chars);
    const leftOutPage = walker.sawPageBehindPopup && !walker.behindPopup;
    if (request.baseline) {
      const printsAll = request.mode === "full" && !leftOutPage;
      keepBaseline(call.session, printsAll ? new ChangeWatch(walker, printer.printed) : watchChanges());
    }
    if (request.find) {
      if (leftOutPage) unsearched.push(BEHIND_POPUP_NOTE);
      unsearched.push(...walker.virtualLists.map(({ role, note }) => `${role} ${note}`));
      unsearched.push(...takeInvisibleTextNote(walker));
    } else {
      if (request.mode !== "interactive") lines.unshift(...takeInvisibleTextNote(walker));
      if (leftOutPage) lines.unshift(BEHIND_POPUP_NOTE);
    }
    return surface && !request.place ? [viewportLine(), ...lines] : lines;
  });
  return { ...(await snapshotBatch(walk, output)), unsearched, pageTools: (await tools)?.length };
}

/** @param {ContinueSnapshotArgs} request @returns {Promise<SnapshotBatch>} */
export async function continueSnapshot(request) {
  const walk = request.document === DOCUMENT_TOKEN && unfinishedWalks.get(request.walk);
  if (!walk) throw new Failure("stale_ref", "the page has moved on since this cursor was made. Take a new snapshot.");
  const lines = withReadCache(() => walk.printer.take(request.chars));
  return snapshotBatch(request.walk, [...takeInvisibleTextNote(walk.walker), ...lines]);
}

/**
 * The changes since the session's last snapshot, and the frames to ask next; null if there was none.
 * @param {NoArgs} _ @param {PageCall} call @returns {Promise<SnapshotChanges | null>}
 */
export async function snapshotChanges(_, call) {
  const baseline = snapshotBaselines.get(call.session);
  if (!baseline) return null;
  const changes = baseline.changes();
  keepBaseline(call.session, watchChanges(baseline.before.length));
  const known = new Set(baseline.before.map(({ line }) => line.node));
  const elements = baseline.frames.map(({ line }) => /** @type {Element} */ (line.node));
  const ids = await frameIdsOf(elements);
  const frames = baseline.frames.map(({ line, text }, index) => ({
    line: text,
    frameId: ids[index],
    added: !known.has(line.node),
  }));
  return { changes, frames, document: DOCUMENT_TOKEN };
}
