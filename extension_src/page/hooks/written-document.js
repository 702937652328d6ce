// The document of a popup that its opener writes into. The opener gets an inert document of its own process, and each
// change to that is copied to the popup's tab, where written-popup.js shows it.

import { controlStateOf, isCheckable, setControlState } from "./control-state.js";

/** @import { WrittenDocument, WrittenElement, WrittenEvent } from "../../shared/hook-messages.js" */

const HTML = "http://www.w3.org/1999/xhtml";
// No observer tells of a control's new `value` or `checked`.
const POLL_MS = 100;

/** @type {boolean | undefined} */
let allowsInlineScripts;

/** A real popup inherits the opener's Content Security Policy, and a tab does not. */
function policyAllowsInlineScripts() {
  try {
    const probe = document.createElement("div");
    probe.setAttribute("onclick", ";");
    return probe.onclick !== null;
  } catch {
    return false; // The policy requires Trusted Types.
  }
}

/** @param {{send: (copy: WrittenDocument) => void, onLoad: () => void, isGone: () => boolean}} popup */
export function createWrittenDocument({ send, onLoad, isGone }) {
  const written = document.implementation.createHTMLDocument();
  /** @type {WeakMap<Element, number>} */
  const ids = new WeakMap();
  /** @type {Map<number, Element>} */
  const elements = new Map();
  /** @type {WeakMap<Element, string | undefined>} Each control's state in the tab, as JSON. */
  const statesInTab = new WeakMap();
  /** @type {WeakMap<Element, WrittenElement["given"]>} */
  const givenStates = new WeakMap();
  let lastId = 0;
  let revision = 0;
  let loads = 0;

  /** @param {Element} element */
  function differsInTab(element) {
    return JSON.stringify(controlStateOf(element)) !== statesInTab.get(element);
  }

  /** @param {Element} element @returns {WrittenElement} */
  function copyOf(element) {
    const id = ids.get(element) ?? ++lastId;
    ids.set(element, id);
    elements.set(id, element);
    const attributes = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
    const hasScript = Object.entries(attributes).some(
      ([name, value]) => name.startsWith("on") || name === "srcdoc" || /^\s*javascript:/i.test(value),
    );
    if (hasScript || element.localName === "script") allowsInlineScripts ??= policyAllowsInlineScripts();
    const children = [...element.childNodes].flatMap(
      /** @returns {WrittenElement["children"]} */
      (child) => (child instanceof Element ? [copyOf(child)] : child instanceof Text ? [child.data] : []),
    );
    const state = controlStateOf(element);
    if (state !== undefined && differsInTab(element)) givenStates.set(element, { state, revision: ++revision });
    statesInTab.set(element, JSON.stringify(state));
    const given = givenStates.get(element);
    return { id, namespace: element.namespaceURI ?? HTML, tag: element.localName, attributes, children, given };
  }

  function sendCopy() {
    elements.clear();
    if (!written.documentElement) return;
    const root = copyOf(written.documentElement);
    const base = written.querySelector("base[href]")?.getAttribute("href") ?? "";
    const baseUrl = URL.canParse(base, document.baseURI) ? new URL(base, document.baseURI).href : document.baseURI;
    send({ root, baseUrl, blocksScripts: allowsInlineScripts === false, loads });
  }

  function sendChangedControls() {
    if ([...elements.values()].some(differsInTab)) sendCopy();
  }

  const poll = setInterval(() => (isGone() ? clearInterval(poll) : sendChangedControls()), POLL_MS);
  new MutationObserver(sendCopy).observe(written, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  written.close = () => {
    Document.prototype.close.call(written);
    loads++;
    queueMicrotask(sendCopy);
    setTimeout(onLoad);
  };

  return {
    document: written,
    /** Runs the listeners that the opener has added to its own nodes. @param {WrittenEvent} event From the tab. */
    dispatch({ id, type, state }) {
      const element = elements.get(id);
      if (!element) return;
      if (state !== undefined) {
        statesInTab.set(element, JSON.stringify(state));
        // The click toggles a checkbox here too, and brings its `input` and `change`.
        if (!isCheckable(element)) setControlState(element, state);
        else if (element.type === "checkbox") element.checked = !state;
      }
      element.dispatchEvent(new (type === "click" ? MouseEvent : Event)(type, { bubbles: true, cancelable: true }));
      queueMicrotask(sendChangedControls);
    },
  };
}
