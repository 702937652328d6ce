// In a popup's tab: shows the document that the opener has written (written-document.js), runs its scripts, and tells
// the opener what is done in it. `document.write` is of no use here, as it would remove the listeners of the hooks.

import { tell } from "../channel.js";
import { dispatchOnWindow, listen, replace } from "../patching.js";
import { controlStateOf, isCheckable, setControlState } from "./control-state.js";
import { OPENER, sendToWindow } from "./remote-window.js";

/** @import { WrittenDocument, WrittenElement } from "../../shared/hook-messages.js" */

/** @type {Map<number, {element: Element, copy?: WrittenElement}>} Each element, and the copy that it last showed. */
let shownElements = new Map();
/** @type {WeakMap<EventTarget, number>} */
const writtenIds = new WeakMap();
/** Scripts run in order, and the load events after them. */
let scriptQueue = Promise.resolve();
let loadsFired = 0;
let printing = false;

/** A real window would wait in its print dialog, so the `close()` that follows is to be ignored. */
export function isPrinting() {
  return printing;
}

/** @param {WrittenDocument} written */
export function showWrittenDocument({ root, baseUrl, blocksScripts, loads }) {
  if (!shownElements.size) hookWrittenPopup();
  const head = root.children.find((child) => typeof child !== "string" && child.tag === "head");
  /** @type {(id: number, tag: string, attributes: Record<string, string>) => WrittenElement} */
  const inHead = (id, tag, attributes) => ({ id, namespace: root.namespace, tag, attributes, children: [] });
  if (typeof head === "object") {
    head.children.unshift(inHead(-1, "base", { href: baseUrl }));
    const policy = { "http-equiv": "Content-Security-Policy", content: "script-src 'none'" };
    if (blocksScripts) head.children.unshift(inHead(-2, "meta", policy));
  }
  const before = shownElements;
  shownElements = new Map();
  showChildren(document, [root], undefined, before);
  if (loads === loadsFired) return;
  loadsFired = loads;
  scriptQueue = scriptQueue.then(() => {
    document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
    dispatchOnWindow(new Event("load"));
  });
}

/**
 * Only what the opener has changed is touched, so the focus, typed text and the work of the popup's scripts stay.
 * @param {ParentNode} parent @param {WrittenElement["children"]} children
 * @param {WrittenElement["children"] | undefined} lastChildren @param {typeof shownElements} before
 */
function showChildren(parent, children, lastChildren, before) {
  const outline = (/** @type {typeof lastChildren} */ list) =>
    JSON.stringify(list?.map((child) => (typeof child === "string" ? child : child.id)));
  const nodes = children.map((child) => (typeof child === "string" ? child : elementFor(child, before)));
  if (outline(children) !== outline(lastChildren)) {
    const kept = new Set(nodes);
    for (const node of [...parent.childNodes]) if (!kept.has(/** @type {Element} */ (node))) node.remove();
    let next = parent.firstChild;
    for (const node of nodes) {
      if (node === next) next = node.nextSibling;
      else parent.insertBefore(typeof node === "string" ? new Text(node) : node, next);
    }
  }
  for (const [index, copy] of children.entries()) {
    if (typeof copy === "string") continue;
    const element = /** @type {Element} */ (nodes[index]);
    const last = before.get(copy.id)?.copy;
    if (copy.tag !== "script") showChildren(element, copy.children, last?.children, before);
    else if (!last) scriptQueue = scriptQueue.then(() => runScript(element, copy));
    if (copy.given && copy.given.revision !== last?.given?.revision) setControlState(element, copy.given.state);
  }
}

/** @param {WrittenElement} copy @param {typeof shownElements} before */
function elementFor(copy, before) {
  const { element = document.createElementNS(copy.namespace, copy.tag), copy: last } = before.get(copy.id) ?? {};
  shownElements.set(copy.id, { element, copy });
  writtenIds.set(element, copy.id);
  // A script stays empty until its turn.
  if (copy.tag !== "script") setAttributes(element, copy.attributes, last?.attributes);
  return element;
}

/** @param {Element} element @param {Record<string, string>} attributes @param {Record<string, string>} last */
function setAttributes(element, attributes, last = {}) {
  for (const name of Object.keys(last)) if (!Object.hasOwn(attributes, name)) element.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) {
    // The parser accepts names that `setAttribute` throws for.
    if (last[name] !== value && /^[a-z_][\w:.-]*$/i.test(name)) element.setAttribute(name, value);
  }
}

/** @param {Element} placeholder @param {WrittenElement} copy @returns {Promise<void>} */
function runScript(placeholder, { attributes, children }) {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    setAttributes(script, attributes);
    script.text = children.join("");
    for (const type of ["load", "error"]) script.addEventListener(type, () => resolve());
    placeholder.replaceWith(script);
    // No event comes for a script that the browser does not fetch.
    const isFetched = script.src && !script.noModule && /^$|script$|^module$/i.test(script.type);
    if (!isFetched || !script.isConnected) resolve();
  });
}

function hookWrittenPopup() {
  replace(window, "print", () => () => {
    printing = true;
    tell("popupLimit", "print");
  });
  for (const type of ["click", "input", "change", "submit"]) listen(type, forwardEvent);
}

/** @param {Event} event */
function forwardEvent(event) {
  const { target, type } = event;
  const id = target && writtenIds.get(target);
  if (!id || !(target instanceof Element)) return;
  // These lead nowhere, and are the opener's to handle. Its `preventDefault` would come too late.
  const leadsNowhere =
    type === "submit" ? !target.getAttribute("action") : type === "click" && target.closest('a[href="#"]');
  if (leadsNowhere) event.preventDefault();
  // A label's click is followed by its control's, and the opener makes a checkbox's other events from its click.
  const control = target.closest("label")?.control;
  if (type === "click" ? control && !control.contains(target) : isCheckable(target)) return;
  const state = type === "click" && !isCheckable(target) ? undefined : controlStateOf(target);
  sendToWindow(OPENER, { kind: "event", data: { id, type, state } });
}
