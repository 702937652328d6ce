// The resumable walk that turns the flat tree into lines, folding wrappers and repeated text on the way.

const LONGEST_TEXT_LINE = 1500;
const SEPARATORS_ONLY = /^[\s|·•»›,.;:()[\]\u200b]*$/;

/** @typedef {{parent: Element | null, nodes: Node[]}} Stretch consecutive children of one element */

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
 * @property {boolean} shown
 * @property {boolean} muted a line already says the text in here
 * @property {boolean} pointer
 * @property {boolean} disabled
 */

/** @type {WalkLevel} */
const OUTERMOST_LEVEL = {
  element: null,
  style: null,
  nodes: [],
  next: 0,
  line: null,
  parent: null,
  start: 0,
  flow: "block",
  shown: true,
  muted: false,
  pointer: false,
  disabled: false,
};

class SnapshotWalker {
  /** @type {SnapshotLine[]} */
  lines = [];
  /** Indexes in `lines` at which a stretch with a note begins. @type {Map<number, string>} */
  notes = new Map();
  /** The stretches as far as the walk has entered them. @type {Stretch[]} */
  entered = [];
  done = false;
  steps = 0;
  sawScrolled = false;
  /** @type {WalkLevel[]} */
  #stack = [];
  /** @type {Map<Element, WalkLevel | null>} */
  #contexts = new Map();
  #run = "";
  #preformatted = false;
  /** @type {Node[]} */
  #runEnds = [];

  /** @param {(Stretch & {note?: string})[]} stretches
   * @param {{hoisted?: Element, bare?: boolean}} options `hoisted` is walked only as a stretch of its own; `bare`
   *   leaves out the lines of the stretches' ancestors */
  constructor(stretches, { hoisted, bare = false } = {}) {
    this.stretches = stretches.map((stretch) => ({ ...stretch }));
    this.hoisted = hoisted;
    this.bare = bare;
  }

  /** Walks on until there are that many lines, or that many steps were taken in all.
   * @param {number} lineCount */
  advance(lineCount, stepCount = Number.POSITIVE_INFINITY) {
    const stack = this.#stack;
    while (!this.done && this.lines.length < lineCount && this.steps++ < stepCount) {
      const level = stack[stack.length - 1];
      if (!level) this.#nextStretch();
      else if (level.next >= level.nodes.length) this.#leave(level);
      else {
        const node = /** @type {Node} */ (level.nodes[level.next++]);
        if (stack.length === 1) this.entered.at(-1)?.nodes.push(node);
        if (isElementNode(node)) this.#enter(node, level);
        else if (level.shown && !level.muted && isTextNode(node)) this.#addText(node, level);
      }
    }
    return this;
  }

  #nextStretch() {
    const stretch = this.stretches[this.entered.length];
    this.done = !stretch;
    if (!stretch) return;
    this.entered.push({ parent: stretch.parent, nodes: [] });
    if (stretch.note) this.notes.set(this.lines.length, stretch.note);
    const context = this.#contextOf(stretch.parent);
    // A modal is shown even inside what the page has made inert.
    const isModal = this.hoisted !== undefined && this.entered.length === 1 && safeDom.rendered(this.hoisted);
    const alone = this.bare || isModal;
    if (!context && !isModal) return;
    const level = alone ? { ...(context ?? OUTERMOST_LEVEL), parent: null, muted: false, pointer: false } : context;
    this.#stack.push({ .../** @type {WalkLevel} */ (level), nodes: stretch.nodes, next: 0, line: null, flow: "block" });
  }

  /** The level inside an element that the walk did not come through; null if it is hidden.
   * @param {Element | null} element */
  #contextOf(element) {
    const path = [];
    let above = element;
    for (; above && !this.#contexts.has(above); above = flatParent(above)) path.push(above);
    let level = above ? (this.#contexts.get(above) ?? null) : OUTERMOST_LEVEL;
    for (const ancestor of path.reverse()) {
      level &&= this.#levelOf(ancestor, safeDom.tag(ancestor), level);
      if (level?.line) level.line.takesText = level.line.foldable = false;
      this.#contexts.set(ancestor, level);
    }
    return level;
  }

  /** @param {Element} element @param {string} tag @param {WalkLevel} outer @returns {WalkLevel | null} */
  #levelOf(element, tag, outer) {
    if (UNRENDERED_TAGS.has(tag)) return null;
    const style = getComputedStyle(element);
    // An image map's areas have no boxes of their own. A node that has left the page has no style at all.
    const display = tag === "area" ? "inline" : style.display;
    const authored = safeDom.hasAttributes(element);
    if (display === "none" || !display || (authored && isWithdrawn(element)) || isOurs(element)) return null;
    const role = roleOf(element, tag);
    const isControl = CONTROL_ROLES.has(role);
    const clips = !LABELABLE_TAGS.has(tag) && clipsContent(style, display);
    if (clips && isShut(element, style)) return null;
    if (clips && element.scrollTop > 0) this.sawScrolled = true;
    const shown = style.visibility === "visible";
    // What is inside a control belongs to it, whichever cursor it has.
    const pointer = (isControl && NAMED_BY_CONTENT.has(role)) || style.cursor === "pointer";
    const disabled = outer.disabled || (authored && safeDom.attribute(element, "aria-disabled") === "true");
    let { muted } = outer;
    let line = null;
    const control = shown && tag === "label" && /** @type {HTMLLabelElement} */ (element).control;
    if (!control) {
      if (shown)
        line = lineOf(element, tag, style, outer.parent, { role, pointer: pointer && !outer.pointer, clips, disabled });
    } else if (!isHiddenFromNames(control)) {
      muted ||= !control.matches("[aria-label], [aria-labelledby]") && safeDom.text(element).length <= LONGEST_NAME;
    } else if (control.matches("[type=checkbox], [type=radio], [type=file]")) {
      line = standInLine(/** @type {HTMLLabelElement} */ (element), control, outer.parent);
    }
    if (line && !line.hasRef && (muted || this.#repeatsParent(line))) line = null;
    if (line) muted = line.saysAll || (muted && !line.takesText);
    // A struck price must not run into the new one.
    const inline =
      (display === "inline" && tag !== "del" && tag !== "s") || display === "contents" || display.startsWith("ruby");
    return {
      element,
      style,
      nodes: OUTERMOST_LEVEL.nodes,
      next: 0,
      line,
      parent: line ?? outer.parent,
      start: 0,
      flow: line || tag === "br" || tag === "text" ? "block" : inline ? "inline" : flowOfBox(display),
      shown,
      muted,
      pointer: pointer || (outer.pointer && outer.muted),
      disabled,
    };
  }

  /** @param {SnapshotLine} line */
  #repeatsParent({ name, role, parent }) {
    if (!parent?.name || !name || (role !== "" && role !== "image")) return false;
    return parent.hasRef && NAMED_BY_CONTENT.has(parent.role) ? parent.name.includes(name) : parent.name === name;
  }

  /** @param {Element} element @param {WalkLevel} outer */
  #enter(element, outer) {
    if (element === this.hoisted && this.entered.length > 1) return;
    const tag = safeDom.tag(element);
    const level = this.#levelOf(element, tag, outer);
    if (!level) return;
    this.#breakText(level.flow, outer);
    if (tag === "sup" && /\d$/.test(this.#run) && /^[-−]?\d/.test(safeDom.text(element))) this.#run += "^";
    const { line } = level;
    // A control with only text in it has said it all.
    if (!line?.saysAll || element.firstElementChild || hostedRoot(element, tag))
      level.nodes = renderedChildren(element, tag, /** @type {CSSStyleDeclaration} */ (level.style));
    if (line?.role === "textbox" && level.nodes.length && isShortEditor(element)) {
      line.states = editorValue(element) + line.states;
      level.nodes = [];
    }
    if (line?.standsAlone) this.#add(line);
    level.start = this.lines.length;
    this.#stack.push(level);
  }

  /** @param {WalkLevel} level */
  #leave(level) {
    this.#breakText(level.flow, level);
    this.#stack.pop();
    const { line } = level;
    if (!line) return;
    if (CELL_ROLES.has(line.role) && line.foldable) this.#joinPlainCell(line, level.start);
    else if (line.role === "row") this.#dropEmptyCells(line);
    else if (line.takesText && line.hasRef) this.#nameTextless(line, level.start);
  }

  /** @param {SnapshotLine} line */
  #add(line) {
    const previous = this.lines[this.lines.length - 1];
    const isLabel = previous?.role === "" && !previous.cells && previous.name === line.name;
    if (line.hasRef && isLabel && previous.parent === line.parent) this.#removeLast();
    this.lines.push(line);
    // A group that has just got its first line is itself a new line in the group above.
    for (let group = line.parent; group && ++group.children === 1 && !group.standsAlone; ) group = group.parent;
  }

  #removeLast() {
    const line = this.lines.pop();
    for (let group = line?.parent; group && --group.children === 0 && !group.standsAlone; ) group = group.parent;
  }

  /** @param {Text} node @param {WalkLevel} level */
  #addText(node, level) {
    const text = shownText(node);
    const blank = !text.trim();
    if (blank && !this.#run) return;
    if (!this.#run) {
      this.#runEnds[0] = node;
      this.#preformatted = false;
    }
    if (!blank) this.#runEnds[1] = node;
    const keepsBreaks = text.includes("\n") && /^(pre|break)/.test(level.style?.whiteSpace ?? "");
    this.#preformatted ||= keepsBreaks;
    this.#run += text;
  }

  /** @param {WalkLevel["flow"]} flow @param {WalkLevel} level where the text so far belongs */
  #breakText(flow, { parent }) {
    if (!this.#run || flow === "inline") return;
    if (flow === "spaced") {
      this.#run += " ";
      return;
    }
    const text = (this.#preformatted ? this.#run : collapseSpace(this.#run)).trim();
    this.#run = "";
    if (SEPARATORS_ONLY.test(text) && !parent?.takesText && !CELL_ROLES.has(parent?.role ?? "")) return;
    const [first, last] = /** @type {[Node, Node]} */ (this.#runEnds);
    for (const piece of textPieces(text)) {
      const line = new SnapshotLine(first, "", piece, parent);
      line.lastNode = last;
      if (parent?.takesText && !parent.children && piece.length <= LONGEST_NAME) {
        parent.name = piece;
        parent.takesText = false;
        if (!parent.standsAlone) this.#add(parent);
        parent.standsAlone = true;
      } else if (!this.#repeatsParent(line)) this.#add(line);
    }
  }

  /** Puts a cell that holds only a short text on the line of its row, or of the plain cells before it.
   * @param {SnapshotLine} cell @param {number} start */
  #joinPlainCell(cell, start) {
    const row = cell.parent;
    const only = this.lines[start];
    if (row?.role !== "row" || this.lines.length > start + 1) return;
    if (only && (only.role !== "" || only.name.length > LONGEST_NAME)) return;
    if (only) this.#removeLast();
    let shared = this.lines[this.lines.length - 1];
    if (!shared || (shared !== row && !(shared.cells && shared.role === "" && shared.parent === row))) {
      shared = new SnapshotLine(cell.node, "", "", row);
      this.#add(shared);
    }
    if (shared !== row) shared.lastNode = cell.node;
    shared.cells ??= [];
    shared.cells.push(only?.name ?? "");
  }

  /** @param {SnapshotLine} row */
  #dropEmptyCells(row) {
    const isEmpty = (/** @type {SnapshotLine} */ line) => !line.hasRef && !line.cells?.some(Boolean);
    const last = this.lines[this.lines.length - 1];
    if (last?.cells && (last === row || last.parent === row) && isEmpty(last)) this.#removeLast();
    else if (last === row && isEmpty(row)) this.#removeLast();
  }

  /** Names something clickable that began with no text by its first picture or heading, or by what CSS draws in it.
   * @param {SnapshotLine} line @param {number} start */
  #nameTextless(line, start) {
    const first = this.lines[start];
    const element = /** @type {Element} */ (line.node);
    if (!first) line.name = collapseSpace(withGeneratedText(element, ""));
    else if (line.role === "clickable" && !first.hasRef) line.name = clipText(first.name, 80);
    if (first?.role === "image" && first === this.lines.at(-1) && first.name === line.name) this.#removeLast();
    const hint = !first && !line.name && (safeDom.attribute(element, "id") || safeDom.attribute(element, "class"));
    if (hint && line.role === "clickable") line.states += ` hint=${quote(clipText(collapseSpace(hint), 40))}`;
  }
}

/** @param {string} display @returns {"spaced" | "block"} */
function flowOfBox(display) {
  return display.startsWith("inline") || display === "math" ? "spaced" : "block";
}

/** Whether an editor's content fits on its line as a value. @param {Element} element */
function isShortEditor(element) {
  return (
    safeDom.text(element).length <= LONGEST_VALUE && !safeDom.all(element, "a[href], button, input, img[alt]").length
  );
}

/** Splits a long text after a line break or a space. @param {string} text */
function textPieces(text) {
  const pieces = [];
  let start = 0;
  while (text.length - start > LONGEST_TEXT_LINE) {
    const head = text.slice(start, start + LONGEST_TEXT_LINE).replace(/[\ud800-\udbff]$/, "");
    const gap = [head.lastIndexOf("\n"), head.lastIndexOf(" ")].find((index) => index > LONGEST_TEXT_LINE / 2);
    pieces.push(head.slice(0, gap));
    start += gap === undefined ? head.length : gap + 1;
  }
  pieces.push(text.slice(start));
  return pieces;
}

/** @param {Element} element @returns {Stretch} */
function stretchOf(element) {
  return { parent: flatParent(element), nodes: [element] };
}

/** @returns {Stretch[]} */
function wholeDocument() {
  return document.documentElement ? [stretchOf(document.documentElement)] : [];
}
