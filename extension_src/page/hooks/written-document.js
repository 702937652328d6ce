// The document of a popup that its opener writes into. The opener gets an inert document of its own process, and each
// change to that is copied to the popup's tab, where written-popup.js shows it.

/** @import { WrittenDocument, WrittenElement, WrittenEvent } from "../../shared/hook-messages.js" */

const HTML = "http://www.w3.org/1999/xhtml";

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

/** @param {{send: (copy: WrittenDocument) => void, onLoad: () => void}} popup */
export function createWrittenDocument({ send, onLoad }) {
  const written = document.implementation.createHTMLDocument();
  /** @type {WeakMap<Element, number>} */
  const ids = new WeakMap();
  /** @type {Map<number, Element>} */
  const elements = new Map();
  let lastId = 0;
  let loads = 0;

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
    return { id, namespace: element.namespaceURI ?? HTML, tag: element.localName, attributes, children };
  }

  function sendCopy() {
    elements.clear();
    if (!written.documentElement) return;
    const root = copyOf(written.documentElement);
    const base = written.querySelector("base[href]")?.getAttribute("href") ?? "";
    const baseUrl = URL.canParse(base, document.baseURI) ? new URL(base, document.baseURI).href : document.baseURI;
    send({ root, baseUrl, blocksScripts: allowsInlineScripts === false, loads });
  }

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
    dispatch({ id, type, value }) {
      const element = elements.get(id);
      if (!element) return;
      // Through the prototype, as frameworks watch the element's own property and would miss the change.
      if (value !== undefined) Reflect.set(Object.getPrototypeOf(element), "value", value, element);
      element.dispatchEvent(new (type === "click" ? MouseEvent : Event)(type, { bubbles: true, cancelable: true }));
    },
  };
}
