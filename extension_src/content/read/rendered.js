// The page as a person sees it, written as plain HTML, which the bridge turns into Markdown.

const PROSE_TAGS = new Set(
  "b blockquote code dd del dl dt em h1 h2 h3 h4 h5 h6 i kbd li ol p pre s strong sub sup ul".split(" "),
);
const TABLE_TAGS = new Map(
  Object.entries({ table: "table", grid: "table", treegrid: "table", row: "tr", cell: "td", gridcell: "td" }),
)
  .set("columnheader", "th")
  .set("rowheader", "td")
  .set("caption", "caption");
const PERIPHERAL_ROLES = new Set(["banner", "complementary", "contentinfo", "navigation", "search"]);
// The converter is recursive, so deeper elements are flattened.
const DEEPEST_HTML = 60;

/** @param {string} text */
function escapeMarkup(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** @param {Element} element @param {string[]} names */
function copiedAttributes(element, ...names) {
  const copy = (/** @type {string} */ name) => {
    const value = safeDom.attribute(element, name);
    return value ? ` ${name}="${escapeMarkup(value)}"` : "";
  };
  return names.map(copy).join("");
}

/** Parentheses and spaces would end a Markdown link early. @param {string | null} written */
function absoluteAddress(written) {
  const url = written === null ? null : URL.parse(written, document.baseURI);
  if (!url || /^(javascript|data|blob):/.test(url.protocol)) return "";
  return escapeMarkup(url.href.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20"));
}

/** @param {Element} element @returns {string | undefined} what stands for an element without text of its own */
function replacedHtml(element) {
  if (element instanceof HTMLImageElement) {
    const source = absoluteAddress(element.currentSrc || element.src || null);
    const alt = escapeMarkup(element.alt.trim());
    return alt && source ? `<img alt="${alt}" src="${source}">` : alt;
  }
  if (element instanceof HTMLSelectElement) {
    return ` ${escapeMarkup([...element.selectedOptions].map(({ label }) => label).join(", "))} `;
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) {
    return element.checked ? " [x] " : " [ ] ";
  }
  const value = element.value && isSecret(element) ? `(${HIDDEN_VALUE})` : element.value;
  return ` ${escapeMarkup(value).replaceAll("\n", "<br>")} `;
}

// Markdown has no table within a table, and such tables only lay a page out.
const isDataTable = oncePerReading(
  (/** @type {Element | null} */ table) => !!table && !safeDom.all(table, "table").length,
);

/** The start tag, without its brackets, that says what the element is; "" if it means nothing.
 * @param {Element} element @param {string} tag @param {string} role @param {CSSStyleDeclaration} style */
function meaningfulTag(element, tag, role, style) {
  const tableTag = tag === "figcaption" ? undefined : TABLE_TAGS.get(role);
  if (tableTag && isDataTable(safeDom.closest(element, "table, [role=table], [role=grid], [role=treegrid]"))) {
    return tableTag + (safeDom.hasAttributes(element) ? copiedAttributes(element, "colspan") : "");
  }
  if (role === "link") {
    const address = absoluteAddress(safeDom.attribute(element, "href"));
    if (address) return `a href="${address}"`;
  }
  if (role === "heading") return `h${Math.min(headingLevel(element, tag), 6)}`;
  if (tag === "pre") {
    const classes = [element, element.firstElementChild].map((part) => part && safeDom.attribute(part, "class"));
    return `pre lang="${/\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(" "))?.[1] ?? ""}"`;
  }
  if (PROSE_TAGS.has(tag)) return tag + (tag === "ol" ? copiedAttributes(element, "start") : "");
  if (role === "list" || role === "listitem") return role === "list" ? "ul" : "li";
  if (role === "rowgroup" || /^(inline|contents|ruby|math)/.test(style.display)) return "";
  // The main-content extractor reads these.
  return `div${copiedAttributes(element, "id", "class")}`;
}

/** @param {Element} root @param {boolean} main whether to leave out what surrounds the content
 * @returns {{pieces: (string | Element)[], trimmed: boolean}} HTML and frames */
function renderHtml(root, main) {
  /** @type {(string | Element)[]} */
  const pieces = [];
  let html = "";
  let trimmed = false;
  /** @type {{nodes: Node[], next: number, end: string, depth: number, style?: CSSStyleDeclaration, pre: boolean}[]} */
  const stack = [{ nodes: [root], next: 0, end: "", depth: 0, pre: false }];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const node = level.nodes[level.next++];
    if (!node) {
      html += level.end;
      stack.pop();
    } else if (isTextNode(node) && level.style?.visibility === "visible") {
      const text = escapeMarkup(shownText(node));
      const breaks = text.includes("\n") && !level.pre;
      html += breaks ? text.replaceAll("\n", /^(pre|break)/.test(level.style.whiteSpace) ? "<br>" : " ") : text;
    } else if (isElementNode(node)) {
      const tag = safeDom.tag(node);
      const style = getComputedStyle(node);
      if (UNRENDERED_TAGS.has(tag) || style.display === "none" || isOurs(node) || isShut(node, style)) continue;
      // What a modal has withdrawn is still on the screen, and is what a reader came for.
      if (safeDom.attribute(node, "aria-hidden") === "true" && safeDom.text(node).length < LONGEST_NAME) continue;
      const role = roleOf(node, tag);
      if (main && PERIPHERAL_ROLES.has(role) && !(role === "banner" && safeDom.all(node, "h1").length)) {
        trimmed = true;
      } else if (CHILDLESS_TAGS.has(tag) || tag === "br" || tag === "hr") {
        if (style.visibility !== "visible") continue;
        if (role === "iframe") pieces.push(html, node);
        html = role === "iframe" ? "" : html + (CHILDLESS_TAGS.has(tag) ? (replacedHtml(node) ?? "") : `<${tag}>`);
      } else {
        const nodes = renderedChildren(node, tag, style);
        const meaning = meaningfulTag(node, tag, role, style);
        const wrapper = meaning.startsWith("div") && (level.pre || level.depth > DEEPEST_HTML / 2);
        const start = wrapper || level.depth > DEEPEST_HTML ? "" : meaning;
        const spaced = style.display.startsWith("inline-") && !level.pre ? " " : "";
        const gap = meaning && !start ? "<br>" : spaced;
        html += start ? `<${start}>` : level.pre ? "" : gap;
        const end = start ? `</${start.split(" ")[0]}>${spaced}` : gap;
        stack.push({
          nodes,
          next: 0,
          end,
          depth: level.depth + (start ? 1 : 0),
          style,
          pre: level.pre || tag === "pre",
        });
      }
    }
  }
  return { pieces: [...pieces, html], trimmed };
}

/** The part that the page itself marks as its content. */
function markedMainContent() {
  const shown = (/** @type {string} */ selector) =>
    queryDeep(document, selector).filter((element) => isVisible(element) && flatChildren(element).length);
  const [main, ...others] = shown("main, [role=main]");
  return others.length ? undefined : main;
}

operations.renderedHtml = async (/** @type {{target?: Target, main: boolean}} */ { target, main }) => {
  const scope = target ? targetElement(target) : undefined;
  const { pieces, marked } = whileReading(() => {
    noteSecretsIn(document);
    const content = main ? markedMainContent() : undefined;
    const root = scope ?? content ?? document.documentElement;
    if (!root) return { pieces: [], marked: true };
    const { pieces, trimmed } = renderHtml(root, main);
    return { pieces, marked: trimmed || content !== undefined };
  });
  const ids = await frameIdsOf(pieces.filter((piece) => typeof piece !== "string"));
  const parts = pieces.map((piece) => (typeof piece === "string" ? piece.toWellFormed() : { frameId: ids.shift() }));
  return { parts, marked, document: documentToken };
};
