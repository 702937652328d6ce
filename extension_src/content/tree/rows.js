// Virtual lists reuse one element for many rows. A ref must not follow the element to another row.

const ROW_KEY_ATTRIBUTE =
  /^(aria-(rowindex|posinset)|(data-)?((row|item|list)-?)?(key|index|idx)|(data-|(data-)?(row|item)-?)id|data-row)$/;
const ROW_SELECTOR = "tr, li, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]";
const RELABELLED_SELECTOR = "button, [role=button], [role=switch], select, textarea, [contenteditable], script, style";

/** @typedef {{row: Element, keys: string[], kind: "table" | "list" | "guessed", outer: RowChain | null}} RowChain */

/** Decided once for each element, so that an identity does not change when siblings come and go.
 * @type {WeakMap<Element, RowChain | null>} */
const rowChains = new WeakMap();

/** Whether a sibling is made like it, as the rows and cards of a list without list markup are. @param {Element} element */
function hasTwin(element) {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) =>
      sibling instanceof Element &&
      safeDom.tag(sibling) === safeDom.tag(element) &&
      safeDom.attribute(sibling, "class")?.split(" ")[0] === safeDom.attribute(element, "class")?.split(" ")[0],
  );
}

/** A row without markup for it: one of several alike, placed by hand or close inside a scroller.
 * @param {Element} element @param {Element | null} parent */
function isUnmarkedRow(element, parent) {
  if (safeDom.tag(element) !== "div" || !parent || !hasTwin(element)) return false;
  if (/translate|(^|[ ;])top:/.test(safeDom.attribute(element, "style") ?? "")) return true;
  return [parent, flatParent(parent)].some((box) => box && isScrollable(box, getComputedStyle(box)));
}

/** @param {Element} element @returns {RowChain | null} the rows around it, innermost first */
function rowChainOf(element) {
  const unknown = [];
  /** @type {Element | null} */
  let parent = element;
  for (; parent && !rowChains.has(parent); parent = flatParent(parent)) unknown.push(parent);
  let chain = (parent && rowChains.get(parent)) ?? null;
  for (const row of unknown.reverse()) {
    const marked = safeDom.hasAttributes(row);
    const keys = marked ? safeDom.attributeNames(row).filter((name) => ROW_KEY_ATTRIBUTE.test(name)) : [];
    const tag = safeDom.tag(row);
    const isRow = marked ? safeDom.matches(row, ROW_SELECTOR) : tag === "tr" || tag === "li";
    const kind = !isRow ? "guessed" : tag === "tr" || safeDom.attribute(row, "role") === "row" ? "table" : "list";
    if (keys.length || isRow || isUnmarkedRow(row, parent)) chain = { row, keys, kind, outer: chain };
    rowChains.set(row, chain);
    parent = row;
  }
  return chain;
}

/** The row's first text, leaving out controls that relabel themselves. @param {Element} row */
function firstRowText(row) {
  const stack = flatChildren(row).reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (isElementNode(node)) {
      if (!safeDom.matches(node, RELABELLED_SELECTOR)) stack.push(...flatChildren(node).slice(0, 50).reverse());
    } else if (isTextNode(node) && node.data.trim()) return node.data.trim().slice(0, 100);
  }
  return "";
}

/** A string that changes when a virtual list recycles the element's row. @param {Element} element */
function rowIdentity(element) {
  let identity = "";
  let [inRow, named, inTableRow] = [false, false, false];
  for (let chain = rowChainOf(element); chain; chain = chain.outer) {
    const { row, keys, kind } = chain;
    const before = identity;
    for (const key of keys) identity += `${safeDom.attribute(row, key)}\n`;
    // A list inside a row may hold its actions, which are the same in every row.
    const counts = !inRow || (kind === "table" ? !inTableRow : kind === "list" && !named);
    if (!keys.length && counts && !safeDom.matches(row, RELABELLED_SELECTOR)) identity += firstRowText(row);
    // A key on the control itself may name its action, too.
    if (row !== element || !keys.length || kind !== "guessed") {
      inRow = true;
      named ||= identity !== before;
    }
    inTableRow ||= kind === "table";
    identity += "\n";
  }
  return identity;
}
