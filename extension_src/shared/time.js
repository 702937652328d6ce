/** One frame of a 60 Hz display. */
export const FRAME_MS = 17;

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The work's value, or undefined if it takes longer. @template T @param {number} ms @param {Promise<T>} work */
export function within(ms, work) {
  return Promise.race([work, sleep(ms)]);
}

/** An editor reads the caret a moment after a press, and at the third selects the paragraph where it last saw that. */
export const BEFORE_THIRD_PRESS_MS = 60;
