// The pointer that shows the person where an agent acts. It is styled through the CSSOM alone, which neither
// a Content Security Policy nor Trusted Types restrict.

import { currentAction } from "../core/action.js";
import { config } from "../core/config.js";
import { onRelease } from "../core/release.js";
import { nextTask } from "../core/waiting.js";
import { markOurs } from "../dom/own-nodes.js";

const CURSOR_COLOUR = "#1a73e8";
const CURSOR_GLIDE_MS = 160;
// Each move costs a layout and a frame, which is too much at every step for a pointer that nobody sees.
const UNSEEN_MOVE_MS = 500;

/**
 * @typedef {{host: HTMLElement, layer: HTMLElement, arrow: HTMLElement, ring: HTMLElement, outline: HTMLElement}} CursorParts
 */
/** @typedef {{x: number, y: number, box: DOMRect | undefined, pulse: boolean, onScreen: boolean}} CursorScene */

/** @type {CursorParts | undefined} */
let cursorParts;
/** @type {CursorScene | undefined} */
let cursorSceneToDraw;
let cursorDrawnAt = -Infinity;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let cursorTimer;

/**
 * Drawing happens in a later task, so the action does not wait for it.
 * @param {Element | null} element the target to outline
 * @param {{x: number, y: number}} point
 * @param {{pulse?: boolean}} [options]
 */
export function showCursor(element, { x, y }, { pulse = false } = {}) {
  if (!config.cursor) return hideCursor();
  // Chrome draws a background tab while it is in use, so there the pointer only takes its place, for a later look.
  const onScreen = Boolean(currentAction()?.onScreen);
  const wait = onScreen || config.filmed ? 0 : cursorDrawnAt + UNSEEN_MOVE_MS - performance.now();
  clearTimeout(cursorTimer);
  if (wait > 0) cursorTimer = setTimeout(drawCursor, wait);
  else nextTask().then(drawCursor);
  // The caller has just measured the target, so this finds the layout clean.
  cursorSceneToDraw = { x, y, pulse, onScreen, box: onScreen ? element?.getBoundingClientRect() : undefined };
}

onRelease(hideCursor);

export function hideCursor() {
  cursorSceneToDraw = undefined;
  cursorParts?.host.remove();
}

function drawCursor() {
  const scene = cursorSceneToDraw;
  cursorSceneToDraw = undefined;
  // An SVG or XML document has no place for it, and an editable one would save it.
  if (!scene || !(document.documentElement instanceof HTMLElement) || document.designMode === "on") return;
  cursorDrawnAt = performance.now();
  cursorParts ??= buildCursor();
  const { host, layer, arrow, ring, outline } = cursorParts;
  if (!host.isConnected) document.documentElement.append(host);
  // The top layer stacks in order of opening, so a dialog opened since the last action would cover the cursor.
  if (layer.matches(":popover-open") && document.querySelector(":modal, :popover-open")) layer.hidePopover();
  if (!layer.matches(":popover-open")) layer.showPopover();

  const still = !scene.onScreen || matchMedia("(prefers-reduced-motion: reduce)").matches;
  arrow.style.transition = still ? "none" : `translate ${CURSOR_GLIDE_MS}ms ease-out`;
  arrow.style.translate = ring.style.translate = `${scene.x}px ${scene.y}px`;
  if (scene.pulse && !still) {
    ring.animate({ opacity: [0.6, 0], scale: [0.3, 1.4] }, { duration: 300, delay: CURSOR_GLIDE_MS });
  }
  if (scene.box) {
    const { x, y, width, height } = scene.box;
    Object.assign(outline.style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
    // One step, not a fade: the page is repainted twice instead of sixty times a second.
    outline.animate({ opacity: [1, 0] }, { duration: 900, easing: "step-end" });
  }
}

/** @returns {CursorParts} */
function buildCursor() {
  /** @type {(css: string, ...children: HTMLElement[]) => HTMLElement} */
  const part = (css, ...children) => {
    const element = document.createElement("div");
    element.style.cssText = `position:absolute;left:0;top:0;pointer-events:none;${css}`;
    element.append(...children);
    return element;
  };
  const shape = "clip-path:polygon(0 0,100% 58%,54% 64%,30% 100%)";
  const arrow = part(
    "",
    part(`left:-1.5px;top:-2.5px;width:21px;height:27px;background:#fff;${shape}`),
    part(`width:16px;height:21px;background:${CURSOR_COLOUR};${shape}`),
  );
  const ring = part(
    `left:-16px;top:-16px;width:32px;height:32px;border-radius:50%;opacity:0;background:${CURSOR_COLOUR}`,
  );
  const outline = part(`outline:2px solid ${CURSOR_COLOUR};outline-offset:1px;border-radius:3px;opacity:0`);
  const layer = part(
    "position:fixed;width:0;height:0;margin:0;padding:0;border:0;overflow:visible;background:none;direction:ltr",
    outline,
    ring,
    arrow,
  );
  layer.popover = "manual";

  const host = document.createElement("browser-bridge-cursor");
  host.style.cssText = "all:initial!important;display:contents!important";
  host.setAttribute("aria-hidden", "true");
  host.attachShadow({ mode: "closed" }).append(layer);
  markOurs(host);
  return { host, layer, arrow, ring, outline };
}
