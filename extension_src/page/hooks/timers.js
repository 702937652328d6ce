// A hidden tab runs timers once a second, and animation frames and idle callbacks more rarely still. Each one is
// registered with the browser as usual and also run on time from here, whichever comes first, so nothing is lost when
// the hooks go.

import { on, tell } from "../channel.js";
import { onUnhook, replace } from "../patching.js";
import { noteFinished, noteScheduled, runScheduled } from "./handler-timers.js";
import { isReallyHidden } from "./visibility.js";

const FRAME_MS = 16;
// As in HTML, so that a timer that sets itself again cannot spin.
const REPEATED_TIMER_MS = 4;
const IDLE_PERIOD_MS = 50;

/** @typedef {{due: number, run: () => void}} PendingWork */

/** @type {Map<number | string, PendingWork>} by a timer's id, or a name for other work */
const pendingWork = new Map();
/** @type {Map<number, FrameRequestCallback>} */
const pendingFrames = new Map();
const workChannel = new MessageChannel();
const readClock = performance.now.bind(performance);
let wakeRequestedFor = Infinity;
let insideTimer = false;

/**
 * @param {number | string} id
 * @param {number} delay
 * @param {() => void} run
 */
function scheduleWork(id, delay, run) {
  const due = readClock() + delay;
  pendingWork.set(id, { due, run });
  requestWake(due);
}

/** @param {number} due */
function requestWake(due) {
  if (due >= wakeRequestedFor || !isReallyHidden()) return;
  const delay = due - readClock();
  if (delay <= 0) workChannel.port2.postMessage(null);
  else if (!tell("wakeAfter", Math.ceil(delay))) return;
  wakeRequestedFor = due;
}

/** One piece of work in each task, so that microtasks run between them. */
function runDueWork() {
  wakeRequestedFor = Infinity;
  const earliest = () =>
    [...pendingWork.values()].reduce((a, b) => (b.due < a.due ? b : a), { due: Infinity, run() {} });
  const work = earliest();
  try {
    insideTimer = true;
    if (work.due <= readClock()) work.run();
  } finally {
    insideTimer = false;
    requestWake(earliest().due);
  }
}

workChannel.port1.onmessage = runDueWork;
onUnhook(() => workChannel.port1.close());
on("wake", () => workChannel.port2.postMessage(null));

const clearNativeTimer = clearTimeout.bind(window);
const cancelNativeFrame = cancelAnimationFrame.bind(window);
const cancelNativeIdleCallback = cancelIdleCallback.bind(window);

replace(window, "setTimeout", (native) => (/** @type {unknown} */ handler, delay = 0, /** @type {any[]} */ ...args) => {
  if (typeof handler !== "function") return native(handler, delay, ...args);
  const run = () => {
    pendingWork.delete(id);
    clearNativeTimer(id);
    runScheduled(`timer ${id}`, () => handler.apply(window, args));
  };
  const id = native(run, delay);
  noteScheduled(`timer ${id}`, delay | 0);
  scheduleWork(id, Math.max(delay | 0, insideTimer ? REPEATED_TIMER_MS : 0), run);
  return id;
});

replace(
  window,
  "setInterval",
  (native) =>
    (/** @type {unknown} */ handler, delay = 0, /** @type {any[]} */ ...args) => {
      if (typeof handler !== "function") return native(handler, delay, ...args);
      const period = Math.max(delay | 0, REPEATED_TIMER_MS);
      let ranFromHere = false;
      /** @param {boolean} fromHere */
      const run = (fromHere) => {
        ranFromHere = fromHere;
        scheduleWork(id, period, () => run(true));
        handler.apply(window, args);
      };
      const id = native(() => {
        if (ranFromHere) ranFromHere = false;
        else run(false);
      }, delay);
      scheduleWork(id, period, () => run(true));
      return id;
    },
);

for (const name of ["clearTimeout", "clearInterval"]) {
  replace(window, name, (native) => (/** @type {unknown} */ id) => {
    pendingWork.delete(Number(id));
    noteFinished(`timer ${Number(id)}`);
    native(id);
  });
}

function runFrame() {
  pendingWork.delete("frame");
  const time = readClock();
  for (const [id, callback] of [...pendingFrames]) {
    if (!pendingFrames.delete(id)) continue;
    cancelNativeFrame(id);
    try {
      runScheduled(`frame ${id}`, () => callback(time));
    } catch (error) {
      reportError(error);
    }
  }
}

replace(window, "requestAnimationFrame", (native) => (/** @type {FrameRequestCallback} */ callback) => {
  if (typeof callback !== "function") return native(callback);
  const id = native((/** @type {number} */ time) => {
    pendingFrames.delete(id);
    runScheduled(`frame ${id}`, () => callback(time));
  });
  noteScheduled(`frame ${id}`, FRAME_MS);
  pendingFrames.set(id, callback);
  if (!pendingWork.has("frame")) scheduleWork("frame", FRAME_MS, runFrame);
  return id;
});

replace(window, "cancelAnimationFrame", (native) => (/** @type {number} */ id) => {
  pendingFrames.delete(id);
  noteFinished(`frame ${id}`);
  native(id);
});

replace(window, "requestIdleCallback", (native) => (/** @type {IdleRequestCallback} */ callback, options = {}) => {
  if (typeof callback !== "function") return native(callback);
  /** @param {IdleDeadline} deadline */
  const run = (deadline) => {
    pendingWork.delete(`idle ${id}`);
    cancelNativeIdleCallback(id);
    callback(deadline);
  };
  const id = native(run, options);
  scheduleWork(`idle ${id}`, FRAME_MS, () => {
    const end = readClock() + IDLE_PERIOD_MS;
    run({ didTimeout: false, timeRemaining: () => Math.max(end - readClock(), 0) });
  });
  return id;
});

replace(window, "cancelIdleCallback", (native) => (/** @type {number} */ id) => {
  pendingWork.delete(`idle ${id}`);
  native(id);
});
