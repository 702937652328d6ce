// From a target to one element of this frame. background/targets.js is the other half.

const LISTED_MATCHES = 10;

/**
 * @typedef {{ref?: number, selector?: string, name?: string, role?: string, locator?: any[], x?: number, y?: number,
 *   focused?: boolean, frameId?: number}} Target Without `frameId`, the right frame has not been looked for yet.
 */

/** @param {Target} target @returns {Element} */
function targetElement(target) {
  const unplaced = target.frameId === undefined;
  const elsewhere = () => new Failure("elsewhere", "");
  if (target.ref !== undefined) {
    if (unplaced && !hasRef(target.ref)) throw elsewhere();
    return elementOf(target.ref);
  }
  if (target.x !== undefined && target.y !== undefined) return elementAt(target.x, target.y);
  if (target.focused) return elementWithFocus();
  const matches = target.locator ? findByLocator(target.locator) : findAll(target);
  const byName = !target.locator && target.selector === undefined;
  if (byName && unplaced && (window.length > 0 || matches.length === 0)) throw elsewhere();
  if (matches.length === 1) return matches[0];
  const wanted = target.locator ? "the locator" : quote(target.selector ?? target.name ?? target.role);
  if (matches.length === 0) {
    const frames = target.selector && window.length ? " For an element in a frame, pass `frameId` or its ref." : "";
    throw new Failure("not_found", `nothing matches ${wanted}. Take a snapshot to see what is there.${frames}`);
  }
  const lines = matches.slice(0, LISTED_MATCHES).map((match) => describe(match));
  throw new Failure(
    "ambiguous_target",
    `${matches.length} elements match ${wanted}. Pass one's ref:\n${lines.join("\n")}`,
  );
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  const element = deepElementFromPoint(x, y);
  if (!element) {
    const viewport = `${innerWidth} x ${innerHeight}`;
    throw new Failure("invalid_argument", `${x},${y} is outside the viewport of ${viewport}. Scroll, or pass a ref.`);
  }
  if (!isFrameElement(element)) return element;
  const box = frameContentBox(element);
  throw new Descend(element, { x: (x - box.x) / box.scale, y: (y - box.y) / box.scale });
}

function elementWithFocus() {
  const element = focusedElement();
  if (isFrameElement(element)) throw new Descend(element, { focused: true });
  return element;
}

/** What the pointer would hit, inside shadow roots too. @param {number} x @param {number} y @returns {Element | null} */
function deepElementFromPoint(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = shadowRootOf(element);
    if (!root) break;
    let inner = root.elementFromPoint(x, y);
    // Slotted text is hit as its host, though events pass through whatever holds the slot.
    if (inner === element) inner = root.elementsFromPoint(x, y).find((one) => one.getRootNode() === root) ?? null;
    if (inner?.getRootNode() !== root) break;
    element = inner;
  }
  return element;
}

/** How well this frame matches, lower being better; null for not at all. */
operations.rankTarget = ({ target }) => {
  if (target.ref !== undefined) return hasRef(target.ref) ? 0 : null;
  // In a background tab of Firefox, a new frame has no size until something makes its parent lay it out.
  document.documentElement?.getBoundingClientRect();
  const matches = innerWidth > 0 ? findAll(target) : undefined;
  return matches?.length ? (matches.rank ?? 0) : null;
};

operations.describeMatches = ({ target }) =>
  findAll(target)
    .slice(0, LISTED_MATCHES)
    .map((match) => describe(match));

/** @type {{handle: string, node: Node} | undefined} The one node on its way to code outside this script. */
let held;

/** @param {Node} node */
function holdNode(node) {
  held = { handle: `browser-bridge-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`, node };
  return held.handle;
}

/** @param {string} handle */
function heldNode(handle) {
  return held && held.handle === handle ? held.node : undefined;
}

operations.holdDocument = () => holdNode(document);
operations.holdTarget = async ({ target }, call) => ({
  handle: holdNode(await retrying(call, () => targetElement(target))),
});
