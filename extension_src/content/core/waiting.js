// Waits that work in a background tab, where the page's timers and animation frames are throttled.

import { askBackground } from "./port.js";

const PAGE_FRAME_MS = 100;
const DRAWING_MS = 1000;

/** The extension's timers are not throttled. @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return askBackground("sleep", ms);
}

/** Lets the tasks that the page has queued run first. @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/**
 * @param {() => unknown} condition
 * @param {number} ms
 * @returns {Promise<boolean>} whether it came true in that time
 */
export async function becomesTrue(condition, ms) {
  const limit = Date.now() + ms;
  for (let count = 0; !condition(); count++) {
    if (Date.now() >= limit) return false;
    await (count < 2 ? nextTask() : sleep(16));
  }
  return true;
}

/** Resolves at the next mutation, or after `ms`. @param {number} ms */
export async function nextMutation(ms) {
  const { promise, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(resolve);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  await Promise.race([promise, sleep(ms)]);
  observer.disconnect();
}

/** Virtual lists draw their rows in the animation frame after a scroll. */
export function afterPageFrame() {
  const drawn = new Promise((resolve) => requestAnimationFrame(resolve));
  return Promise.race([drawn, sleep(document.hidden ? 20 : PAGE_FRAME_MS)]);
}

/** By then the page has run what it put off until its next frame, or until a timer without a delay. */
export async function afterTwoPageFrames() {
  await afterPageFrame();
  await afterPageFrame();
  await nextTask();
}

/**
 * Resolves once the page has been drawn twice, before which Chrome drops trusted input and aims it by an old layout.
 */
export function afterDrawing() {
  const drawn = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return Promise.race([drawn, sleep(DRAWING_MS)]);
}
