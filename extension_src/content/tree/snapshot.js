// The snapshot operations of one frame. The bridge stitches frames together and pages the result.

const KEPT_WALKS = 24;
// A page with no more lines than this is told in document order, unless it is scrolled.
const SHORT_PAGE_LINES = 150;
const SHORT_PAGE_CHARS = 5000;
const WRAP_NOTE = "above the view:";
const TYPED_INTO_ROLES = new Set(["textbox", "searchbox", "combobox", "spinbutton"]);

/** Tells this document from the next one in the same frame. */
const documentToken = Math.random().toString(36).slice(2);
/** Walks that a cursor can continue. @type {Map<number, {printer: SnapshotPrinter, place?: FramePlace}>} */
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
    return [...inView, ...below, ...above.map((stretch, index) => (index ? stretch : { ...stretch, note: WRAP_NOTE }))];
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

/** @param {Element[]} frames @returns {Promise<(number | null)[]>} */
async function frameIdsOf(frames) {
  if (frames.some((frame) => frameIdOf(frame) === undefined)) await pairFrames();
  return frames.map((frame) => frameIdOf(frame) ?? null);
}

/** Joins lines into blocks of text, between which the frames belong.
 * @param {number} walk @param {(string | FrameSlot)[]} output */
async function snapshotBatch(walk, output) {
  const { printer, place } = /** @type {{printer: SnapshotPrinter, place?: FramePlace}} */ (unfinishedWalks.get(walk));
  if (printer.done) unfinishedWalks.delete(walk);
  const ids = await frameIdsOf(output.flatMap((item) => (typeof item === "string" ? [] : item.element)));
  const parts = [];
  let start = 0;
  for (const [index, item] of output.entries()) {
    if (typeof item === "string") continue;
    // The frame's own line goes with it.
    if (index - 1 > start) parts.push(output.slice(start, index - 1).join("\n"));
    const framePlace = place && placeOfFrame(item.element, place);
    parts.push({ line: output[index - 1], frameId: ids.shift(), indent: place ? 0 : item.indent, place: framePlace });
    start = index + 1;
  }
  if (start < output.length) parts.push(output.slice(start).join("\n"));
  return { parts, walk: printer.done ? null : walk, document: documentToken };
}

/** @typedef {{target?: Target, find?: string, mode: string, chars: number, place?: FramePlace, baseline: boolean}} SnapshotRequest */

/** @param {SnapshotRequest} request */
function startSnapshot({ target, find, mode, place }) {
  const scope = target ? targetElement(target) : null;
  let walker;
  if (scope) walker = new SnapshotWalker([stretchOf(scope)], { bare: true });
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
  const focus = focusedElement();
  const printer = new SnapshotPrinter(source, {
    keep: (line) => !interactive || line.hasRef || Boolean(find),
    group: (line) => !interactive || line.hasRef || line.name !== "" || line.cells !== null || line.role === "dialog",
    suffix: (line) => (line.node === focus && TYPED_INTO_ROLES.has(line.role) ? " focused" : ""),
  });
  return { walker, printer };
}

operations.snapshot = async (/** @type {SnapshotRequest} */ request, call) => {
  const walk = ++latestWalk;
  const surface = request.mode === "surface";
  const output = whileReading(() => {
    const { walker, printer } = startSnapshot(request);
    unfinishedWalks.set(walk, { printer, place: surface ? (request.place ?? wholeViewport()) : undefined });
    unfinishedWalks.delete(walk - KEPT_WALKS);
    const lines = printer.take(request.chars);
    if (request.baseline) {
      keepBaseline(call.session, request.mode === "full" ? new ChangeWatch(walker, printer.printed) : watchChanges());
    }
    return surface && !request.place ? [viewportLine(), ...lines] : lines;
  });
  return snapshotBatch(walk, output);
};

operations.continueSnapshot = async (/** @type {{walk: number, chars: number, document: string}} */ request) => {
  const printer = request.document === documentToken && unfinishedWalks.get(request.walk)?.printer;
  if (!printer)
    throw new Failure("stale_ref", "the page has moved on since this cursor was made. Take a new snapshot.");
  return snapshotBatch(
    request.walk,
    whileReading(() => printer.take(request.chars)),
  );
};

/** The changes since the session's last snapshot, and the frames to ask next; null if there was none. */
operations.snapshotChanges = async (_, call) => {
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
  return { changes, frames, document: documentToken };
};

operations.documentToken = () => documentToken;
