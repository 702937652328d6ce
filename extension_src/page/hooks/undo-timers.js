// A page may show a thing as deleted or sent at once, and tell its server only when the time to undo that is over.

import { tell } from "../channel.js";
import { listen } from "../patching.js";
import { watchTimers } from "../timer-watch.js";

const MAY_BE_UNDONE = /\b(delete|remove|trash|archive|send)\b/i;
const [SHORTEST_MS, LONGEST_MS] = [2000, 30_000];
// Frameworks set timers in their effects, some tasks after the event.
const HANDLING_MS = 100;

const setOwnTimer = setTimeout.bind(window);

listen("click", (event) => {
  const [target] = event.composedPath();
  const button = target instanceof Element && target.closest("a, button, [role=button], [role=menuitem]");
  if (!button || !MAY_BE_UNDONE.test(`${button.textContent} ${button.ariaLabel} ${button.getAttribute("title")}`))
    return;
  const onTimer = (/** @type {number} */ delay) =>
    delay >= SHORTEST_MS && delay <= LONGEST_MS && tell("undoTimer", delay);
  setOwnTimer(watchTimers("setTimeout", onTimer), HANDLING_MS);
});
