// The browser knows nothing of a synthetic pointer: it refuses or ignores a capture, which sliders and drag handles ask
// for.

import { on } from "../channel.js";
import { replace } from "../patching.js";

/** @type {{pointerId: number, capturing?: Element} | undefined} */
let syntheticPress;

/** @param {"gotpointercapture" | "lostpointercapture"} type */
function announceCapture(type) {
  const init = {
    pointerId: syntheticPress?.pointerId,
    pointerType: "mouse",
    isPrimary: true,
    bubbles: true,
    composed: true,
  };
  syntheticPress?.capturing?.dispatchEvent(new PointerEvent(type, init));
}

on("pointerDown", (pointerId) => {
  syntheticPress = { pointerId };
});

on("pointerUp", () => {
  announceCapture("lostpointercapture");
  syntheticPress = undefined;
});

/** @type {Record<string, (press: {capturing?: Element}, element: Element) => unknown>} */
const captureMethods = {
  hasPointerCapture: (press, element) => press.capturing === element,
  setPointerCapture(press, element) {
    press.capturing = element;
    announceCapture("gotpointercapture");
  },
  releasePointerCapture(press, element) {
    if (press.capturing !== element) return;
    announceCapture("lostpointercapture");
    press.capturing = undefined;
  },
};

for (const [name, method] of Object.entries(captureMethods)) {
  /** @type {ProxyHandler<any>["apply"]} */
  const apply = (native, element, args) =>
    syntheticPress && syntheticPress.pointerId === args[0]
      ? method(syntheticPress, element)
      : native.apply(element, args);
  replace(Element.prototype, name, (native) => new Proxy(native, { apply }));
}
