// Roles, by WAI-ARIA 1.3, HTML-AAM and SVG-AAM.

import { cachedPerRead } from "../core/read-cache.js";
import { flatClosest, flatParent } from "../dom/flat-tree.js";
import { referencedBy, svgTitleOf } from "../dom/labels.js";
import { safeDom } from "../dom/safe-dom.js";

const ARIA_ROLES = wordSet(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  comment complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell
  group heading image insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator slider spinbutton status strong
  subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree
  treegrid treeitem graphics-document graphics-object graphics-symbol`);
export const ROLE_SYNONYMS = new Map([
  ["img", "image"],
  ["presentation", "none"],
  ["directory", "list"],
]);

const TAG_ROLES = rolesByWord({
  article: "article",
  blockquote: "blockquote",
  button: "button",
  caption: "caption figcaption",
  code: "code",
  definition: "dd",
  deletion: "del s",
  dialog: "dialog",
  emphasis: "em",
  figure: "figure",
  group: "address details fieldset hgroup optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  insertion: "ins",
  list: "menu ol ul",
  listbox: "datalist",
  main: "main",
  mark: "mark",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  paragraph: "p",
  progressbar: "progress",
  search: "search",
  separator: "hr",
  status: "output",
  strong: "strong",
  subscript: "sub",
  superscript: "sup",
  table: "table",
  term: "dfn dt",
  textbox: "textarea",
  time: "time",
});
const INPUT_ROLES = rolesByWord({
  button: "button color file image reset submit",
  checkbox: "checkbox",
  none: "hidden",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});
const SVG_SHAPE_TAGS = wordSet("circle ellipse line path polygon polyline rect use");
const GLOBAL_ARIA =
  /^aria-(atomic|busy|controls|current|describedby|description|details|flowto|keyshortcuts|label|labelledby|live|owns|relevant|roledescription)$/;
const SECTIONING_SELECTOR =
  "article, aside, nav, section, [role=article], [role=complementary], [role=navigation], [role=region]";
export const CONTROL_ROLES = new Set(
  `button checkbox combobox iframe link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
   spinbutton switch tab textbox treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);
export const RANGE_ROLES = new Set(["meter", "progressbar", "scrollbar", "slider", "spinbutton"]);

/** @param {string} words */
function wordSet(words) {
  return new Set(words.trim().split(/\s+/));
}

/** @param {Record<string, string>} groups The words that have each role. */
function rolesByWord(groups) {
  return new Map(Object.entries(groups).flatMap(([role, words]) => words.split(" ").map((word) => [word, role])));
}

/** @param {Element} element */
export function isEditingHost(element) {
  if (element === document.body && document.designMode === "on") return true;
  return /^(|true|plaintext-only)$/i.test(safeDom.attribute(element, "contenteditable") ?? "false");
}

/** ARIA, "Presentational roles conflict resolution". @param {Element} element */
function ignoresPresentationRole(element) {
  return (
    safeDom.matches(element, "[tabindex], a[href], :is(button, input, select, textarea):enabled") ||
    safeDom.attributeNames(element).some((name) => GLOBAL_ARIA.test(name) && safeDom.attribute(element, name)?.trim())
  );
}

/** @param {Element} element */
function hasAuthorName(element) {
  return (
    ["aria-label", "title"].some((name) => safeDom.attribute(element, name)?.trim()) ||
    referencedBy(element, "aria-labelledby").some((label) => safeDom.text(label).trim() || hasOwnLabel(label))
  );
}

/** @param {Element} element */
function hasOwnLabel(element) {
  return ["aria-label", "alt", "title"].some((name) => safeDom.attribute(element, name)?.trim());
}

/** The first token of `role` that applies. @param {Element} element */
function explicitRole(element) {
  const tokens = safeDom.attribute(element, "role");
  if (!tokens) return undefined;
  for (const token of tokens.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).split(/[ \t\n\r\f]+/)) {
    const role = ROLE_SYNONYMS.get(token) ?? token;
    if (!ARIA_ROLES.has(role) && !/^doc-[a-z]+$/.test(role)) continue;
    if ((role === "form" || role === "region") && !hasAuthorName(element)) continue;
    return role === "none" && ignoresPresentationRole(element) ? undefined : role;
  }
  return undefined;
}

const tableRoleOf = cachedPerRead((/** @type {Element | null} */ table) => (table ? roleOf(table) : "none"));

/** @param {Element} element @param {string} tag */
function tablePartRole(element, tag) {
  const table = tableRoleOf(safeDom.closest(element, "table"));
  if (table === "none") return "none";
  if (table !== "table" && table !== "grid" && table !== "treegrid") return "generic";
  if (tag === "td") return table === "table" ? "cell" : "gridcell";
  if (tag !== "th") return tag === "tr" ? "row" : "rowgroup";
  const scope = safeDom.attribute(element, "scope")?.toLowerCase();
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const besideData = safeDom.matches(element, ":not(thead) > tr:has(> td:not(:empty)) > *");
  return besideData ? "rowheader" : "columnheader";
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  if (input.type === "checkbox" && input.hasAttribute("switch")) return "switch";
  const role = INPUT_ROLES.get(input.type) ?? "textbox";
  return (role === "textbox" || role === "searchbox") && input.list ? "combobox" : role;
}

/** @param {Element} element @param {string} tag */
function svgRole(element, tag) {
  if (!hasAuthorName(element) && !svgTitleOf(element)) return "generic";
  if (tag === "svg" || tag === "image") return "image";
  return SVG_SHAPE_TAGS.has(tag) ? "graphics-symbol" : "group";
}

/** @param {Element} element @param {string} tag @returns {string} */
function implicitRole(element, tag) {
  const parentIn = (/** @type {string} */ selector) =>
    flatClosest(flatParent(element), (ancestor) => safeDom.matches(ancestor, selector));
  switch (tag) {
    case "div":
    case "span":
      return "generic";
    case "a":
    case "area":
      return (safeDom.attribute(element, "href") ?? safeDom.attribute(element, "xlink:href")) === null
        ? "generic"
        : "link";
    case "td":
    case "th":
    case "tr":
    case "tbody":
    case "tfoot":
    case "thead":
      return tablePartRole(element, tag);
    case "input":
      return inputRole(/** @type {HTMLInputElement} */ (element));
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "img":
      return safeDom.attribute(element, "alt") === "" && !ignoresPresentationRole(element) ? "none" : "image";
    case "li": {
      const list = flatParent(element);
      return list && explicitRole(list) === "none" ? "none" : "listitem";
    }
    case "summary":
      return safeDom.matches(element, "details > summary:first-of-type") ? "button" : "generic";
    case "aside":
      return parentIn(SECTIONING_SELECTOR) && !hasAuthorName(element) ? "generic" : "complementary";
    case "header":
      return parentIn(`${SECTIONING_SELECTOR}, main, [role=main]`) ? "sectionheader" : "banner";
    case "footer":
      return parentIn(`${SECTIONING_SELECTOR}, main, [role=main]`) ? "sectionfooter" : "contentinfo";
    case "section":
      return hasAuthorName(element) ? "region" : "generic";
    case "form":
      return "form";
    default:
      return TAG_ROLES.get(tag) ?? (element instanceof SVGElement ? svgRole(element, tag) : "generic");
  }
}

/** @param {Element} element @returns {string} */
export function roleOf(element, tag = safeDom.tag(element)) {
  if (!safeDom.hasAttributes(element) && tag !== "body") return implicitRole(element, tag);
  const role = explicitRole(element) ?? implicitRole(element, tag);
  return (role === "generic" || role === "paragraph") && isEditingHost(element) ? "textbox" : role;
}
