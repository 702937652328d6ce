// Firefox scrolls to a moved caret at its next frame, which in a hidden tab comes late and undoes any scroll since.

import { platform } from "../../platform/content.js";
import { emit } from "../core/port.js";
import { sleep } from "../core/waiting.js";

/** @type {Promise<boolean> | undefined} */
let caretScroll;

export function noteCaretMoved() {
  if (!platform.scrollsToCaretLate || caretScroll || !document.hidden) return;
  caretScroll = new Promise((resolve) => {
    requestAnimationFrame(() => {
      caretScroll = undefined;
      resolve(true);
    });
  });
  emit("requestPaint");
}

export function caretWillScroll() {
  return caretScroll !== undefined;
}

/** Await it before scrolling. A window that is out of sight draws once a second at best. @param {number} limit */
export async function untilCaretScrolled(limit) {
  if (!caretScroll) return;
  emit("requestPaint");
  if (await Promise.race([caretScroll, sleep(limit - Date.now())])) return;
  emit("note", { code: "editNotDrawn" });
}
