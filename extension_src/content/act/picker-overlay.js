// What the person sees while picking: a hint, and an outline round an element. It covers the page and its frames, so
// that no press reaches them. It is styled through the CSSOM alone, which a Content Security Policy does not restrict.

import { markOurs } from "../dom/own-nodes.js";

const OVERLAY_COLOUR = "#1a73e8";

export class PickerOverlay {
  #host = document.createElement("browser-bridge-picker");
  #layer = overlayPart(
    "inset:0;width:100%;height:100%;margin:0;padding:0;border:0;overflow:visible;background:none;cursor:crosshair",
  );
  #outline = overlayPart(`outline:2px solid ${OVERLAY_COLOUR};background:${OVERLAY_COLOUR}26;border-radius:3px`);
  #hint = overlayPart(
    `left:50%;bottom:24px;translate:-50%;padding:8px 16px;border-radius:18px;background:${OVERLAY_COLOUR};` +
      "color:#fff;font:14px/20px system-ui,sans-serif;box-shadow:0 2px 8px #0005;direction:ltr",
  );

  /** @param {string} hint */
  constructor(hint) {
    this.say(hint);
    this.#hint.role = "status";
    this.#layer.popover = "manual";
    this.#layer.append(this.#outline, this.#hint);
    this.#host.style.cssText = "all:initial!important;display:contents!important";
    this.#host.attachShadow({ mode: "closed" }).append(this.#layer);
    markOurs(this.#host);
    this.takePointer(true);
    this.show();
  }

  /** Also after the page has removed it, or opened a modal dialog, outside which everything is inert. */
  show() {
    const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
    if (this.#host.parentNode === parent) return;
    parent.append(this.#host);
    this.#layer.showPopover();
  }

  /** @param {string} hint */
  say(hint) {
    this.#hint.textContent = hint;
  }

  /** @param {Element | null} element */
  outline(element) {
    const { x = 0, y = 0, width = 0, height = 0 } = element?.getBoundingClientRect() ?? {};
    Object.assign(this.#outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }

  /** @param {boolean} takes */
  takePointer(takes) {
    this.#layer.style.pointerEvents = takes ? "auto" : "none";
  }

  /** Runs a hit test that is to find the page. @template T @param {() => T} test */
  lookBeneath(test) {
    this.takePointer(false);
    try {
      return test();
    } finally {
      this.takePointer(true);
    }
  }

  remove() {
    this.#host.remove();
  }
}

/** @param {string} css */
function overlayPart(css) {
  const part = document.createElement("div");
  part.style.cssText = `position:fixed;pointer-events:none;${css}`;
  return part;
}
