// What the walk knows inside one element: its line, and what its content inherits.

import { repeatsLink } from "../aria/decoration.js";
import { hasPointerAttribute, LONGEST_NAME } from "../aria/describe.js";
import { hiddenContentOf, isUnseenPart } from "../aria/hidden-content.js";
import { isInHidingBox } from "../aria/invisible-text.js";
import { NAMED_BY_CONTENT, nameOf } from "../aria/names.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { collapseSpace } from "../core/text.js";
import { isBehindPopup } from "../dom/behind-popup.js";
import { LINES_NOTE, lacksCodeLines } from "../dom/code-lines.js";
import { drawnInPlaceOf, editContextOf } from "../dom/editable.js";
import { controlOfLabel, LABELABLE_TAGS } from "../dom/labels.js";
import { hasPressListener } from "../dom/listeners.js";
import { isOurs } from "../dom/own-nodes.js";
import { CELLS_AND_HEADERS } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { fitsViewport, isFixed, isParkedOffScreen, isSeen, isUnfolding, isUnseenLiveRegion } from "../dom/seen.js";
import {
  clipsContent,
  isAriaHiddenOrInert,
  isCollapsed,
  isInParkedDialog,
  isStruck,
  UNRENDERED_TAGS,
} from "../dom/visibility.js";
import { hiddenControlLine, lineOf, repeatsParent, SnapshotLine } from "./lines.js";

/**
 * @typedef {object} WalkLevel
 * @property {Element | null} element
 * @property {CSSStyleDeclaration | null} style
 * @property {Node[]} nodes
 * @property {number} next
 * @property {SnapshotLine | null} line the line that this element made
 * @property {SnapshotLine | null} parent the line above what is inside it
 * @property {number} start how many lines there were before its content
 * @property {"block" | "spaced" | "inline"} flow
 * @property {string} after the text of its ::after
 * @property {boolean} shown
 * @property {boolean} textInName the text in here is already in a line's name, or is decoration
 * @property {boolean} ariaHidden
 * @property {boolean} pointer
 * @property {boolean} disabled
 * @property {boolean} struck
 * @property {boolean} fixed no scrolling moves what is in here
 */

/**
 * @typedef {object} WalkFindings
 * @property {boolean} behindPopup whether the page behind a popup is to be walked
 * @property {boolean} sawPageBehindPopup
 * @property {boolean} sawScrolled
 */

const NARROW_WRAPPER_PX = 4;
const FLAT_HEADER_PX = 2;

/** @type {WalkLevel} */
export const OUTERMOST_LEVEL = {
  element: null,
  style: null,
  nodes: [],
  next: 0,
  line: null,
  parent: null,
  start: 0,
  flow: "block",
  after: "",
  shown: true,
  textInName: false,
  ariaHidden: false,
  pointer: false,
  disabled: false,
  struck: false,
  fixed: false,
};

/** What an element that is `aria-hidden` or inert inherits in place of `outer`; null if it is left out.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {WalkLevel} outer
 * @param {WalkFindings} walk @returns {WalkLevel | null} */
function insideHidden(element, tag, style, outer, walk) {
  const content = hiddenContentOf(element, tag);
  if (content === "page") {
    walk.sawPageBehindPopup = true;
    return walk.behindPopup ? outer : null;
  }
  if (content === "none") return null;
  const isIcon = tag === "svg" && content === "decoration";
  if (
    isIcon &&
    (outer.pointer || style.cursor !== "pointer") &&
    !isDragHandle(element, style) &&
    !hasPointerAttribute(element) &&
    !hasPressListener(element)
  )
    return null;
  // A name leaves out what is `aria-hidden`, so the text in here is in none.
  return { ...outer, ariaHidden: true, textInName: content === "decoration" };
}

/** Whether a label's control has a line of its own. @param {Element} control */
function isControlShown(control) {
  if (getComputedStyle(control).visibility !== "visible" || !safeDom.rendered(control)) return false;
  const hider = safeDom.closest(control, '[aria-hidden="true"]');
  return !hider || isBehindPopup(hider) || isSeen(control);
}

/** @param {Element} label @param {Element} control */
function isInNameOf(label, control) {
  const text = safeDom.text(label);
  // In another cell than its control, it is that column's value too.
  const cell = safeDom.closest(label, CELLS_AND_HEADERS);
  const isColumn = cell && !cell.contains(control) && (cell.parentElement?.childElementCount ?? 0) > 2;
  if (text.length > LONGEST_NAME || isColumn) return false;
  return !control.matches("[aria-label], [aria-labelledby]") || nameOf(control).includes(collapseSpace(text));
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isDragHandle(element, style) {
  if (!/^(move|grab)$/.test(style.cursor) || safeDom.text(element).trim()) return false;
  // An icon in a card that is dragged as a whole only inherits its cursor.
  const isOwnCursor = element.parentElement && getComputedStyle(element.parentElement).cursor !== style.cursor;
  return safeDom.attribute(element, "title") !== null || Boolean(isOwnCursor && safeDom.matches(element, "svg, i"));
}

/** @param {Element} element */
function holdsEditorInput(element) {
  const input = element.childElementCount === 1 ? element.firstElementChild : null;
  if (editContextOf(element)) return true;
  return (
    input instanceof HTMLTextAreaElement && element.clientWidth <= NARROW_WRAPPER_PX && drawnInPlaceOf(input).length > 0
  );
}

/** Of an `aria-hidden` control. @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
function isOfNoUse(element, role, style) {
  if (!isSeen(element) || (role === "link" && repeatsLink(element))) return true;
  return style.color === "rgba(0, 0, 0, 0)" && safeDom.matches(element, "textarea[readonly]");
}

/** @param {string} tag @param {string} display @param {CSSStyleDeclaration} style @param {boolean} ariaHidden
 * @returns {WalkLevel["flow"]} */
function flowOf(tag, display, style, ariaHidden) {
  if (tag === "br" || tag === "text") return "block";
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) return "inline";
  // A terminal puts each character, or each run of one colour, in a box, and writes out its spaces.
  if (ariaHidden && display === "inline-block" && style.whiteSpace === "pre") return "inline";
  return display.startsWith("inline") || display === "math" ? "spaced" : "block";
}

/** @param {Element} element @param {string} tag @param {WalkLevel} around @param {WalkFindings} walk
 * @returns {WalkLevel | null} null if nothing in it is shown */
export function levelOf(element, tag, around, walk) {
  if (UNRENDERED_TAGS.has(tag)) return null;
  const style = getComputedStyle(element);
  // An image map's areas have no boxes of their own. A node that has left the page has no style at all.
  const display = tag === "area" ? "inline" : style.display;
  if (display === "none" || !display || isOurs(element)) return null;
  const authored = safeDom.hasAttributes(element);
  const outer = authored && isAriaHiddenOrInert(element) ? insideHidden(element, tag, style, around, walk) : around;
  if (!outer || (around.ariaHidden && isUnseenPart(element, style))) return null;
  const role = roleOf(element, tag);
  const isControl = CONTROL_ROLES.has(role);
  if (role.endsWith("dialog") && isInParkedDialog(element)) return null;
  if (authored && !isControl && isUnseenLiveRegion(element)) return null;
  // A table that scrolls under its header keeps a flat copy of that, for the widths of its columns.
  if (display === "table-header-group" && safeDom.rect(element).height <= FLAT_HEADER_PX) return null;
  const clips = !LABELABLE_TAGS.has(tag) && clipsContent(style, display);
  // An editor's input may have no area, as its text is drawn beside it.
  if (clips && isCollapsed(element, style) && !holdsEditorInput(element) && !isUnfolding(element)) return null;
  const fixed = (authored || outer.fixed) && isFixed(element, style, outer.fixed);
  if (fixed && isParkedOffScreen(element)) return null;
  if (clips && element.scrollTop > 0) walk.sawScrolled = true;
  const shown = style.visibility === "visible";
  // What is inside a control belongs to it, whichever cursor it has.
  const pointer =
    (isControl && NAMED_BY_CONTENT.has(role)) ||
    style.cursor === "pointer" ||
    (authored && isDragHandle(element, style));
  const disabled = outer.disabled || (authored && safeDom.attribute(element, "aria-disabled") === "true");
  const { ariaHidden } = outer;
  let { textInName } = outer;
  let line = null;
  const control = shown && tag === "label" && controlOfLabel(/** @type {HTMLLabelElement} */ (element));
  if (!control) {
    if (shown)
      line = lineOf(element, tag, style, outer.parent, { role, pointer: pointer && !outer.pointer, clips, disabled });
  } else if (isControlShown(control)) textInName ||= isInNameOf(element, control);
  else if (control.matches("[type=checkbox], [type=radio], [type=file]")) {
    line = hiddenControlLine(/** @type {HTMLLabelElement} */ (element), control, outer.parent);
  }
  if (shown && authored && lacksCodeLines(element, style)) {
    line ??= new SnapshotLine(element, "code", "", outer.parent);
    line.note = LINES_NOTE;
  }
  if (line?.hasRef && ariaHidden && isOfNoUse(element, role, style)) line = null;
  if (line?.role === "image" && !line.hasRef && isInHidingBox(element)) line = null;
  if (line && !line.hasRef && (textInName || repeatsParent(line))) line = null;
  const struck = outer.struck || isStruck(element, tag, style);
  if (struck && line?.nameCoversContent) line.states += " struck";
  if (line) textInName = line.nameCoversContent || (textInName && !line.takesText);
  const flow = line ? "block" : flowOf(tag, display, style, ariaHidden);
  return {
    element,
    style,
    nodes: OUTERMOST_LEVEL.nodes,
    next: 0,
    line,
    parent: line ?? outer.parent,
    start: 0,
    // The words between two of these went into a name, and are not there to part them.
    flow: flow === "inline" && around.textInName && !textInName ? "spaced" : flow,
    after: "",
    shown,
    textInName,
    ariaHidden,
    pointer: pointer || (outer.pointer && around.textInName),
    disabled,
    struck,
    fixed: fixed && !clips && fitsViewport(element),
  };
}
