// The `dom` tool: facts about each element that a target matches.

import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { withReadCache } from "../core/read-cache.js";
import { escapeMarkup } from "../core/text.js";
import { flatChildren, hostedRoot } from "../dom/flat-tree.js";
import { isOurs } from "../dom/own-nodes.js";
import { refOf } from "../dom/refs.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { HIDDEN_VALUE, isSecret, noteSecretsIn, shownText } from "../dom/secrets.js";
import { isVisible, renderedChildren, UNRENDERED_TAGS } from "../dom/visibility.js";
import { targetElements } from "../locator/targets.js";

/** @import { InspectArgs, Inspection } from "../../shared/protocol.js" */

const VOID_TAGS = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const USUAL_STYLES = `display visibility opacity position z-index width height overflow color background-color
  font-family font-size font-weight cursor pointer-events`.split(/\s+/);

/** @param {Element} element @returns {[string, string][]} its attributes, without secrets */
function safeAttributes(element) {
  return safeDom
    .attributeNames(element)
    .map((name) => [name, safeAttribute(element, name, safeDom.attribute(element, name) ?? "")]);
}

/** @param {Element} element @param {string} name @param {string} value */
export function safeAttribute(element, name, value) {
  if (!value || /^(type|name|id|autocomplete|placeholder)$/.test(name)) return value;
  const secret = isSecret(element) || safeDom.attribute(element, "type") === "password";
  const values = secret && "value" in element ? [element.value, safeDom.attribute(element, "value")] : [];
  // A frame's source may hold secret fields of its own. Its content is read through its frameId.
  return name === "srcdoc" || values.includes(value) ? `(${HIDDEN_VALUE})` : value;
}

/**
 * The element's HTML with its shadow roots, up to about `limit` characters.
 * @param {Node} root @param {number} limit @param {{shadowRoots?: boolean}} [options]
 */
export function safeHtml(root, limit, { shadowRoots = true } = {}) {
  let html = "";
  /** @type {(Node | string)[]} */
  const stack = [root];
  for (let node = stack.pop(); node !== undefined && html.length <= limit; node = stack.pop()) {
    if (typeof node === "string") html += node;
    else if (isTextNode(node)) html += shownText(node).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    else if (isElementNode(node) && !isOurs(node)) {
      const tag = safeDom.tag(node);
      const attributes = safeAttributes(node).map(([name, value]) => ` ${name}="${escapeMarkup(value)}"`);
      html += `<${tag}${attributes.join("")}>`;
      if (VOID_TAGS.has(tag)) continue;
      stack.push(`</${tag}>`);
      if (tag === "script" || tag === "style") stack.push(safeDom.text(node));
      else if (!isSecret(node)) for (const child of childNodesOf(node).reverse()) stack.push(child);
      const shadow = shadowRoots && hostedRoot(node, tag);
      if (!shadow) continue;
      stack.push("</template>", ...childNodesOf(shadow).reverse(), `<template shadowrootmode="${shadow.mode}">`);
    }
  }
  return html;
}

/** The text of the flat tree, with a line for each block. A hidden element gives the text that it holds.
 * @param {Element} root @param {number} limit
 * @param {{chosenOptions?: boolean}} [options] `chosenOptions`: a select gives only those. */
export function safeText(root, limit, { chosenOptions = false } = {}) {
  if (root instanceof HTMLInputElement || root instanceof HTMLTextAreaElement) {
    return root.value && isSecret(root) ? `(${HIDDEN_VALUE})` : root.value;
  }
  const withHidden = !isVisible(root);
  let atLineStart = true;
  let text = "";
  /** @type {(Node | string)[]} */
  const stack = [root];
  for (let node = stack.pop(); node !== undefined && text.length <= limit * 2; node = stack.pop()) {
    // Outside preformatted text, a line starts with neither a space nor another break.
    if (typeof node === "string") text += atLineStart ? node.trimStart() : node;
    else if (isTextNode(node)) text += shownText(node);
    atLineStart =
      typeof node === "string"
        ? node.endsWith("\n") || (atLineStart && !node.trim())
        : atLineStart && !isTextNode(node);
    if (typeof node === "string" || !isElementNode(node) || isOurs(node)) continue;
    const tag = safeDom.tag(node);
    const style = getComputedStyle(node);
    if (node !== root && (UNRENDERED_TAGS.has(tag) || (style.display === "none" && !withHidden))) continue;
    if (chosenOptions && node instanceof HTMLSelectElement) {
      stack.push(` ${[...node.selectedOptions].map(({ label }) => label).join(", ")} `);
      continue;
    }
    const inline = /^(inline|contents|ruby|none)/.test(style.display) && tag !== "br";
    const gap = inline ? "" : style.display === "table-cell" ? "\t" : "\n";
    stack.push(gap);
    for (const child of (tag === "select" ? flatChildren(node) : renderedChildren(node, tag, style)).reverse()) {
      if (!isTextNode(child)) stack.push(child);
      else if (withHidden || style.visibility === "visible") {
        stack.push(/^(pre|break)/.test(style.whiteSpace) ? child : shownText(child).replace(/[ \t\n\r\f]+/g, " "));
      }
    }
    if (gap === "\n") stack.push(gap);
  }
  return text.trim();
}

/** @param {Element} element @param {InspectArgs} request @param {number} room */
function factsAbout(element, { action, properties }, room) {
  switch (action) {
    case "html":
      return { html: safeHtml(element, room) };
    case "text":
      return { text: safeText(element, room) };
    case "attributes":
      return {
        attributes: Object.fromEntries(safeAttributes(element).filter(([name]) => properties?.includes(name) ?? true)),
      };
    case "styles": {
      const style = getComputedStyle(element);
      const dashed = (/** @type {string} */ name) =>
        name.startsWith("--") ? name : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      const names = properties ?? USUAL_STYLES;
      return { styles: Object.fromEntries(names.map((name) => [name, style.getPropertyValue(dashed(name))])) };
    }
    case "rect": {
      const box = safeDom.rect(element);
      const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((n) => Math.round(n * 100) / 100);
      return { x, y, width, height, visible: isVisible(element) };
    }
    default:
      return { tag: safeDom.tag(element), role: roleOf(element), name: nameOf(element) };
  }
}

/** @param {Element[]} elements @param {InspectArgs} request */
function inspectElements(elements, request) {
  return withReadCache(() => {
    if (request.action === "count") return [];
    if (/html|text|attributes/.test(request.action)) noteSecretsIn(document);
    const items = [];
    let room = request.chars;
    for (const element of elements.slice(0, request.limit ?? undefined)) {
      if (room < 0) break;
      const item = { ref: refOf(element), ...factsAbout(element, request, room) };
      room -= JSON.stringify(item).length;
      items.push(item);
    }
    return items;
  });
}

/** @param {InspectArgs} request @returns {Inspection} */
export function inspect(request) {
  const elements = targetElements(request.target);
  return { count: elements.length, items: inspectElements(elements, request) };
}
