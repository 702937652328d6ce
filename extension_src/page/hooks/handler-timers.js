// Keeps count of the short timers and animation frames that the page sets when a field gets the focus. Masks place
// their caret in those, long before a person's first key, so the content script holds back its keys until they have run.
// The same goes for a page that has loaded, and sets itself up in timers without a delay, as jQuery does.

import { tell } from "../channel.js";
import { listen, onUnhook } from "../patching.js";

// A longer timer would not come before a person's first key either.
const LONGEST_DELAY_MS = 200;
const LONGEST_SETUP_DELAY_MS = 10;
// A timer that sets another is followed this far, which leaves out animations and polling.
const LONGEST_CHAIN = 3;

/** @type {Map<string, number>} The place in its chain of each callback that has not run yet. */
const awaited = new Map();
/** The place in its chain of the code that is running: 0 for an event handler, and Infinity if it is in none. */
let runningDepth = Infinity;
let longestDelay = LONGEST_DELAY_MS;

const taskChannel = new MessageChannel();
taskChannel.port1.onmessage = () => {
  runningDepth = Infinity;
};
onUnhook(() => taskChannel.port1.close());

/** Frameworks react in microtasks, so all that is set until the next task counts. @param {number} delay The longest that does. */
function beginChain(delay) {
  [runningDepth, longestDelay] = [0, delay];
  taskChannel.port2.postMessage(null);
}

listen("focus", (event) => event.target === window || beginChain(LONGEST_DELAY_MS));
listen("DOMContentLoaded", () => beginChain(LONGEST_SETUP_DELAY_MS));

/** @param {string} key Names a callback that has just been scheduled. @param {number} delay */
export function noteScheduled(key, delay) {
  if (runningDepth >= LONGEST_CHAIN || delay > longestDelay) return;
  awaited.set(key, runningDepth + 1);
  if (awaited.size === 1) tell("handlerTimers", true);
}

/** @param {string} key */
export function noteFinished(key) {
  if (awaited.delete(key) && !awaited.size) tell("handlerTimers", false);
}

/** @param {string} key @param {() => void} callback */
export function runScheduled(key, callback) {
  const depth = awaited.get(key);
  if (depth === undefined) return callback();
  runningDepth = depth;
  try {
    callback();
  } finally {
    // A callback that has moved the focus starts a chain of its own.
    if (runningDepth === depth) runningDepth = Infinity;
    noteFinished(key);
  }
}
