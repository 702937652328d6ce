// The elements and texts that label an element.

import { cachedPerRead } from "../core/read-cache.js";
import { flatContains } from "./flat-tree.js";
import { childNodesOf, isElementNode, safeDom } from "./safe-dom.js";

export const LABELABLE_TAGS = new Set(["button", "input", "meter", "output", "progress", "select", "textarea"]);

/** @param {Element} element @param {string} attribute a list of ids @returns {Element[]} */
export function referencedBy(element, attribute) {
  const ids = safeDom.attribute(element, attribute)?.trim();
  if (!ids || !safeDom.connected(element)) return [];
  const root = safeDom.root(element);
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

// `element.labels` searches the whole document for each element: 9 s on a table of 10,000 rows.
const labelsByTarget = cachedPerRead((/** @type {Document | ShadowRoot} */ root) => {
  /** @type {Map<string, HTMLLabelElement[]>} */
  const labels = new Map();
  for (const label of root.querySelectorAll("label")) {
    const id = label.htmlFor;
    if (id) labels.set(id, [...(labels.get(id) ?? []), label]);
  }
  return labels;
});

/** Two fields may have one id, and the browser then ties both labels to the first. @param {HTMLLabelElement} label */
export function controlOfLabel(label) {
  const { control, htmlFor } = label;
  if (!control || !htmlFor) return control;
  const fields = `:is(input, select, textarea):not([type=hidden])[id="${CSS.escape(htmlFor)}"]`;
  for (const box of [label.parentElement, safeDom.closest(label, "form")]) {
    if (box && flatContains(box, control)) break;
    const [own] = box ? safeDom.all(box, fields) : [];
    if (own) return own;
  }
  return fieldMeantFor(label, control) ?? control;
}

/** A label that was copied from another form may still be for that one's field, which is hidden. @param {HTMLLabelElement} label @param {HTMLElement} control */
function fieldMeantFor(label, control) {
  const next = label.nextElementSibling;
  if (!(next instanceof HTMLInputElement) || next === control || next.form === safeDom.closest(control, "form"))
    return undefined;
  return !safeDom.rendered(control) && safeDom.rendered(next) && !next.labels?.length ? next : undefined;
}

/** @param {Element} control @returns {HTMLLabelElement[]} in document order */
export function labelsOf(control) {
  const id = safeDom.attribute(control, "id");
  const around = /** @type {HTMLLabelElement | null} */ (safeDom.closest(control, "label:not([for])"));
  if (!id && !around) return [];
  const labels = [...((id && labelsByTarget(safeDom.root(control)).get(id)) || []), ...(around ? [around] : [])];
  return labels
    .filter((label) => controlOfLabel(label) === control)
    .sort((a, b) => (safeDom.position(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** @param {Element} element @param {string} tag */
export function childWithTag(element, tag) {
  return childNodesOf(element)
    .filter(isElementNode)
    .find((child) => safeDom.tag(child) === tag);
}

/** @param {Element} element */
export function svgTitleOf(element) {
  return childWithTag(element, "title")?.textContent?.trim() || safeDom.attribute(element, "xlink:title") || "";
}
