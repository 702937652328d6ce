// Accessible names. Step numbers are those of Accessible Name and Description Computation 1.2.

import { withReadCache } from "../core/read-cache.js";
import { collapseSpace, hasLetterOrDigit } from "../core/text.js";
import { isBehindPopup } from "../dom/behind-popup.js";
import { flatChildren } from "../dom/flat-tree.js";
import { childWithTag, LABELABLE_TAGS, labelsOf, referencedBy, svgTitleOf } from "../dom/labels.js";
import { isOurs } from "../dom/own-nodes.js";
import { isElementNode, isTextNode, laidOutText, safeDom } from "../dom/safe-dom.js";
import { isSecret, shownText } from "../dom/secrets.js";
import { CHILDLESS_TAGS, renderedChildren, UNRENDERED_TAGS } from "../dom/visibility.js";
import { withGeneratedText } from "./generated.js";
import { RANGE_ROLES, roleOf } from "./roles.js";
import { rangeValue } from "./states.js";

export const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader comment gridcell heading link menuitem menuitemcheckbox menuitemradio option radio
   row rowheader switch tab tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);
const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["figure", "figcaption"],
  ["table", "caption"],
]);
const VALUE_ROLES = ["textbox", "searchbox", "combobox", "listbox"];
const DEEPEST_NAME = 200;

/**
 * @typedef {object} Naming
 * @property {Set<Element>} visited
 * @property {boolean} referenced inside an aria-labelledby traversal
 * @property {boolean} withHidden the traversal started at a hidden element, so hidden ones count
 * @property {number} depth
 * @property {boolean} [withoutValues] what fields hold is left out
 */

/** @param {Element} element */
export function isHiddenFromNames(element) {
  const { display, visibility } = getComputedStyle(element);
  if (visibility !== "visible" || (display !== "contents" && !safeDom.rendered(element))) return true;
  const hider = safeDom.closest(element, '[aria-hidden="true"]');
  // A name stays the same while a popup is open.
  return hider !== null && !isBehindPopup(hider);
}

/** 2C: a control inside another's label stands for its value.
 * @param {Element} element @param {string} role @param {Naming} naming @returns {string | undefined} */
function embeddedValue(element, role, naming) {
  if (naming.withoutValues && (RANGE_ROLES.has(role) || VALUE_ROLES.includes(role))) return "";
  if (RANGE_ROLES.has(role)) return isSecret(element) ? "" : rangeValue(element);
  if (!VALUE_ROLES.includes(role)) return undefined;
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
    textAlternative(label, { ...naming, withHidden: isHiddenFromNames(label) });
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
export function contentText(element, naming, style = getComputedStyle(element), tag = safeDom.tag(element)) {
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
    if (label === element)
      return ownName(element, roleOf(element), inner, !naming.withoutValues || !VALUE_ROLES.includes(roleOf(element)));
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
  return (display === "inline" || display === "contents" || isHighlight(element, style)) && tag !== "br"
    ? text
    : ` ${text} `;
}

/** A list may box the letters that were searched for, in the middle of a word. @param {Element} element @param {CSSStyleDeclaration} style */
function isHighlight(element, { display, marginLeft, marginRight, paddingLeft, paddingRight }) {
  if (display !== "inline-block" || !safeDom.closest(element, "[role=option]")) return false;
  const isInText = [...(element.parentNode?.childNodes ?? [])].some((node) => isTextNode(node) && node.data.trim());
  const gaps = [marginLeft, marginRight, paddingLeft, paddingRight].map(Number.parseFloat);
  return isInText && gaps.reduce((sum, gap) => sum + gap) < 2;
}

/** The name of an element that is known to be shown, or with `withHidden` known not to be.
 * @param {Element} element @param {string} role */
export function computeName(
  element,
  role,
  withHidden = false,
  style = getComputedStyle(element),
  tag = safeDom.tag(element),
) {
  const naming = { visited: new Set([element]), referenced: false, withHidden, depth: 0 };
  const name =
    labelledByText(element, naming).trim() || ownName(element, role, naming, NAMED_BY_CONTENT.has(role), style, tag);
  return collapseSpace(name);
}

/** The accessible name. A hidden element gets the name that it would have if shown. @param {Element} element */
export function nameOf(element) {
  return withReadCache(() => computeName(element, roleOf(element), isHiddenFromNames(element)));
}

/** The name without anything that was entered in a field. @param {Element} element @param {string} role @param {boolean} fromContent */
export function nameWithoutValues(element, role, fromContent) {
  const naming = { visited: new Set([element]), referenced: false, withHidden: false, depth: 0, withoutValues: true };
  const hasContent = fromContent && !VALUE_ROLES.includes(role) && !RANGE_ROLES.has(role);
  return collapseSpace(labelledByText(element, naming).trim() || ownName(element, role, naming, hasContent));
}

/** A name such as an emoji says little, and a person reads the title. @param {Element} element @param {string} name */
export function titleOfSymbol(element, name) {
  const title = name && !hasLetterOrDigit(name) ? collapseSpace(safeDom.attribute(element, "title") ?? "") : "";
  return hasLetterOrDigit(title) ? title : "";
}
