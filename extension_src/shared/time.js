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
