// The browser knows nothing of a synthetic pointer: it refuses or ignores a capture, which sliders and drag handles ask for.

/** @type {{pointerId: number, captor?: Element} | undefined} */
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
  syntheticPress?.captor?.dispatchEvent(new PointerEvent(type, init));
}

on("pointerDown", (pointerId) => {
  syntheticPress = { pointerId };
});

on("pointerUp", () => {
  announceCapture("lostpointercapture");
  syntheticPress = undefined;
});

/** @type {Record<string, (press: {captor?: Element}, element: Element) => unknown>} */
const captureMethods = {
  hasPointerCapture: (press, element) => press.captor === element,
  setPointerCapture(press, element) {
    press.captor = element;
    announceCapture("gotpointercapture");
  },
  releasePointerCapture(press, element) {
    if (press.captor !== element) return;
    announceCapture("lostpointercapture");
    press.captor = undefined;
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
