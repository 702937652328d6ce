// Which iframe element is which frame. Firefox has a call for that. In Chrome each child reports its own index in
// `parent.frames`, through the background. A frame in a shadow root has no index, and sends a signal instead.

import { platform } from "../../platform/content.js";
import { askBackground } from "../core/port.js";
import { sleep } from "../core/waiting.js";

/** @import { AnnounceFrameArgs, FramePosition } from "../../shared/protocol.js" */

const SIGNAL_MS = 750;
const PAIRING_ATTEMPTS = 3;
const EMPTY_WASM_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/**
 * @type {Map<number, Window | undefined>} The children that have answered, with their windows where those are needed.
 */
const frameWindows = new Map();
/** @type {Promise<void> | undefined} */
let pairingUnderWay;

/** @param {Element} frame @returns {number | undefined} */
export function frameIdOf(frame) {
  const { contentWindow } = /** @type {HTMLIFrameElement} */ (frame);
  if (!contentWindow) return undefined;
  const known = platform.frameIdOf?.(frame);
  for (const [frameId, source] of frameWindows) if (frameId === known || source === contentWindow) return frameId;
  return undefined;
}

/** @param {Element} element */
export function isFrameElement(element) {
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;
}

/** @param {number} frameId @param {ParentNode} [root] @returns {Element | undefined} */
export function frameElementOf(frameId, root = document) {
  const direct = [...root.querySelectorAll("iframe, frame")].find((frame) => frameIdOf(frame) === frameId);
  if (direct) return direct;
  for (const element of root.querySelectorAll("*")) {
    const shadow = platform.shadowRootOf(element);
    const found = shadow && frameElementOf(frameId, shadow);
    if (found) return found;
  }
  return undefined;
}

/** Afterwards `frameIdOf` knows every child frame that answers. */
export function pairFrames() {
  pairingUnderWay ??= pairChildren().finally(() => {
    pairingUnderWay = undefined;
  });
  return pairingUnderWay;
}

/** `frameElementOf`, which first pairs the frames if it must. @param {number} frameId */
export async function findFrameElement(frameId) {
  if (!frameElementOf(frameId)) await pairFrames();
  return frameElementOf(frameId);
}

/** @param {Window} parent */
function indexedFrames(parent) {
  return Array.from({ length: parent.length }, (_, index) => parent[index]);
}

/** @returns {Promise<void>} */
async function pairChildren(attempt = 1) {
  for (const [frameId, source] of frameWindows) if (source?.closed) frameWindows.delete(frameId);
  const before = indexedFrames(window);
  const children = (await askBackground("pairFrames", {})) ?? [];
  if (platform.frameIdOf) {
    for (const { frameId } of children) frameWindows.set(frameId, undefined);
    return;
  }
  const after = indexedFrames(window);
  // An index means nothing if frames came or went while it was on its way.
  const unchanged = before.length === after.length && before.every((source, index) => source === after[index]);
  if (!unchanged && attempt < PAIRING_ATTEMPTS) return pairChildren(attempt + 1);
  for (const { frameId, index, siblings, origin } of children) {
    if (frameWindows.has(frameId)) continue;
    const isIndexSure =
      unchanged && siblings === after.length && children.filter((c) => c.index === index).length === 1;
    const source = (isIndexSure && after[index]) || (await signallingWindow(frameId, origin));
    if (source) frameWindows.set(frameId, source);
  }
}

/**
 * Has one child send a signal, and returns the window that it came from.
 * @param {number} frameId @param {string} origin The child's.
 * @returns {Promise<Window | undefined>}
 */
async function signallingWindow(frameId, origin) {
  const signal = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @type {PromiseWithResolvers<Window>} */
  const { promise: heard, resolve } = Promise.withResolvers();
  /** @param {Event} event */
  const listen = (event) => {
    const { source, origin: sender } = /** @type {MessageEvent} */ (event);
    const isPaired = [...frameWindows.values()].some((known) => known === source);
    if (isPaired || (event.type !== signal && !(event.isTrusted && sender === origin))) return;
    event.stopImmediatePropagation();
    resolve(/** @type {Window} */ (source));
  };
  const listening = new AbortController();
  for (const type of [signal, "messageerror"])
    addEventListener(type, listen, { capture: true, signal: listening.signal });
  const answered = await askBackground("pairFrames", { only: frameId, signal });
  const source = answered?.length ? await Promise.race([heard, sleep(SIGNAL_MS)]) : undefined;
  listening.abort();
  return source ?? undefined;
}

/**
 * Shows the parent which window this is, by an event that no `message` listener gets. Within one origin it has a name
 * that the page cannot know. Across origins it is a `messageerror`, which is what a WebAssembly module arrives as.
 * @param {string} signal
 */
function signalParent(signal) {
  if (window.frameElement) window.parent.dispatchEvent(new MessageEvent(signal, { source: window }));
  else window.parent.postMessage(new WebAssembly.Module(new Uint8Array(EMPTY_WASM_MODULE)), "*");
}

/** @param {AnnounceFrameArgs} args @returns {FramePosition} */
export function framePosition({ signal }) {
  if (signal) signalParent(signal);
  const siblings = indexedFrames(window.parent);
  return { index: siblings.indexOf(window), siblings: siblings.length, origin };
}

/** Where a frame's content starts in this viewport, and by how much it is scaled. @param {Element} frame */
export function frameContentBox(frame) {
  const { offsetWidth, clientLeft, clientTop } = /** @type {HTMLElement} */ (frame);
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = offsetWidth && Math.abs(box.width - offsetWidth) > 1 ? box.width / offsetWidth : 1;
  return {
    x: box.left + (clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.top + (clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** @param {Element[]} frames @returns {Promise<(number | null)[]>} */
export async function frameIdsOf(frames) {
  if (frames.some((frame) => frameIdOf(frame) === undefined)) await pairFrames();
  return frames.map((frame) => frameIdOf(frame) ?? null);
}

/** Whether keys without a target come to this frame, as far as the frames of its origin can tell. */
export function isActiveFrame() {
  let view = /** @type {Window} */ (window);
  for (; view.frameElement; view = view.parent) {
    if (/** @type {Document} */ (view.frameElement.getRootNode()).activeElement !== view.frameElement) return false;
  }
  // A body is active also where nothing has the focus.
  return view === window.top || view.document.hasFocus() || view.document.activeElement !== view.document.body;
}
