// What one element contributes to a snapshot.

const CONTROL_ROLES = new Set(
  `button checkbox combobox iframe link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
   spinbutton switch tab textbox treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);
// Shown even when there is nothing inside them.
const CONTENT_ROLES = new Set("heading image graphics-symbol meter progressbar row".split(" "));
// Shown only above something inside them.
const GROUP_ROLES = new Set(
  `alert alertdialog application article banner blockquote complementary contentinfo dialog feed figure form grid log
   main menu menubar navigation radiogroup region search status table tablist tabpanel timer toolbar tooltip tree
   treegrid`.split(/\s+/),
);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
// Without a name, shown only above two or more lines.
const FOLDED_ROLES = new Set([...CELL_ROLES, "list", "listitem", "group"]);
const TEXT_TAKING_ROLES = new Set(["alert", "status", "timer", "tooltip"]);
const MEDIA_TAGS = new Set(["audio", "canvas", "embed", "object", "video"]);
const POINTER_HANDLER = /^on(click|dblclick|contextmenu|(mouse|pointer)(down|up)|touchstart|drop)$/;
const LONGEST_NAME = 200;

/** One line of a snapshot: an element, or a run of text (role ""). */
class SnapshotLine {
  /** @param {Node} node @param {string} role @param {string} name @param {SnapshotLine | null} parent */
  constructor(node, role, name, parent) {
    this.node = node;
    /** Where a run of text ends. */
    this.lastNode = node;
    this.role = role;
    this.name = name;
    this.parent = parent;
    this.states = "";
    this.hasRef = false;
    /** Whether it is a line in its own right, not only a heading for the lines inside it. */
    this.standsAlone = true;
    this.foldable = false;
    /** Whether the first text inside it becomes its name. */
    this.takesText = false;
    /** Whether its name already says all the text inside it. */
    this.saysAll = false;
    this.children = 0;
    /** Plain table cells that share the line. @type {string[] | null} */
    this.cells = null;
  }

  /** The line without its ref. */
  label() {
    const words = this.cells ? this.cells.map((cell) => quote(cell)).join(" | ") : this.name && quote(this.name);
    return `${this.role}${this.role && words ? " " : ""}${words}${this.states}`;
  }

  /** The whole line. This gives the element a ref if it has none yet. */
  text() {
    return this.hasRef ? `[${refOf(/** @type {Element} */ (this.node))}] ${this.label()}` : this.label();
  }
}

/** Whether attributes alone make it something to click or drag. @param {Element} element */
function invitesPointer(element) {
  return safeDom.attributeNames(element).some((name) => {
    if (name === "tabindex") return Number.parseInt(safeDom.attribute(element, name) ?? "", 10) >= 0;
    return name === "draggable" ? safeDom.attribute(element, name) === "true" : POINTER_HANDLER.test(name);
  });
}

/** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {string} tag
 * @param {SnapshotLine | null} parent @param {boolean} disabled */
function namedLine(element, role, style, tag, parent, disabled) {
  const line = new SnapshotLine(element, role, "", parent);
  // A row's or a cell's text is shown by what is in it.
  const holdsText = role === "row" || CELL_ROLES.has(role);
  const authored = safeDom.hasAttributes(element);
  const name = holdsText ? "" : computeName(element, role, false, style, tag);
  line.name = clipText(name, LONGEST_NAME);
  line.saysAll =
    NAMED_BY_CONTENT.has(role) &&
    name !== "" &&
    name === line.name &&
    !(authored && safeDom.matches(element, "[aria-label], [aria-labelledby]")) &&
    !(authored && tag === "button" && labelsOf(element).length > 0);
  if (authored || !holdsText) line.states = statesOf(element, tag, role, name, disabled);
  return line;
}

/**
 * The line of a shown element, or null for a wrapper.
 * @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {SnapshotLine | null} parent
 * @param {{role: string, pointer: boolean, clips: boolean, disabled: boolean}} traits `pointer`: the pointer cursor
 *   starts at this element
 * @returns {SnapshotLine | null}
 */
function lineOf(element, tag, style, parent, { role: ariaRole, pointer, clips, disabled }) {
  const role = ariaRole === "generic" && MEDIA_TAGS.has(tag) ? tag : ariaRole;
  const authored = safeDom.hasAttributes(element);
  if (CONTROL_ROLES.has(role) || MEDIA_TAGS.has(role) || (authored && isEditingHost(element))) {
    const off = disabled || (LABELABLE_TAGS.has(tag) && safeDom.matches(element, ":disabled"));
    const line = namedLine(element, role, style, tag, parent, off);
    line.hasRef = true;
    return line;
  }
  const page = tag === "body" || tag === "html";
  const clickable = !page && (pointer || role === "gridcell" || (authored && invitesPointer(element)));
  const scrollable = clips && isScrollable(element, style);
  const known = CONTENT_ROLES.has(role) || GROUP_ROLES.has(role) || FOLDED_ROLES.has(role);
  if (!known && !clickable && !scrollable) return null;
  const line = namedLine(element, role, style, tag, parent, disabled && clickable);
  if (!known) line.role = clickable ? "clickable" : "scrollable";
  else if (scrollable) line.states += " scrollable";
  line.hasRef = clickable || scrollable;
  line.standsAlone = line.hasRef || (CONTENT_ROLES.has(role) && (role !== "heading" || line.name !== ""));
  line.foldable = !line.hasRef && !line.name && !line.states && FOLDED_ROLES.has(role);
  line.takesText = !line.name && role !== "row" && (line.hasRef || TEXT_TAKING_ROLES.has(role));
  // An unnamed picture is worth a line only if it can be clicked.
  return role === "image" && !line.name && !line.hasRef ? null : line;
}

/** A label stands in for a control that is not rendered, as styled checkboxes and file buttons are made.
 * @param {HTMLLabelElement} label @param {Element} control @param {SnapshotLine | null} parent */
function standInLine(label, control, parent) {
  const line = new SnapshotLine(label, roleOf(control), clipText(nameOf(control), LONGEST_NAME), parent);
  line.states = statesOf(control, safeDom.tag(control), line.role, line.name, isDisabled(control));
  line.hasRef = line.saysAll = true;
  return line;
}

/** The element's snapshot line, always with a ref, whether or not a snapshot would show it. @param {Element} element */
function describe(element) {
  return whileReading(() => {
    const tag = safeDom.tag(element);
    const role = roleOf(element);
    const naming = { visited: new Set([element]), referenced: false, withHidden: isHiddenFromNames(element), depth: 0 };
    const editor = isEditingHost(element);
    const name = nameOf(element) || (editor ? "" : clipText(collapseSpace(contentText(element, naming)), 80));
    const clickable = invitesPointer(element) || getComputedStyle(element).cursor === "pointer";
    const word = role !== "none" && role !== "generic" ? role : clickable ? "clickable" : "generic";
    const line = new SnapshotLine(element, word, clipText(name, LONGEST_NAME), null);
    line.states = (editor ? editorValue(element) : "") + statesOf(element, tag, role, name, isDisabled(element));
    line.hasRef = true;
    return line.text();
  });
}

/** @param {Element} editor */
function editorValue(editor) {
  return ["", ...valueState(laidOutText(editor).trim())].join(" ");
}
