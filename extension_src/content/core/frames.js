// Which iframe element is which frame. Chrome has no call for that, so each child posts a nonce to this window.

const PAIRING_TAG = "browser-bridge-frame";
const PAIRING_MESSAGE_MS = 750;

/** @type {Map<number, MessageEventSource | null>} */
const frameWindows = new Map();
/** @type {Promise<void> | undefined} */
let pairingUnderWay;

/** @param {Element} frame @returns {number | undefined} */
function frameIdOf(frame) {
  const { contentWindow } = /** @type {HTMLIFrameElement} */ (frame);
  for (const [frameId, source] of frameWindows) if (contentWindow && source === contentWindow) return frameId;
  return undefined;
}

/** @param {Element} element */
function isFrameElement(element) {
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;
}

/** @param {number} frameId @param {ParentNode} [root] @returns {Element | undefined} */
function frameElementOf(frameId, root = document) {
  const direct = [...root.querySelectorAll("iframe, frame")].find((frame) => frameIdOf(frame) === frameId);
  if (direct) return direct;
  for (const element of root.querySelectorAll("*")) {
    const shadow = shadowRootOf(element);
    const found = shadow && frameElementOf(frameId, shadow);
    if (found) return found;
  }
  return undefined;
}

/** Afterwards `frameIdOf` knows every child frame that answers. */
function pairFrames() {
  pairingUnderWay ??= collectFrames().finally(() => {
    pairingUnderWay = undefined;
  });
  return pairingUnderWay;
}

async function collectFrames() {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const prefix = `${PAIRING_TAG} ${nonce} `;
  const heard = new Set();
  let onHeard = () => {};
  /** @param {MessageEvent} event */
  const listen = (event) => {
    if (typeof event.data !== "string" || !event.data.startsWith(prefix)) return;
    event.stopImmediatePropagation();
    const frameId = Number(event.data.slice(prefix.length));
    if (heard.has(frameId)) return;
    frameWindows.set(frameId, event.source);
    heard.add(frameId);
    onHeard();
  };
  addEventListener("message", listen, true);
  /** @type {number[]} */
  const announced = (await askBackground("pairFrames", nonce)) ?? [];
  if (announced.some((frameId) => !heard.has(frameId))) {
    await new Promise((resolve) => {
      onHeard = () => announced.every((frameId) => heard.has(frameId)) && resolve(undefined);
      sleep(PAIRING_MESSAGE_MS).then(resolve);
    });
  }
  removeEventListener("message", listen, true);
}

operations.announceFrame = ({ nonce, frameId }) => window.parent.postMessage(`${PAIRING_TAG} ${nonce} ${frameId}`, "*");

/** Where a frame's content starts in this viewport, and by how much it is scaled. @param {Element} frame */
function frameContentBox(frame) {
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
