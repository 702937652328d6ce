// What one element contributes to a snapshot.

import { quote } from "../../shared/failure.js";
import { hasPointerAttribute, LONGEST_NAME } from "../aria/describe.js";
import { holdsInvisibleText } from "../aria/invisible-text.js";
import { computeName, NAMED_BY_CONTENT, nameOf, titleOfSymbol } from "../aria/names.js";
import { CONTROL_ROLES, isEditingHost, roleOf } from "../aria/roles.js";
import { statesOf } from "../aria/states.js";
import { showsTick } from "../aria/tick.js";
import { clipText } from "../core/text.js";
import { holdsControls } from "../dom/behind-popup.js";
import { LABELABLE_TAGS, labelsOf } from "../dom/labels.js";
import { hasPressListener } from "../dom/listeners.js";
import { findPopupEntries, isPopupEntry } from "../dom/popup-entries.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { pushedColumn } from "../dom/table-spans.js";
import { virtualListNote } from "../dom/virtual-list.js";
import { isDisabled, isScrollable } from "../dom/visibility.js";

// Shown even when there is nothing inside them.
const CONTENT_ROLES = new Set("heading image graphics-symbol meter progressbar row".split(" "));
// Shown only above something inside them.
const GROUP_ROLES = new Set(
  `alert alertdialog application article banner blockquote complementary contentinfo dialog feed figure form grid log
   main menu menubar navigation radiogroup region search status table tablist tabpanel timer toolbar tooltip tree
   treegrid`.split(/\s+/),
);
export const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
// Without a name, shown only above two or more lines.
const FOLDED_ROLES = new Set([...CELL_ROLES, "list", "listitem", "group"]);
const TEXT_TAKING_ROLES = new Set(["alert", "heading", "status", "timer", "tooltip"]);
const TICKED_ROLES = new Set(["button", "clickable", "link", "listitem", "menuitem", "option"]);
const CLASSED_ROLES = new Set(["button", "cell", "clickable", "link", "listitem", "row", "tab"]);
// Not those that deny the state, nor those of a transition.
const STATE_CLASS =
  /(?:^|\s)(?:[\w-]*[-_])?(?<!(?:not?|non|un|in|enter|leave|appear|exit)[-_])(active|selected|checked|disabled)(?!\S)/;
const ERROR_CLASS = /(?:^|\s)(?:has-|is-|[\w-]+--)?error(?!\S)/;
const MEDIA_TAGS = new Set(["audio", "canvas", "embed", "object", "video"]);

/** One line of a snapshot: an element, or a run of text (role ""). */
export class SnapshotLine {
  /** @param {Node} node @param {string} role @param {string} name @param {SnapshotLine | null} parent */
  constructor(node, role, name, parent) {
    this.node = node;
    /** Where a run of text ends. */
    this.lastNode = node;
    this.role = role;
    this.name = name;
    this.parent = parent;
    this.states = "";
    /** What is said of a virtual list. */
    this.note = "";
    this.hasRef = false;
    /** Whether it is a line in its own right, not only a heading for the lines inside it. */
    this.standsAlone = true;
    this.foldable = false;
    /** Whether the first text inside it becomes its name. */
    this.takesText = false;
    /** Whether its name already says all the text inside it. */
    this.nameCoversContent = false;
    this.children = 0;
    /** Plain table cells that share the line. @type {string[] | null} */
    this.cells = null;
  }

  /** The line without its ref. */
  label() {
    const words = this.cells ? this.cells.map((cell) => quote(cell)).join(" | ") : this.name && quote(this.name);
    return `${this.role}${this.role && words ? " " : ""}${words}${this.states}${this.note && ` ${this.note}`}`;
  }

  /** The whole line. This gives the element a ref if it has none yet. */
  text() {
    return this.hasRef ? `[${refOf(/** @type {Element} */ (this.node))}] ${this.label()}` : this.label();
  }
}

/** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {string} tag
 * @param {SnapshotLine | null} parent @param {boolean} disabled */
function namedLine(element, role, style, tag, parent, disabled) {
  const line = new SnapshotLine(element, role, "", parent);
  // The text of a row, a cell or a tooltip that serves as a menu is shown by what is in it.
  const holdsText = role === "row" || CELL_ROLES.has(role) || (role === "tooltip" && holdsControls(element));
  const hidesPart = !holdsText && !CONTROL_ROLES.has(role) && NAMED_BY_CONTENT.has(role) && holdsInvisibleText(element);
  const authored = safeDom.hasAttributes(element);
  const name = holdsText || hidesPart ? "" : computeName(element, role, false, style, tag);
  // A control that is labelled by itself and by its group has the same words twice.
  const isLabelledBy = authored && name !== "" && safeDom.attribute(element, "aria-labelledby") !== null;
  line.name = clipText(isLabelledBy ? name.replace(/^(.+) \1$/, "$1") : name, LONGEST_NAME);
  line.nameCoversContent =
    NAMED_BY_CONTENT.has(role) &&
    name !== "" &&
    name === line.name &&
    !(authored && safeDom.matches(element, "[aria-label], [aria-labelledby]")) &&
    !(authored && tag === "button" && labelsOf(element).length > 0);
  if (authored || !holdsText) line.states = statesOf(element, tag, role, name, disabled);
  const title = authored && titleOfSymbol(element, name);
  if (title) line.states += ` hint=${quote(clipText(title, LONGEST_NAME))}`;
  return line;
}

/**
 * The line of a shown element, or null for a wrapper.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {SnapshotLine | null} parent
 * @param {{role: string, pointer: boolean, clips: boolean, disabled: boolean}} traits `pointer`: the pointer cursor
 *   starts at this element
 * @returns {SnapshotLine | null}
 */
export function lineOf(element, tag, style, parent, { role: ariaRole, pointer, clips, disabled }) {
  const role = ariaRole === "generic" && MEDIA_TAGS.has(tag) ? tag : ariaRole;
  const authored = safeDom.hasAttributes(element);
  if (CONTROL_ROLES.has(role) || MEDIA_TAGS.has(role) || (authored && isEditingHost(element))) {
    const off = disabled || (LABELABLE_TAGS.has(tag) && safeDom.matches(element, ":disabled"));
    const line = namedLine(element, role, style, tag, parent, off);
    line.hasRef = true;
    // An icon button's only text may be `aria-hidden`.
    line.takesText = !line.name && NAMED_BY_CONTENT.has(role);
    if (role === "listbox") line.note = virtualListNote(element, role, clips && isScrollable(element, style));
    if (LABELABLE_TAGS.has(tag) && tag !== "button" && !line.states.includes(" invalid") && hasErrorClass(element))
      line.states += " class=error";
    return withTick(line, element);
  }
  const page = tag === "body" || tag === "html";
  // A listener inside a control is part of its workings, but a tree item's is often the only way to open it.
  const listens =
    (hasPressListener(element) || isPopupEntry(element)) &&
    (parent?.role === "treeitem" || !CONTROL_ROLES.has(parent?.role ?? ""));
  const clickable = !page && (pointer || listens || role === "gridcell" || (authored && hasPointerAttribute(element)));
  const scrollable = clips && isScrollable(element, style);
  const known = CONTENT_ROLES.has(role) || GROUP_ROLES.has(role) || FOLDED_ROLES.has(role);
  if (!known && !clickable && !scrollable) return null;
  const line = namedLine(element, role, style, tag, parent, disabled && clickable);
  if (!known) line.role = clickable ? "clickable" : "scrollable";
  else if (scrollable) line.states += " scrollable";
  line.hasRef = clickable || scrollable;
  const pushed = CELL_ROLES.has(role) && pushedColumn(element);
  // A plain cell shares its row's line, where empty ones keep it in its column.
  if (pushed && (line.hasRef || holdsControls(element))) line.states += ` column=${pushed.column}`;
  line.note = virtualListNote(element, role, scrollable);
  if (clickable) withTick(line, element);
  else if (authored && role === "row") withStateClass(line, element);
  const isText = role === "heading" || role === "tooltip";
  line.standsAlone = line.hasRef || (isText ? line.name !== "" : CONTENT_ROLES.has(role));
  line.foldable = !line.hasRef && !line.name && !line.states && !line.note && FOLDED_ROLES.has(role);
  // Named after its first entry, a list would pass for that entry.
  const isList =
    (!known && hasPressListener(element) && findPopupEntries(element, style)) ||
    (line.role === "scrollable" && element.childElementCount > 2);
  line.takesText = !line.name && role !== "row" && !isList && (line.hasRef || TEXT_TAKING_ROLES.has(role));
  // An unnamed picture is worth a line only if it can be clicked.
  return role === "image" && !line.name && !line.hasRef ? null : line;
}

/** @param {SnapshotLine} line @param {Element} element */
function withTick(line, element) {
  if (TICKED_ROLES.has(line.role) && showsTick(element) && !/ (checked|selected|pressed)/.test(line.states))
    line.states += " checked";
  return withStateClass(line, element);
}

/** On the field, or on a wrapper that holds no other. @param {Element} field */
function hasErrorClass(field) {
  const marked = safeDom.closest(field, "[class*=error]");
  if (!marked || !ERROR_CLASS.test(safeDom.attribute(marked, "class") ?? "")) return false;
  return !safeDom.matches(marked, "body, form") && safeDom.all(marked, "input, select, textarea").length <= 1;
}

/** Many pages mark a state only with a class, which is given as such. @param {SnapshotLine} line @param {Element} element */
function withStateClass(line, element) {
  if (!CLASSED_ROLES.has(line.role) || / (checked|selected|pressed|current|disabled|expanded)/.test(line.states))
    return line;
  // Menus, tabs and pagers put it on the list item around the link.
  const item =
    line.role === "link" && safeDom.matches(element, "li[class] > :only-child") ? element.parentElement : null;
  const classes = `${safeDom.attribute(element, "class") ?? ""} ${(item && safeDom.attribute(item, "class")) ?? ""}`;
  const [, state] = STATE_CLASS.exec(classes) ?? [];
  if (state) line.states += ` class=${state}`;
  return line;
}

/** Whether a text or a picture says only what the line above it does. @param {SnapshotLine} line */
export function repeatsParent({ name, role, parent }) {
  if (!parent || !name || (role !== "" && role !== "image")) return false;
  if (parent.hasRef && parent.states.includes(` value=${quote(name)}`)) return true;
  return parent.hasRef && NAMED_BY_CONTENT.has(parent.role) ? parent.name.includes(name) : parent.name === name;
}

/** Styled checkboxes and file buttons hide the control and show its label, which then gets the control's line.
 * @param {HTMLLabelElement} label @param {Element} control @param {SnapshotLine | null} parent */
export function hiddenControlLine(label, control, parent) {
  const line = new SnapshotLine(label, roleOf(control), clipText(nameOf(control), LONGEST_NAME), parent);
  line.states = statesOf(control, safeDom.tag(control), line.role, line.name, isDisabled(control));
  line.hasRef = line.nameCoversContent = true;
  return line;
}
