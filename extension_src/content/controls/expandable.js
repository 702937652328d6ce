// Tree items and sections that open and close: which element has the state, and which parts of it can be pressed.

import { Failure } from "../../shared/failure.js";
import { waitForActionable } from "../act/actionability.js";
import { describe } from "../aria/describe.js";
import { roleOf } from "../aria/roles.js";
import { expandedState, wrapperOfTreeItem } from "../aria/states.js";
import { emit } from "../core/port.js";
import { withReadCache } from "../core/read-cache.js";
import { hasLetterOrDigit } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { flatClosest } from "../dom/flat-tree.js";
import { referencedBy } from "../dom/labels.js";
import { elementsUnder } from "../dom/query.js";
import { refOf } from "../dom/refs.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { childNodesOf, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isSeen } from "../dom/seen.js";
import { isVisible } from "../dom/visibility.js";
import { controlOf } from "../locator/retarget.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { AwaitExpandedArgs, Expandable, TargetArgs } from "../../shared/protocol.js" */

const EXPANDABLE = "[aria-expanded], summary";
const NOT_A_CARET = "a[href], input, label, [role=checkbox], [role=switch], [aria-checked], [aria-haspopup]";
const WIDEST_CARET = 40;

/** @type {{element: Element, text: string} | undefined} The text finds it again if the page replaces it. */
let expanding;

/** @param {Element} element */
function isExpanded(element) {
  const details = safeDom.tag(element) === "summary" ? safeDom.closest(element, "details") : null;
  return details instanceof HTMLDetailsElement ? details.open : expandedState(element) === "true";
}

/** What is in it, and not in an item nested in it. @param {Element} element */
function ownParts(element) {
  const isItem = (/** @type {Element} */ one) =>
    one === element || safeDom.matches(one, `${ROW_SELECTOR}, [role=group]`);
  return elementsUnder(element).filter((part) => flatClosest(part, isItem) === element && isVisible(part));
}

/** The first of its own text. @param {Element} element */
function labelOf(element) {
  const hasWords = (/** @type {Node} */ node) => isTextNode(node) && hasLetterOrDigit(node.data);
  return [element, ...ownParts(element)].flatMap(childNodesOf).find(hasWords);
}

/** A small part without words that comes before the label. @param {Element} element @param {Node | undefined} label */
function caretOf(element, label) {
  const candidates = ownParts(element).filter((part) => {
    const isBefore = !label || safeDom.position(part, label) & Node.DOCUMENT_POSITION_FOLLOWING;
    const { width, height } = safeDom.rect(part);
    const isSmall = width > 0 && height > 0 && width <= WIDEST_CARET;
    return (
      isBefore &&
      isSmall &&
      !hasLetterOrDigit(safeDom.text(part)) &&
      flatClosest(part, (one) => one === element || safeDom.matches(one, NOT_A_CARET)) === element
    );
  });
  // The empty boxes that indent a row draw nothing.
  const draws = (/** @type {Element} */ part) =>
    safeDom.matches(part, "button, img, svg, [role=button], [role=img]") ||
    safeDom.text(part).trim() !== "" ||
    getComputedStyle(part).backgroundImage !== "none" ||
    getComputedStyle(part, "::before").content !== "none";
  const [shown, empty] = [candidates.filter(draws), candidates.filter((part) => !draws(part))];
  return shown.find((part) => !safeDom.matches(part, ":empty:not(svg, img)")) ?? shown[0] ?? empty.at(-1);
}

/** The element with the state: the target, the one around its text, or its toggle. @param {Element} target */
function expandableFor(target) {
  const around = flatClosest(target, (one) => safeDom.matches(one, `${EXPANDABLE}, ${ROW_SELECTOR}`));
  if (around && safeDom.matches(around, EXPANDABLE)) return around;
  const isToggle = (/** @type {Element} */ part) => safeDom.matches(part, `:is(${EXPANDABLE}):not([aria-haspopup])`);
  const toggles = [target, around].map((scope) => (scope ? ownParts(scope).filter(isToggle) : []));
  return safeDom.tag(target) === "details" ? toggles[0][0] : toggles.find((found) => found.length === 1)?.[0];
}

/** @param {TargetArgs} args @param {PageCall} call @returns {Promise<Expandable>} */
export async function findExpandable({ target }, call) {
  const { element: aimed } = await waitForActionable(target, {}, call);
  return withReadCache(() => {
    const element = expandableFor(controlOf(aimed));
    if (!element) {
      const remedy = "Pick another target, or `click` it.";
      throw new Failure("unsupported", `${describe(aimed)} cannot be expanded or collapsed. ${remedy}`);
    }
    // It may be right all the same, as of a sidebar that is collapsed to its icons.
    if (
      !isExpanded(element) &&
      referencedBy(element, "aria-controls").some((panel) => isVisible(panel) && isSeen(panel))
    )
      emit("note", { code: "collapsedButShown" });
    const isItem = ["treeitem", "row"].includes(roleOf(element));
    const label = labelOf(element);
    const caret = isItem ? caretOf(wrapperOfTreeItem(element) ?? element, label) : undefined;
    expanding = { element, text: label?.nodeValue ?? "" };
    return {
      ref: refOf(element),
      line: describe(element),
      expanded: isExpanded(element),
      label: refOf((isItem && label?.parentElement) || element),
      caret: caret && refOf(caret),
      takesArrows: isItem && safeDom.attribute(element, "tabindex") !== null,
    };
  });
}

/** @param {AwaitExpandedArgs} args @returns {Promise<boolean>} */
export function awaitExpanded({ expanded, ms }) {
  const { element, text } = /** @type {NonNullable<typeof expanding>} */ (expanding);
  const successors = () =>
    [...document.querySelectorAll(EXPANDABLE)].filter(
      (one) => safeDom.text(one).includes(text) && (labelOf(one)?.nodeValue ?? "") === text,
    );
  const isThere = (/** @type {Element} */ one) => isExpanded(one) === expanded;
  return becomesTrue(() => (element.isConnected ? [element] : withReadCache(successors)).some(isThere), ms);
}
