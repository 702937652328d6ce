// The resumable walk that turns the flat tree into lines, folding wrappers and repeated text on the way.

import { quote } from "../../shared/failure.js";
import { pictureIn } from "../aria/cell-picture.js";
import { lettersOf } from "../aria/decoration.js";
import { editorValue, LONGEST_NAME } from "../aria/describe.js";
import { drawnText, withGeneratedText } from "../aria/generated.js";
import { hidesItsText, isYetToFadeIn } from "../aria/invisible-text.js";
import { LONGEST_VALUE } from "../aria/states.js";
import { clipText, collapseSpace } from "../core/text.js";
import { flatParent, hostedRoot } from "../dom/flat-tree.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { shownText } from "../dom/secrets.js";
import { pushedColumn } from "../dom/table-spans.js";
import { CHILDLESS_TAGS, renderedChildren } from "../dom/visibility.js";
import { levelOf, OUTERMOST_LEVEL } from "./level.js";
import { CELL_ROLES, repeatsParent, SnapshotLine } from "./lines.js";
import { textPieces } from "./long-text.js";
import { LOOKAHEAD_LINES } from "./printer.js";
import { doublesControl } from "./wrappers.js";

/** @import { WalkLevel } from "./level.js" */

export const BEHIND_POPUP_NOTE = "(the rest of the page is behind a popup, and out of reach until that is closed)";
const ICONS = "i[class], svg[class], span[class]:only-child:empty";
const SHORTEST_ITEM_PX = 12;
const SEPARATORS_ONLY = /^[\s|·•»›,.;:()[\]\u200b]*$/;

/** @typedef {{parent: Element | null, nodes: Node[], note?: string}} SiblingRange consecutive children of one element, and a line before them */

export class SnapshotWalker {
  /** @type {SnapshotLine[]} */
  lines = [];
  /** Indexes in `lines` at which a range with a note begins. @type {Map<number, string>} */
  notes = new Map();
  /** The ranges as far as the walk has entered them. @type {SiblingRange[]} */
  entered = [];
  /** @type {SnapshotLine[]} */
  virtualLists = [];
  done = false;
  steps = 0;
  sawScrolled = false;
  sawPageBehindPopup = false;
  /** How many texts were left out because nobody can see them. */
  invisibleTexts = 0;
  /** @type {WalkLevel[]} */
  #stack = [];
  /** @type {Map<Element, WalkLevel | null>} */
  #contexts = new Map();
  #run = "";
  #preformatted = false;
  /** Whether all of the run is `aria-hidden`. */
  #runIsHidden = false;
  #runIsTransparent = false;
  /** @type {Node[]} */
  #runEnds = [];

  /** @param {SiblingRange[]} ranges
   * @param {{hoisted?: Element, bare?: boolean, behindPopup?: boolean}} options `hoisted` is walked only as a range
   *   of its own; `bare` leaves out the lines of the ranges' ancestors; `behindPopup` walks what a popup has put out
   *   of reach as if it had not */
  constructor(ranges, { hoisted, bare = false, behindPopup = bare } = {}) {
    this.ranges = ranges.map((range) => ({ ...range }));
    this.hoisted = hoisted;
    this.bare = bare;
    this.behindPopup = behindPopup;
  }

  /** Walks on until there are that many lines, or that many steps were taken in all.
   * @param {number} lineCount */
  advance(lineCount, stepCount = Number.POSITIVE_INFINITY) {
    const stack = this.#stack;
    while (!this.done && this.lines.length < lineCount && this.steps++ < stepCount) {
      const level = stack[stack.length - 1];
      if (!level) this.#nextRange();
      else if (level.next >= level.nodes.length) this.#leave(level);
      else {
        const node = /** @type {Node} */ (level.nodes[level.next++]);
        if (stack.length === 1) this.entered.at(-1)?.nodes.push(node);
        if (isElementNode(node)) this.#enter(node, level);
        else if (level.shown && !level.textInName && isTextNode(node)) this.#addText(shownText(node), node, level);
      }
    }
    return this;
  }

  /** Whether text in the element would have a line. @param {Element} element */
  showsTextIn(element) {
    const level = this.#contextOf(element);
    return Boolean(level?.shown && (level.style?.display === "contents" || safeDom.rendered(element)));
  }

  #nextRange() {
    const range = this.ranges[this.entered.length];
    this.done = !range;
    if (!range) return;
    this.entered.push({ parent: range.parent, nodes: [] });
    if (range.note) this.notes.set(this.lines.length, range.note);
    const context = this.#contextOf(range.parent);
    // A modal is shown even inside what the page has made inert.
    const isModal = this.hoisted !== undefined && this.entered.length === 1 && safeDom.rendered(this.hoisted);
    const alone = this.bare || isModal;
    if (!context && !isModal) return;
    const level = alone
      ? { ...(context ?? OUTERMOST_LEVEL), parent: null, textInName: false, pointer: false }
      : context;
    this.#stack.push({ .../** @type {WalkLevel} */ (level), nodes: range.nodes, next: 0, line: null, flow: "block" });
  }

  /** The level inside an element that the walk did not come through; null if it is hidden.
   * @param {Element | null} element */
  #contextOf(element) {
    const path = [];
    let above = element;
    for (; above && !this.#contexts.has(above); above = flatParent(above)) path.push(above);
    let level = above ? (this.#contexts.get(above) ?? null) : OUTERMOST_LEVEL;
    for (const ancestor of path.reverse()) {
      level &&= levelOf(ancestor, safeDom.tag(ancestor), level, this);
      if (level?.line) level.line.takesText = level.line.foldable = false;
      this.#contexts.set(ancestor, level);
    }
    return level;
  }

  /** @param {Element} element @param {WalkLevel} outer */
  #enter(element, outer) {
    if (element === this.hoisted && this.entered.length > 1) return;
    const tag = safeDom.tag(element);
    const level = levelOf(element, tag, outer, this);
    if (!level) return;
    this.#breakText(level.flow, outer);
    if (tag === "sup" && /\d$/.test(this.#run) && /^[-−]?\d/.test(safeDom.text(element))) this.#run += "^";
    const { line } = level;
    // A control with only text in it has all of that in its name.
    if (!line?.nameCoversContent || element.firstElementChild || hostedRoot(element, tag))
      level.nodes = renderedChildren(element, tag, /** @type {CSSStyleDeclaration} */ (level.style));
    if (line?.role === "textbox" && level.nodes.length && isShortEditor(element)) {
      line.states = editorValue(element) + line.states;
      level.nodes = [];
    }
    if (line?.standsAlone) this.#add(line);
    if (line?.note) this.virtualLists.push(line);
    level.start = this.lines.length;
    this.#stack.push(level);
    if (!level.shown || level.textInName || CHILDLESS_TAGS.has(tag)) return;
    const [before, after = ""] = drawnText(element, tag);
    if (before) this.#addText(before, element, level);
    level.after = after;
  }

  /** @param {WalkLevel} level */
  #leave(level) {
    if (level.after) this.#addText(level.after, /** @type {Element} */ (level.element), level);
    this.#breakText(level.flow, level);
    this.#stack.pop();
    const { line } = level;
    if (!line) return;
    if (CELL_ROLES.has(line.role) && line.foldable) this.#joinPlainCell(line, level.start);
    else if (line.role === "row") this.#dropEmptyCells(line);
    else if (line.role === "clickable" && this.#foldWrapper(line, level.start)) return;
    else if (line.takesText && line.hasRef) this.#nameTextless(line, level.start);
  }

  /** Takes out the line of a clickable that doubles a control. @param {SnapshotLine} line @param {number} start */
  #foldWrapper(line, start) {
    // With more lines than this after it, it may have been printed.
    if (this.lines.length - start >= LOOKAHEAD_LINES - 1 || this.lines[start - 1] !== line) return false;
    if (!doublesControl(line, this.lines.slice(start))) return false;
    const inside = this.lines.splice(start);
    this.#removeLast();
    for (const inner of inside) {
      if (inner.parent !== line) this.lines.push(inner);
      else this.#add(Object.assign(inner, { parent: line.parent }));
    }
    return true;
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

  /** @param {string} written @param {Node} node a text, or the element that generates it @param {WalkLevel} level */
  #addText(written, node, level) {
    const { ariaHidden, style, parent } = level;
    if (ariaHidden && style?.color === "rgba(0, 0, 0, 0)") return;
    // Terminals and code editors draw each line by itself, and indent it with spaces that do not collapse.
    const text = ariaHidden ? written.replace(/\p{Co}/gu, "").replaceAll("\u00a0", " ") : written;
    const mayKeepSpace = ariaHidden || text.includes("\n") || text.includes("  ");
    const keepsSpace =
      (mayKeepSpace && /^(pre|break)/.test(style?.whiteSpace ?? "")) || (ariaHidden && written.startsWith("\u00a0"));
    const blank = !text.trim();
    if (blank && !this.#run && !(ariaHidden && keepsSpace)) return;
    if (!blank && isInvisible(text, node, level)) {
      this.invisibleTexts++;
      return;
    }
    if (!this.#run) {
      this.#runEnds = [node, node];
      this.#preformatted = false;
      this.#runIsHidden = true;
      this.#runIsTransparent = true;
    }
    if (!blank) this.#runEnds[1] = node;
    this.#preformatted ||= keepsSpace;
    this.#runIsHidden &&= ariaHidden || blank;
    this.#runIsTransparent &&= blank || (level.element !== null && isYetToFadeIn(level.element));
    // A text that becomes a name has to stay one that the element can be found by.
    const isName =
      parent?.hasRef && parent.takesText && level.struck && safeDom.text(parent.node).trim() === text.trim();
    if (isName && !blank) parent.states += " struck";
    this.#run += level.struck && !isName ? text.replace(/\S(.*\S)?/s, "~~$&~~") : text;
  }

  /** @param {WalkLevel["flow"]} flow @param {WalkLevel} level where the text so far belongs */
  #breakText(flow, { parent }) {
    if (!this.#run || flow === "inline") return;
    if (flow === "spaced") {
      this.#run += " ";
      return;
    }
    const spaced = this.#preformatted ? this.#run : collapseSpace(this.#run);
    const text = this.#runIsHidden && this.#preformatted ? spaced.replace(/^\s*\n/, "").trimEnd() : spaced.trim();
    this.#run = "";
    if (!text || (this.#runIsHidden && this.#isSaidAlready(text, parent))) return;
    const keepsSeparators = this.#runIsHidden || parent?.takesText || CELL_ROLES.has(parent?.role ?? "");
    if (!keepsSeparators && SEPARATORS_ONLY.test(text) && !this.#runEnds[0].parentElement?.closest("pre")) return;
    const [first, last] = /** @type {[Node, Node]} */ (this.#runEnds);
    for (const piece of textPieces(text)) {
      const line = new SnapshotLine(first, "", piece, parent);
      line.lastNode = last;
      if (this.#runIsTransparent) line.states = " transparent";
      if (parent?.takesText && !parent.children && piece.length <= LONGEST_NAME) {
        parent.name = piece;
        parent.takesText = false;
        if (!parent.standsAlone) this.#add(parent);
        parent.standsAlone = true;
      } else if (!repeatsParent(line)) this.#add(line);
    }
  }

  /** Whether an `aria-hidden` text is in the name or value of the line above it, or of the control before it.
   * @param {string} text @param {SnapshotLine | null} parent */
  #isSaidAlready(text, parent) {
    const letters = text.length <= LONGEST_VALUE && lettersOf(text);
    if (!letters) return false;
    const previous = this.lines.at(-1);
    const isSibling = previous?.hasRef && previous.parent === parent;
    if (isSibling && (lettersOf(previous.name) === letters || previous.states.includes(`value=${quote(text)}`)))
      return true;
    return Boolean(
      parent?.standsAlone &&
        parent.role !== "scrollable" &&
        parent.role !== "clickable" &&
        lettersOf(parent.name).includes(letters),
    );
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
    const element = /** @type {Element} */ (cell.node);
    shared.cells.push(...(pushedColumn(element)?.skipped ?? []), only?.name ?? pictureIn(element));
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
    const hint = !first && !line.name && hintOf(element, line.role);
    // A menu's separator takes the pointer like its items.
    if (!first && !line.name && line.role === "listitem" && safeDom.rect(element).height < SHORTEST_ITEM_PX)
      this.#removeLast();
    else if (hint) line.states += ` hint=${quote(clipText(collapseSpace(hint), 40))}`;
  }
}

/** What the page's code calls something that has no name. @param {Element} element @param {string} role */
function hintOf(element, role) {
  if (role === "clickable") return safeDom.attribute(element, "id") || safeDom.attribute(element, "class");
  if (role !== "button" && role !== "link") return undefined;
  const [icon] = safeDom.all(element, ICONS);
  if (icon) return safeDom.attribute(icon, "data-testid") || safeDom.attribute(icon, "class");
  const picture = safeDom.all(element, "img[src]:not([src^='data:'])")[0];
  const file = picture && safeDom.attribute(picture, "src")?.split(/[?#]/)[0].split("/").at(-1);
  return file || safeDom.attribute(element, "name") || safeDom.attribute(element, "class");
}

/** A clickable's only text is its name, and stays. @param {string} text @param {Node} node @param {WalkLevel} level */
function isInvisible(text, node, { element, parent }) {
  if (!element || !hidesItsText(element)) return false;
  const isName = parent?.hasRef && parent.takesText && text.length <= LONGEST_NAME;
  return !(isName && (node === element || safeDom.text(parent.node).trim() === text.trim()));
}

/** Whether an editor's content fits on its line as a value. @param {Element} element */
export function isShortEditor(element) {
  // A code editor's links only highlight keywords.
  const parts = `button, input, img[alt]${getComputedStyle(element).whiteSpace === "pre" ? "" : ", a[href]"}`;
  return safeDom.text(element).length <= LONGEST_VALUE && !safeDom.all(element, parts).length;
}

/** @param {Element} element @returns {SiblingRange} */
export function rangeOf(element) {
  return { parent: flatParent(element), nodes: [element] };
}

/** @returns {SiblingRange[]} */
export function wholeDocument() {
  return document.documentElement ? [rangeOf(document.documentElement)] : [];
}
