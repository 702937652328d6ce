// The page as a person sees it, written as plain HTML, which the bridge turns into Markdown.

import { pictureIn } from "../aria/cell-picture.js";
import { drawnText, numeral } from "../aria/generated.js";
import { hiddenContentOf, isUnseenPart } from "../aria/hidden-content.js";
import { hidesItsText, invisibleTextNote, isYetToFadeIn } from "../aria/invisible-text.js";
import { NAMED_BY_CONTENT } from "../aria/names.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { ariaFlag, checkMark, headingLevel } from "../aria/states.js";
import { cachedPerRead, withReadCache } from "../core/read-cache.js";
import { escapeMarkup } from "../core/text.js";
import { resolveAddress } from "../dom/addresses.js";
import { holdsCodeLines, LINES_NOTE, lacksCodeLines } from "../dom/code-lines.js";
import { DOCUMENT_TOKEN } from "../dom/document.js";
import { withDrawnText } from "../dom/editable.js";
import { flatChildren } from "../dom/flat-tree.js";
import { frameIdsOf } from "../dom/frames.js";
import { isOurs } from "../dom/own-nodes.js";
import { queryDeep } from "../dom/query.js";
import { CELLS_AND_HEADERS } from "../dom/rows.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { HIDDEN_VALUE, isSecret, noteSecretsIn, shownText } from "../dom/secrets.js";
import { fitsViewport, isFixed, isParkedOffScreen, isUnfolding, isUnseenLiveRegion } from "../dom/seen.js";
import { virtualListNote } from "../dom/virtual-list.js";
import {
  CHILDLESS_TAGS,
  clipsContent,
  isCollapsed,
  isScrollable,
  isStruck,
  isVisible,
  renderedChildren,
  UNRENDERED_TAGS,
} from "../dom/visibility.js";
import { targetElement } from "../locator/targets.js";

/** @import { HtmlSplit, RenderedHtml, RenderedHtmlArgs } from "../../shared/protocol.js" */

const PROSE_TAGS = new Set(
  "b blockquote code dd del dl dt em h1 h2 h3 h4 h5 h6 i kbd li ol p pre s strong sub sup ul".split(" "),
);
const TABLE_TAGS = new Map(
  Object.entries({ table: "table", grid: "table", treegrid: "table", row: "tr", cell: "td", gridcell: "td" }),
)
  .set("columnheader", "th")
  .set("rowheader", "td")
  .set("caption", "caption");
const CHECKED_ROLES = new Set(["checkbox", "radio", "switch"]);
const LETTERED = /^(lower|upper)-(alpha|latin|roman)$/;
const PERIPHERAL_ROLES = new Set(["banner", "complementary", "contentinfo", "navigation", "search"]);
// The converter is recursive, so deeper elements are flattened.
const DEEPEST_HTML = 60;
// Converting takes far longer than writing, so a long page is converted only as far as it is read.
const HTML_PART_CHARS = 80_000;

/** @param {Element} element @param {string[]} names */
function copiedAttributes(element, ...names) {
  const copy = (/** @type {string} */ name) => {
    const value = safeDom.attribute(element, name);
    return value ? ` ${name}="${escapeMarkup(value)}"` : "";
  };
  return names.map(copy).join("");
}

/** Parentheses and spaces would end a Markdown link early. @param {string | null} written */
function absoluteUrl(written) {
  const url = written === null ? null : resolveAddress(written);
  if (!url || /^(javascript|data|blob):/.test(url.protocol)) return "";
  return escapeMarkup(url.href.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20"));
}

/** @param {Element} element @returns {string | undefined} the HTML for an element without text of its own */
function replacedHtml(element) {
  if (element instanceof HTMLImageElement) {
    const source = absoluteUrl(element.currentSrc || element.src || null);
    const alt = escapeMarkup(element.alt.trim());
    return alt && source ? `<img alt="${alt}" src="${source}">` : alt;
  }
  if (element instanceof HTMLSelectElement) {
    return ` ${escapeMarkup([...element.selectedOptions].map(({ label }) => label).join(", "))} `;
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  if (withDrawnText(element) !== element) return "";
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) {
    return ` ${checkMark(element.indeterminate ? "mixed" : element.checked)} `;
  }
  // The value of a file input is its first file's name after a made-up path.
  const files = element instanceof HTMLInputElement && element.files;
  const shown = files ? [...files].map(({ name }) => name).join(", ") : element.value;
  const value = shown && isSecret(element) ? `(${HIDDEN_VALUE})` : shown;
  return ` ${escapeMarkup(value).replaceAll("\n", "<br>")} `;
}

/**
 * Markdown has no table within a table. The outer one only lays the page out, unless it has a head, or the inner ones
 * have no text, as when they draw bars.
 * @type {(table: Element | null) => boolean}
 */
const isDataTable = cachedPerRead((/** @type {Element | null} */ table) => {
  if (!table || isDataTable(table.parentElement?.closest("table") ?? null)) return false;
  const hasHead = table instanceof HTMLTableElement && table.tHead !== null;
  return hasHead || ![...safeDom.all(table, "table")].some((inner) => safeDom.text(inner).trim());
});

const placesIn = cachedPerRead((/** @type {Element | null} */ list) => {
  const items = [...(list?.children ?? [])].filter((one) => one.localName === "li");
  return new Map(items.map((item, place) => [item, place]));
});

/** @param {Element} item @param {CSSStyleDeclaration} style */
function markerOf(item, style) {
  const list = item.parentElement;
  const place = placesIn(list).get(item) ?? 0;
  return numeral(place + (list instanceof HTMLOListElement ? list.start : 1), style.listStyleType);
}

/** A page may repeat a cell's role on its content, which adds no column. @param {Element} element @param {string} role */
function isCellInCell(element, role) {
  if (!/cell$|header$/.test(role) || !safeDom.attribute(element, "role") || !element.parentElement) return false;
  const around = safeDom.closest(element.parentElement, `tr, [role=row], ${CELLS_AND_HEADERS}`);
  return around !== null && /cell$|header$/.test(roleOf(around));
}

/** The start tag, without its brackets, that says what the element is; "" if it means nothing.
 * @param {Element} element @param {string} tag @param {string} role @param {CSSStyleDeclaration} style */
function meaningfulTag(element, tag, role, style) {
  const tableTag = tag === "figcaption" || isCellInCell(element, role) ? undefined : TABLE_TAGS.get(role);
  if (tableTag && isDataTable(safeDom.closest(element, "table, [role=table], [role=grid], [role=treegrid]"))) {
    if (!safeDom.hasAttributes(element)) return tableTag;
    // The bridge rebuilds a table that has a role, whose rows and cells may be in any wrappers and in any order.
    if (tableTag === "table") return `table${copiedAttributes(element, "role")}`;
    return tableTag + copiedAttributes(element, "colspan", "rowspan", "aria-rowindex", "aria-colindex");
  }
  if (role === "link") {
    const address = absoluteUrl(safeDom.attribute(element, "href"));
    if (address) return `a href="${address}"`;
  }
  if (role === "heading") return `h${Math.min(headingLevel(element, tag), 6)}`;
  if (tag === "pre") {
    const classes = [element, element.firstElementChild].map((part) => part && safeDom.attribute(part, "class"));
    return `pre lang="${/\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(" "))?.[1] ?? ""}"`;
  }
  if (holdsCodeLines(element, style)) return 'pre lang=""';
  // Markdown numbers its lists, so letters go into the items' text.
  if (tag === "ol" && LETTERED.test(style.listStyleType)) return "ul";
  if (PROSE_TAGS.has(tag)) return tag + (tag === "ol" ? copiedAttributes(element, "start") : "");
  if (role === "list" || role === "listitem") return role === "list" ? "ul" : "li";
  if (role === "rowgroup" || /^(inline|contents|ruby|math)/.test(style.display)) return "";
  // The main-content extractor reads these.
  return `div${copiedAttributes(element, "id", "class")}`;
}

/** In preformatted text, the last part of a block ends no line besides the block's. @param {Element} element @param {HtmlLevel} level */
function lineBreakAfter(element, level) {
  return element.nextSibling || level.end !== "\n" ? "\n" : "";
}

/**
 * @typedef {object} HtmlLevel
 * @property {Node[]} nodes
 * @property {number} next
 * @property {string} start the start tag that was written for it, without brackets, if any
 * @property {string} end
 * @property {number} depth
 * @property {boolean} pre
 * @property {boolean} [ariaHidden]
 * @property {boolean} [inControl]
 * @property {boolean} [struck] by a style, where no tag says so
 * @property {boolean} [fixed] no scrolling moves what is in here
 * @property {Element} [element]
 * @property {CSSStyleDeclaration} [style]
 * @property {number} items how many tags were written straight inside it
 */

class HtmlWriter {
  /** @type {(string | Element | HtmlSplit)[]} HTML, frames, and places where the HTML can be converted in parts */
  pieces = [];
  /** Whether anything was left out as surrounding the content. */
  trimmed = false;
  invisibleTexts = 0;
  #html = "";
  /** @type {HtmlLevel[]} */
  #stack = [];

  /** @param {Element} root @param {RenderedHtmlArgs} options */
  constructor(root, { main, inParts, visibleOnly }) {
    this.visibleOnly = visibleOnly;
    this.main = main;
    this.inParts = inParts;
    this.#stack.push({ nodes: [root], next: 0, start: "", end: "", depth: 0, pre: false, items: 0 });
    for (let level = this.#stack.at(-1); level; level = this.#stack.at(-1)) {
      const node = level.nodes[level.next++];
      if (!node) this.#html += this.#stack.pop()?.end;
      else if (isElementNode(node)) this.#element(node, level);
      else if (isTextNode(node) && level.style?.visibility === "visible" && !this.#leavesOut(node.data, level)) {
        // An editor indents with spaces that do not break.
        const escaped = escapeMarkup(level.pre ? shownText(node).replaceAll("\u00a0", " ") : shownText(node));
        const struck = level.struck && escaped.trim() ? `<s>${escaped}</s>` : escaped;
        const text = this.#isTransparent(node.data, level) ? `${struck} (transparent)` : struck;
        const plain = level.pre || !text.includes("\n");
        this.#html += plain ? text : text.replaceAll("\n", /^(pre|break)/.test(level.style.whiteSpace) ? "<br>" : " ");
      }
    }
    this.#flush();
  }

  /** @param {string} text @param {Pick<HtmlLevel, "element" | "inControl">} level */
  #isTransparent(text, { element, inControl }) {
    return this.visibleOnly && !inControl && element && text.trim() && isYetToFadeIn(element);
  }

  /** Counts a text that nobody can see. A control's name stays.
   * @param {string} text @param {Pick<HtmlLevel, "element" | "inControl">} level */
  #leavesOut(text, { element, inControl }) {
    if (!this.visibleOnly || inControl || !element || !text.trim() || !hidesItsText(element)) return false;
    this.invisibleTexts++;
    return true;
  }

  /** @param {(Element | HtmlSplit)[]} then */
  #flush(...then) {
    this.pieces.push(this.#html, ...then);
    this.#html = "";
  }

  /** @param {Element} element @param {HtmlLevel} level */
  #element(element, level) {
    const tag = safeDom.tag(element);
    const style = getComputedStyle(element);
    if (UNRENDERED_TAGS.has(tag) || style.display === "none" || isOurs(element)) return;
    if (isCollapsed(element, style) && !isUnfolding(element)) return;
    let { ariaHidden } = level;
    if (ariaHidden && isUnseenPart(element, style)) return;
    if (safeDom.hasAttributes(element)) {
      if (isUnseenLiveRegion(element)) return;
      const content = safeDom.attribute(element, "aria-hidden") === "true" && hiddenContentOf(element, tag);
      if (content === "none" || content === "decoration") return;
      // The page behind a popup is still what a reader came for.
      ariaHidden ||= content === "content";
    }
    const fixed =
      this.visibleOnly && (level.fixed || safeDom.hasAttributes(element)) && isFixed(element, style, level.fixed);
    if (fixed && isParkedOffScreen(element)) return;
    const role = roleOf(element, tag);
    if (this.main && PERIPHERAL_ROLES.has(role) && !(role === "banner" && safeDom.all(element, "h1").length)) {
      this.trimmed = true;
    } else if (!CHILDLESS_TAGS.has(tag) && tag !== "br" && tag !== "hr")
      this.#open(element, tag, role, style, level, {
        ariaHidden,
        fixed: fixed && !clipsContent(style) && fitsViewport(element),
      });
    else if (style.visibility !== "visible") return;
    else if (role === "iframe") this.#flush(element);
    else if (tag === "br" && level.pre) this.#html += lineBreakAfter(element, level);
    else this.#html += CHILDLESS_TAGS.has(tag) ? (replacedHtml(element) ?? "") : `<${tag}>`;
  }

  /** @param {Element} element @param {string} tag @param {string} role @param {CSSStyleDeclaration} style
   * @param {HtmlLevel} level @param {Pick<HtmlLevel, "ariaHidden" | "fixed">} inherited */
  #open(element, tag, role, style, level, { ariaHidden, fixed }) {
    const meaning = meaningfulTag(element, tag, role, style);
    const wrapper = meaning.startsWith("div") && (level.pre || level.depth > DEEPEST_HTML / 2);
    const start = wrapper || level.depth > DEEPEST_HTML ? "" : meaning;
    if (this.inParts && this.#html.length > HTML_PART_CHARS && /^(div|p|h\d|tr|li)\b/.test(start)) this.#split();
    if (start) level.items++;
    const writesSpaces = level.pre || (ariaHidden && style.whiteSpace === "pre");
    const spaced = style.display.startsWith("inline-") && !writesSpaces ? " " : "";
    const lineBreak = level.pre ? lineBreakAfter(element, level) : "<br>";
    const gap = meaning && !start ? lineBreak : spaced;
    this.#html += start ? `<${start}>` : level.pre ? "" : gap;
    const inControl = level.inControl || (CONTROL_ROLES.has(role) && NAMED_BY_CONTENT.has(role));
    const drawn = style.visibility === "visible" ? drawnText(element, tag) : [];
    const [before = "", after = ""] = this.#leavesOut(drawn.join(""), { element, inControl }) ? [] : drawn;
    if (CHECKED_ROLES.has(role) && safeDom.attribute(element, "aria-checked") && !queryDeep(element, "input").length)
      this.#html += ` ${checkMark(ariaFlag(element, "checked"))} `;
    if (tag === "li" && LETTERED.test(style.listStyleType)) this.#html += `${markerOf(element, style)}. `;
    if (before) this.#html += escapeMarkup(before);
    const picture = /^t[dh]\b/.test(start) && pictureIn(element);
    const isWritten = picture && !safeDom.all(element, "img[alt]").length;
    if (isWritten) this.#html += escapeMarkup(picture);
    const note =
      start.startsWith("pre") && lacksCodeLines(element, style)
        ? LINES_NOTE
        : virtualListNote(element, role, clipsContent(style) && isScrollable(element, style));
    const end = start ? `</${start.split(" ")[0]}>${spaced}` : gap;
    this.#stack.push({
      nodes: isWritten ? [] : renderedChildren(element, tag, style),
      next: 0,
      start,
      end: (after && escapeMarkup(after)) + end + (note && `<p>${note}</p>`),
      ariaHidden,
      fixed,
      inControl,
      struck: level.struck || (start !== "del" && start !== "s" && isStruck(element, tag, style)),
      element,
      depth: level.depth + (start ? 1 : 0),
      style,
      pre: level.pre || meaning.startsWith("pre"),
      items: 0,
    });
  }

  /** Ends the part here, if what is open is at most one table or list inside plain blocks. */
  #split() {
    const open = this.#stack.filter(({ start }) => start);
    const [inner, ...others] = open.filter(({ start }) => !start.startsWith("div"));
    const split = inner?.start.split(" ")[0] ?? "";
    if (others.length || (inner && (inner !== open.at(-1) || !/^(table|ul|ol)$/.test(split)))) return;
    this.#flush({ split });
    const first = Number(/start="(\d+)"/.exec(inner?.start ?? "")?.[1] ?? 1);
    this.#html = inner ? `<${split} start="${first + inner.items}">` : "";
  }
}

/** The part that the page itself marks as its content. */
function markedMainContent() {
  const shown = (/** @type {string} */ selector) =>
    queryDeep(document, selector).filter((element) => isVisible(element) && flatChildren(element).length);
  const [main, ...others] = shown("main, [role=main]");
  return others.length ? undefined : main;
}

/** @param {RenderedHtmlArgs} request @returns {Promise<RenderedHtml>} */
export async function renderedHtml(request) {
  const scope = request.target ? withDrawnText(targetElement(request.target)) : undefined;
  const { pieces, marked, invisibleTexts } = withReadCache(() => {
    noteSecretsIn(document);
    const content = request.main ? markedMainContent() : undefined;
    const root = scope ?? content ?? document.documentElement;
    const writer = root && new HtmlWriter(root, request);
    return {
      pieces: writer?.pieces ?? [],
      marked: content !== undefined || writer?.trimmed,
      invisibleTexts: writer?.invisibleTexts,
    };
  });
  const ids = await frameIdsOf(pieces.filter((piece) => piece instanceof Element));
  const parts = pieces.map((piece) => {
    if (typeof piece === "string") return piece.toWellFormed();
    return piece instanceof Element ? { frameId: ids.shift() ?? null } : piece;
  });
  return { parts, marked, note: invisibleTexts ? invisibleTextNote(invisibleTexts) : "", document: DOCUMENT_TOKEN };
}
