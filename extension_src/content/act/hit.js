// Where on a target the pointer can land, and what is in the way when it cannot.

const SPOT_FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96];
const SCROLL_ALIGNMENTS = /** @type {const} */ (["center", "end", "start"]);
const CONTROLS =
  "a[href], button, input, select, textarea, summary, label, iframe, [role=button], [role=link], [role=checkbox], [role=menuitem], [onclick]";

/** The nearest control at or around `element`, stopping short of `limit`. @param {Node | null} element @param {Node} [limit] */
function controlAround(element, limit) {
  for (let node = element; node && node !== limit; node = flatParent(node)) {
    if (node instanceof Element && Element.prototype.matches.call(node, CONTROLS)) return node;
  }
  return undefined;
}

/**
 * What a press at this point would be to `element`: "direct", "nested" (on another control inside it) or "miss".
 * @param {Element} element @param {Point} point
 */
function judgeSpot(element, { x, y }) {
  const hit = deepElementFromPoint(x, y);
  if (!hit) return "miss";
  if (flatContains(element, hit)) return controlAround(hit, element) ? "nested" : "direct";
  const control = controlAround(hit);
  if (control instanceof HTMLLabelElement && control.control === element) return "direct";
  if (element instanceof HTMLLabelElement && element.control === hit) return "direct";
  // An icon or text that lets the pointer through to its own button.
  const own = control && control === controlAround(flatParent(element)) && flatContains(hit, element);
  return own && getComputedStyle(element).pointerEvents === "none" ? "direct" : "miss";
}

/** The boxes of a surface that are in the viewport: a wrapped link has several. @param {Element} surface */
function boxesInView(surface) {
  let rects = [...Element.prototype.getClientRects.call(surface)].filter((rect) => rect.width && rect.height);
  if (rects.length === 0) {
    // It has no box of its own, as with display: contents or floated children.
    const range = document.createRange();
    range.selectNodeContents(surface);
    rects = [...range.getClientRects()];
  }
  return rects
    .slice(0, 6)
    .map((rect) => {
      const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
      return {
        left,
        top,
        width: Math.min(rect.right, innerWidth) - left,
        height: Math.min(rect.bottom, innerHeight) - top,
      };
    })
    .filter((box) => box.width >= 1 && box.height >= 1);
}

/** @param {Element} element @param {Element[]} surfaces @returns {Point | undefined} */
function findSpot(element, surfaces) {
  let nested;
  for (const box of surfaces.flatMap(boxesInView)) {
    for (const down of SPOT_FRACTIONS.slice(0, 3)) {
      for (const across of SPOT_FRACTIONS) {
        const point = { x: Math.floor(box.left + box.width * across), y: Math.floor(box.top + box.height * down) };
        const verdict = judgeSpot(element, point);
        if (verdict === "direct") return point;
        if (verdict === "nested") nested ??= point;
        // A wrapper around one control means that control; a card with a button in its middle does not.
        if (nested === point && wrapsOneControl(element, point)) return point;
      }
    }
  }
  return nested;
}

/** @param {Element} element @param {Point} point */
function wrapsOneControl(element, { x, y }) {
  const control = controlAround(deepElementFromPoint(x, y), element);
  return (
    !Element.prototype.matches.call(element, CONTROLS) && control?.textContent?.trim() === element.textContent?.trim()
  );
}

/** @param {Element} element @param {Element[]} surfaces @param {number} attempt @returns {Point} */
function pointerSpot(element, surfaces, attempt) {
  const shown = surfaces.findLast((surface) => safeDom.rect(surface).width > 1) ?? surfaces[0] ?? element;
  let spot = findSpot(element, surfaces);
  // Each alignment gets it out from under another kind of sticky bar. While it waits, the page is not shaken.
  for (const alignment of attempt % 10 === 0 ? [...SCROLL_ALIGNMENTS, "center"] : ["center"]) {
    if (spot) return spot;
    scrollToElement(shown, /** @type {ScrollLogicalPosition} */ (alignment));
    spot = findSpot(element, surfaces);
  }
  if (spot) return spot;
  const [box] = boxesInView(shown);
  throw obstruction(element, box && { x: box.left + box.width / 2, y: box.top + box.height / 2 });
}

/** @param {Element} element @param {Point | undefined} point */
function obstruction(element, point) {
  const cover = point && deepElementFromPoint(point.x, point.y);
  if (!cover) {
    return new Failure("not_visible", `${describe(element)} cannot be scrolled into view. Reveal it first.`);
  }
  const modal = document.querySelector("dialog:modal");
  const blocker = modal && !flatContains(modal, element) ? modal : (controlAround(cover) ?? cover);
  if (flatContains(blocker, element)) {
    const cause = `the pointer passes through ${describe(element)} to ${describe(blocker)}`;
    return new Failure("covered", `${cause}: it is clipped, inert or takes no pointer events. Pick another target.`);
  }
  return new Failure(
    "covered",
    `${describe(element)} is covered by ${describe(blocker)}. Dismiss or act on that first.`,
  );
}

/** @param {Element} frame @param {Point} inner @param {boolean} pointer @param {number} attempt @returns {Point} */
function spotInFrame(frame, inner, pointer, attempt) {
  const place = () => {
    const box = frameContentBox(frame);
    return { x: box.x + inner.x * box.scale, y: box.y + inner.y * box.scale };
  };
  const isHit = (/** @type {Point} */ { x, y }) => deepElementFromPoint(x, y) === frame;
  if (!isHit(place()) && attempt % 10 === 0) {
    scrollToElement(frame, "center");
    // A frame taller than the view has to be scrolled by the point, in every scroller around it.
    for (let node = flatParent(frame); node && !isHit(place()); node = flatParent(node)) {
      if (!(node instanceof Element)) continue;
      const view = node === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : safeDom.rect(node);
      const { x, y } = place();
      node.scrollBy({ left: x - view.left - view.width / 2, top: y - view.top - view.height / 2, behavior: "instant" });
    }
  }
  if (pointer && !isHit(place())) throw obstruction(frame, place());
  return place();
}
