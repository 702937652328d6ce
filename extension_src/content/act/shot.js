// What a screenshot needs to know from the page. Marks are drawn on the image, never in the page.

/** @param {Element} element */
function plainBox(element) {
  const { x, y, width, height } = safeDom.rect(element);
  return { x, y, width, height };
}

operations.measurePage = () => {
  const root = document.scrollingElement ?? document.documentElement;
  return {
    ratio: devicePixelRatio,
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    width: Math.max(root.scrollWidth, 1),
    height: Math.max(root.scrollHeight, innerHeight),
  };
};

operations.hideCursor = () => hideCursor();

operations.frameElementForShot = async ({ target }, call) => {
  const { element } = await actionable(target, { enabled: false }, call);
  // Being within the viewport is not enough inside a scroller.
  scrollToElement(element, "nearest");
  return plainBox(element);
};

/** Where a child frame's content lies in this viewport. */
operations.placeFrame = async ({ frameId }, call) => {
  await untilCaretScrolled(call.limit(CARET_SCROLL_MS));
  if (!frameElementOf(frameId)) await pairFrames();
  const frame = frameElementOf(frameId);
  if (!frame) throw new Failure("stale_ref", "the target's frame is gone. Take a new snapshot.");
  scrollToElement(frame, "nearest");
  return frameContentBox(frame);
};

operations.controlBoxes = async ({ wholePage }) => {
  const controls = visibleControls({ wholePage });
  if (controls.some((control) => isFrameElement(control) && frameIdOf(control) === undefined)) await pairFrames();
  return controls.map((control) => ({
    ref: refOf(control),
    line: describe(control),
    box: plainBox(control),
    frame: isFrameElement(control) ? { frameId: frameIdOf(control), ...frameContentBox(control) } : undefined,
  }));
};
