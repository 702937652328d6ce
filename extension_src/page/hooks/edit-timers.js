// Many pages store what was typed only after a pause, from a timer that each edit starts anew. This tells the content
// script while such a timer has yet to run, as a form that is sent before then goes out with the old text.

import { LONGEST_EDIT_TIMER_MS } from "../../shared/time.js";
import { tell } from "../channel.js";
import { applyFunction, listen, onUnhook } from "../patching.js";

const EDIT_EVENTS = ["keydown", "beforeinput", "input", "paste", "keyup"];
// A debouncer may set its timer again for what is left of the pause, which then ends a little after it.
const MARGIN_MS = 20;

const taskChannel = new MessageChannel();
/** @type {(() => void)[]} Not empty while the page is handling an edit. */
let restoreSteps = [];
/** The longest delay since the timers were last all over. Some debouncers set a timer only at the first edit. */
let pause = 0;
/** @type {number | undefined} */
let ownTimer;

/** Only for the moment of an edit, so that the page's other timers cost nothing. @param {"setTimeout" | "setInterval"} name */
function watch(name) {
  const original = window[name];
  const watching = new Proxy(original, {
    apply(target, self, args) {
      const delay = Number(args[1]);
      if (restoreSteps.length && delay > pause && delay <= LONGEST_EDIT_TIMER_MS) {
        if (!pause) tell("editTimers", true);
        pause = delay;
      }
      return applyFunction(target, self, args);
    },
  });
  window[name] = watching;
  return () => {
    if (window[name] === watching) window[name] = original;
  };
}

function stopWatching() {
  for (const restore of restoreSteps) restore();
  restoreSteps = [];
}

/** @param {Event} event */
function onEdit(event) {
  const [target] = event.composedPath();
  if (restoreSteps.length || !(target instanceof Element && target.matches(":read-write"))) return;
  clearTimeout(ownTimer);
  restoreSteps = [watch("setTimeout"), watch("setInterval")];
  taskChannel.port2.postMessage("first");
}

// Frameworks render in a task that the handler queued, and set timers in their effects.
taskChannel.port1.onmessage = ({ data }) => {
  if (data === "first") return taskChannel.port2.postMessage("second");
  stopWatching();
  if (!pause) return;
  ownTimer = setTimeout(() => {
    pause = 0;
    tell("editTimers", false);
  }, pause + MARGIN_MS);
};

for (const type of EDIT_EVENTS) listen(type, onEdit);
onUnhook(() => {
  stopWatching();
  taskChannel.port1.close();
});
