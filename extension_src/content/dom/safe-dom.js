// Reading nodes whatever the page has named its elements.

/** @template Reader @param {object} prototype @param {string} name @returns {Reader} A function of the node. */
function fromPrototype(prototype, name) {
  const { get, value } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
  return /** @type {Reader} */ (Function.prototype.call.bind(get ?? value));
}

/** A form's fields shadow its own properties (`<input name="id">`), so unknown nodes are read through prototypes. */
export const safeDom = {
  /** @type {(node: Node) => number} */
  type: fromPrototype(Node.prototype, "nodeType"),
  /** @type {(node: Node) => Node | null} */
  parent: fromPrototype(Node.prototype, "parentNode"),
  /** @type {(node: Node) => Node | null} */
  first: fromPrototype(Node.prototype, "firstChild"),
  /** @type {(node: Node) => Node | null} */
  next: fromPrototype(Node.prototype, "nextSibling"),
  /** @type {(node: Node) => NodeListOf<ChildNode>} */
  children: fromPrototype(Node.prototype, "childNodes"),
  /** @type {(node: Node) => string} */
  text: fromPrototype(Node.prototype, "textContent"),
  /** @type {(node: Node) => boolean} */
  connected: fromPrototype(Node.prototype, "isConnected"),
  /** @type {(node: Node) => Document | ShadowRoot} */
  root: fromPrototype(Node.prototype, "getRootNode"),
  /** @type {(node: Node, other: Node) => number} */
  position: fromPrototype(Node.prototype, "compareDocumentPosition"),
  /** @type {(element: Element) => string} */
  tag: fromPrototype(Element.prototype, "localName"),
  /** @type {(element: Element, name: string) => string | null} */
  attribute: fromPrototype(Element.prototype, "getAttribute"),
  /** @type {(element: Element) => string[]} */
  attributeNames: fromPrototype(Element.prototype, "getAttributeNames"),
  /** @type {(element: Element) => boolean} */
  hasAttributes: fromPrototype(Element.prototype, "hasAttributes"),
  /** @type {(element: Element, selector: string) => boolean} */
  matches: fromPrototype(Element.prototype, "matches"),
  /** @type {(element: Element, selector: string) => Element | null} */
  closest: fromPrototype(Element.prototype, "closest"),
  /** @type {(element: Element, selector: string) => NodeListOf<Element>} */
  all: fromPrototype(Element.prototype, "querySelectorAll"),
  /** @type {(element: Element) => DOMRect} */
  rect: fromPrototype(Element.prototype, "getBoundingClientRect"),
  /** @type {(element: Element) => boolean} */
  rendered: fromPrototype(Element.prototype, "checkVisibility"),
};

/** @param {Node} node @returns {node is Element} */
export function isElementNode(node) {
  return safeDom.type(node) === 1;
}

/** @param {Node} node @returns {node is Text} text or CDATA */
export function isTextNode(node) {
  const type = safeDom.type(node);
  return type === 3 || type === 4;
}

/** @param {Node} node @returns {Node[]} */
export function childNodesOf(node) {
  const children = [];
  for (let child = safeDom.first(node); child; child = safeDom.next(child)) children.push(child);
  return children;
}

/** The text as it is laid out, without hidden parts. @param {Element} element */
export function laidOutText(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: the layout is what is asked for
  return element instanceof HTMLElement ? element.innerText : safeDom.text(element);
}
