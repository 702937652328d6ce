// Selecting a passage of text inside an element.

/** @typedef {{text: string, prefix: string, suffix: string, selectionType: string}} Passage */

/**
 * @param {string} whole
 * @param {Passage} passage
 * @returns {[number, number]} the offsets to select. Any run of white space matches any other, as a snapshot folds them.
 */
function locatePassage(whole, { text, prefix, suffix, selectionType }) {
  /** @type {(part: string, space: string) => string} */
  const pattern = (part, space) => part.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, space);
  const search = new RegExp(
    `(?<=${pattern(prefix, "\\s*")}\\s*)${pattern(text, "\\s+")}(?=\\s*${pattern(suffix, "\\s*")})`,
    "g",
  );
  const matches = [...whole.matchAll(search)];
  if (!matches.length)
    throw new Failure("not_found", `the target has no text ${quote(prefix + text + suffix)}. Read it first.`);
  if (matches.length > 1) {
    throw new Failure(
      "ambiguous_target",
      `${quote(text)} is there ${matches.length} times. Add a \`prefix\` or \`suffix\`.`,
    );
  }
  const [start, end] = [matches[0].index, matches[0].index + matches[0][0].length];
  return [selectionType === "cursor_after" ? end : start, selectionType === "cursor_before" ? start : end];
}

/**
 * An element's rendered text, with a line break between blocks, and where each text node starts in it.
 * @param {Element} element
 */
function textRunsOf(element) {
  let whole = "";
  /** @type {{node: Text, start: number}[]} */
  const runs = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Text) {
      runs.push({ node, start: whole.length });
      whole += node.data;
    } else if (node instanceof Element) {
      const { display } = getComputedStyle(node);
      const gap = node instanceof HTMLBRElement || !/^(inline|contents|none)/.test(display) ? "\n" : "";
      whole += gap;
      if (display !== "none") for (const child of flatChildren(node)) visit(child);
      whole += gap;
    }
  };
  visit(element);
  return { whole, runs };
}

operations.selectText = async ({ target, passage }, call) => {
  const { element, point } = await actionable(target, { enabled: false }, call);
  showCursor(element, point);
  if (isTextField(element)) {
    if (isSecret(element)) throw new Failure("unsupported", "a secret field's text cannot be searched. Use `fill`.");
    const [start, end] = locatePassage(element.value, passage);
    takeFocus(element);
    selectInField(element, start, end);
    return {};
  }
  const { whole, runs } = textRunsOf(element);
  const [start, end] = locatePassage(whole, passage);
  // Between two nodes, a start belongs to the later and an end to the earlier.
  const first = runs.findLast((run) => run.start <= start) ?? runs[0];
  const last = start === end ? first : (runs.findLast((run) => run.start < end) ?? first);
  /** @type {(run: {node: Text, start: number}, offset: number) => [Text, number]} */
  const place = (run, offset) => [run.node, Math.min(Math.max(offset - run.start, 0), run.node.length)];
  moveFocus(editingHostOf(first.node.parentElement ?? element) ?? null);
  getSelection()?.setBaseAndExtent(...place(first, start), ...place(last, end));
  announceSelection();
  return {};
};
