// Accessible names. Step numbers are those of Accessible Name and Description Computation 1.2.

const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader comment gridcell heading link menuitem menuitemcheckbox menuitemradio option radio
   row rowheader switch tab tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);
const RANGE_ROLES = new Set(["meter", "progressbar", "scrollbar", "slider", "spinbutton"]);
const LABELABLE_TAGS = new Set(["button", "input", "meter", "output", "progress", "select", "textarea"]);
const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["figure", "figcaption"],
  ["table", "caption"],
]);
const DEEPEST_NAME = 200;

/**
 * @typedef {object} Naming
 * @property {Set<Element>} visited
 * @property {boolean} referenced inside an aria-labelledby traversal
 * @property {boolean} withHidden the traversal started at a hidden element, so hidden ones count
 * @property {number} depth
 */

/** @param {Element} element @param {string} attribute a list of ids @returns {Element[]} */
function referencedBy(element, attribute) {
  const ids = safeDom.attribute(element, attribute)?.trim();
  if (!ids || !safeDom.connected(element)) return [];
  const root = safeDom.root(element);
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

// `element.labels` searches the whole document for each element: 9 s on a table of 10,000 rows.
const labelsByTarget = oncePerReading((/** @type {Document | ShadowRoot} */ root) => {
  /** @type {Map<string, HTMLLabelElement[]>} */
  const labels = new Map();
  for (const label of root.querySelectorAll("label")) {
    const id = label.htmlFor;
    if (id) labels.set(id, [...(labels.get(id) ?? []), label]);
  }
  return labels;
});

/** @param {Element} control @returns {HTMLLabelElement[]} in document order */
function labelsOf(control) {
  const id = safeDom.attribute(control, "id");
  const around = /** @type {HTMLLabelElement | null} */ (safeDom.closest(control, "label:not([for])"));
  if (!id && !around) return [];
  const labels = [...((id && labelsByTarget(safeDom.root(control)).get(id)) || []), ...(around ? [around] : [])];
  return labels
    .filter((label) => label.control === control)
    .sort((a, b) => (safeDom.position(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** @param {Element} element @param {string} tag */
function childWithTag(element, tag) {
  return childNodesOf(element)
    .filter(isElementNode)
    .find((child) => safeDom.tag(child) === tag);
}

/** @param {Element} element */
function svgTitleOf(element) {
  return childWithTag(element, "title")?.textContent?.trim() || safeDom.attribute(element, "xlink:title") || "";
}

/** @param {Element} element */
function isHiddenFromNames(element) {
  const { display, visibility } = getComputedStyle(element);
  if (visibility !== "visible" || (display !== "contents" && !safeDom.rendered(element))) return true;
  return safeDom.closest(element, '[aria-hidden="true"]') !== null;
}

/** 2C: a control inside another's label stands for its value.
 * @param {Element} element @param {string} role @param {Naming} naming @returns {string | undefined} */
function embeddedValue(element, role, naming) {
  if (RANGE_ROLES.has(role)) return isSecret(element) ? "" : rangeValue(element);
  if (role !== "textbox" && role !== "searchbox" && role !== "combobox" && role !== "listbox") return undefined;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(" ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return isSecret(element) ? "" : element.value;
  }
  const chosen = [...safeDom.all(element, '[aria-selected="true"]')];
  if (role !== "listbox" && !chosen.length) return contentText(element, naming);
  return chosen.map((option) => textAlternative(option, naming)).join(" ");
}

/** 2E: what HTML or SVG gives as the label. @param {Element} element @param {string} tag @param {Naming} naming */
function hostLanguageLabel(element, tag, naming) {
  const textOf = (/** @type {Element} */ label) =>
    textAlternative(label, { ...naming, withHidden: naming.withHidden || isHiddenFromNames(label) });
  if (LABELABLE_TAGS.has(tag)) {
    const text = labelsOf(element).map(textOf).join(" ");
    if (text.trim() || !(element instanceof HTMLInputElement)) return text;
    const value = element.getAttribute("value");
    if (element.type === "image") return element.alt.trim() || value?.trim() || element.title || "Submit";
    if (element.type === "submit") return value ?? (element.title || "Submit");
    if (element.type === "reset") return value ?? (element.title || "Reset");
    return element.type === "button" ? element.value : "";
  }
  if (tag === "img" || tag === "area") return safeDom.attribute(element, "alt") ?? "";
  if (tag === "option" || tag === "optgroup") return safeDom.attribute(element, "label") ?? "";
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag && childWithTag(element, captionTag);
  if (caption) return textAlternative(caption, naming);
  return element instanceof SVGElement ? svgTitleOf(element) : "";
}

/** @param {string} text @param {string} transform */
function transformedText(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (first) => first.toUpperCase()) : text;
}

/** 2F: name from content. @param {Element} element @param {Naming} naming @returns {string} */
function contentText(element, naming, style = getComputedStyle(element), tag = safeDom.tag(element)) {
  if (CHILDLESS_TAGS.has(tag)) return "";
  if (naming.depth > DEEPEST_NAME) return laidOutText(element);
  const shown = naming.withHidden || style.visibility === "visible";
  const children = tag === "details" ? renderedChildren(element, tag, style) : flatChildren(element, tag);
  let text = "";
  naming.depth++;
  children.push(...referencedBy(element, "aria-owns"));
  for (const child of children) {
    if (isElementNode(child)) text += textAlternative(child, naming);
    else if (shown && isTextNode(child)) text += transformedText(shownText(child), style.textTransform);
  }
  naming.depth--;
  return shown ? withGeneratedText(element, text, tag) : text;
}

/** 2B: aria-labelledby, which is followed only once. @param {Element} element @param {Naming} naming */
function labelledByText(element, naming) {
  if (naming.referenced) return "";
  const textOf = (/** @type {Element} */ label) => {
    const inner = { ...naming, visited: new Set(), referenced: true, withHidden: isHiddenFromNames(label) };
    naming.visited.add(label);
    if (label === element) return ownName(element, roleOf(element), inner, true);
    inner.visited.add(element);
    return textAlternative(label, inner);
  };
  return referencedBy(element, "aria-labelledby").map(textOf).join(" ");
}

/** 2D to 2I. @param {Element} element @param {string} role @param {Naming} naming @param {boolean} fromContent */
function ownName(element, role, naming, fromContent, style = getComputedStyle(element), tag = safeDom.tag(element)) {
  naming.visited.add(element);
  const label = tag === "slot" ? "" : safeDom.attribute(element, "aria-label");
  if (label?.trim()) return ` ${label} `;
  const native = role === "none" ? "" : hostLanguageLabel(element, tag, naming);
  if (native.trim()) return ` ${native} `;
  const content = fromContent ? contentText(element, naming, style, tag) : "";
  if (content.trim() || role === "none") return content;
  const hint = ["title", "placeholder", "aria-placeholder"].map((name) => safeDom.attribute(element, name)?.trim());
  return hint.find(Boolean) ?? content;
}

/** Step 2 for an element met while naming another. @param {Element} element @param {Naming} naming @returns {string} */
function textAlternative(element, naming) {
  const tag = safeDom.tag(element);
  if (naming.visited.has(element) || UNRENDERED_TAGS.has(tag) || isOurs(element)) return "";
  naming.visited.add(element);
  const style = getComputedStyle(element);
  const { display } = style;
  if (!naming.withHidden && (display === "none" || safeDom.attribute(element, "aria-hidden") === "true")) return "";
  let text;
  if (!naming.withHidden && style.visibility !== "visible") text = contentText(element, naming, style, tag);
  else {
    const role = roleOf(element, tag);
    text = labelledByText(element, naming);
    if (!text.trim()) text = embeddedValue(element, role, naming) ?? ownName(element, role, naming, true, style, tag);
  }
  return (display === "inline" || display === "contents") && tag !== "br" ? text : ` ${text} `;
}

/** The name of an element that is known to be shown, or with `withHidden` known not to be.
 * @param {Element} element @param {string} role */
function computeName(element, role, withHidden = false, style = getComputedStyle(element), tag = safeDom.tag(element)) {
  const naming = { visited: new Set([element]), referenced: false, withHidden, depth: 0 };
  const name =
    labelledByText(element, naming).trim() || ownName(element, role, naming, NAMED_BY_CONTENT.has(role), style, tag);
  return collapseSpace(name);
}

/** The accessible name. A hidden element gets the name that it would have if shown. @param {Element} element */
function nameOf(element) {
  return whileReading(() => computeName(element, roleOf(element), isHiddenFromNames(element)));
}
