// Seeing which timers a page sets. It is done only for the moment of an event, so that its other timers cost nothing.

import { applyFunction } from "./patching.js";

/**
 * @param {"setTimeout" | "setInterval"} name @param {(delay: number) => void} onTimer
 * @returns {() => void} Ends the watch.
 */
export function watchTimers(name, onTimer) {
  const original = window[name];
  let isOver = false;
  const watching = new Proxy(original, {
    apply(target, self, args) {
      // The page may have kept this function, or wrapped it in its own.
      if (!isOver) onTimer(Number(args[1]));
      return applyFunction(target, self, args);
    },
  });
  window[name] = watching;
  return () => {
    isOver = true;
    if (window[name] === watching) window[name] = original;
  };
}
