// Undoing what this script did to the page.

/** @type {Set<() => void>} */
const releaseSteps = new Set();

/** Runs `undo` each time the tab is released or the background goes away. @param {() => void} undo */
export function onRelease(undo) {
  releaseSteps.add(undo);
}

export function runReleaseSteps() {
  for (const undo of releaseSteps) undo();
}
