// Many pages store what was typed only after a pause, from a timer that each edit starts anew. This tells the content
// script while such a timer has yet to run, as a form that is sent before then goes out with the old text.

import { tell } from "../channel.js";
import { listen, onUnhook } from "../patching.js";
import { watchTimers } from "../timer-watch.js";

const EDIT_EVENTS = ["keydown", "beforeinput", "input", "paste", "keyup"];
/** A person takes this long from the last key to a button, so no page can leave their text unstored for longer. */
const LONGEST_EDIT_TIMER_MS = 500;
/** A search may start this long after the last key. No form waits for that, but the page is not settled meanwhile. */
const LONGEST_SEARCH_TIMER_MS = 1500;
// Frameworks render some tasks after the event, and set timers in their effects.
const HANDLING_MS = 100;
// A render that takes longer has its effects still to come, so this many tasks are let pass after that time.
const HANDLING_TASKS = 8;

const setOwnTimer = setTimeout.bind(window);
const clearOwnTimer = clearTimeout.bind(window);
/** @type {(() => void)[]} Not empty while the page is handling an edit. */
let restoreSteps = [];
/** The longest delay since the timers were last all over. Some debouncers set a timer only at the first edit. */
let pause = 0;
/** @type {number | undefined} */
let ownTimer;
/** Of HANDLING_TASKS. Undefined unless they are being counted. @type {number | undefined} */
let tasksLeft;

const taskChannel = new MessageChannel();
taskChannel.port1.onmessage = () => {
  if (tasksLeft === undefined) return;
  if (--tasksLeft) taskChannel.port2.postMessage(null);
  else onHandled();
};

/** @param {"setTimeout" | "setInterval"} name */
function watch(name) {
  return watchTimers(name, (delay) => {
    if (delay > pause && delay <= LONGEST_EDIT_TIMER_MS) {
      if (!pause) tell("editTimers", true);
      pause = delay;
    } else if (name === "setTimeout" && delay <= LONGEST_SEARCH_TIMER_MS && delay > pause) tell("slowEditTimer", delay);
  });
}

function stopWatching() {
  for (const restore of restoreSteps) restore();
  restoreSteps = [];
}

/** @param {Event} event */
function onEdit(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element && target.matches(":read-write"))) return;
  if (!restoreSteps.length) restoreSteps = [watch("setTimeout"), watch("setInterval")];
  clearOwnTimer(ownTimer);
  tasksLeft = undefined;
  ownTimer = setOwnTimer(() => {
    tasksLeft = HANDLING_TASKS;
    taskChannel.port2.postMessage(null);
  }, HANDLING_MS);
}

function onHandled() {
  tasksLeft = undefined;
  stopWatching();
  if (!pause) return;
  ownTimer = setOwnTimer(() => {
    pause = 0;
    tell("editTimers", false);
  }, pause);
}

for (const type of EDIT_EVENTS) listen(type, onEdit);
// What the page sets from here on is the doing of the press.
listen("pointerdown", stopWatching);
onUnhook(stopWatching);
onUnhook(() => taskChannel.port1.close());
