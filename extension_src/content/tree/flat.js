// The flat tree: the page as it is rendered, with shadow roots and slots resolved.

/** @type {(prototype: object, name: string) => (...args: any[]) => any} */
const unclobbered = (prototype, name) => {
  const { get, value } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
  return Function.prototype.call.bind(get ?? value);
};

/** A form's fields shadow its own properties (`<input name="id">`), so unknown nodes are read through prototypes. */
const safeDom = {
  /** @type {(node: Node) => number} */
  type: unclobbered(Node.prototype, "nodeType"),
  /** @type {(node: Node) => Node | null} */
  parent: unclobbered(Node.prototype, "parentNode"),
  /** @type {(node: Node) => Node | null} */
  first: unclobbered(Node.prototype, "firstChild"),
  /** @type {(node: Node) => Node | null} */
  next: unclobbered(Node.prototype, "nextSibling"),
  /** @type {(node: Node) => NodeListOf<ChildNode>} */
  children: unclobbered(Node.prototype, "childNodes"),
  /** @type {(node: Node) => string} */
  text: unclobbered(Node.prototype, "textContent"),
  /** @type {(node: Node) => boolean} */
  connected: unclobbered(Node.prototype, "isConnected"),
  /** @type {(node: Node) => Document | ShadowRoot} */
  root: unclobbered(Node.prototype, "getRootNode"),
  /** @type {(node: Node, other: Node) => number} */
  position: unclobbered(Node.prototype, "compareDocumentPosition"),
  /** @type {(element: Element) => string} */
  tag: unclobbered(Element.prototype, "localName"),
  /** @type {(element: Element, name: string) => string | null} */
  attribute: unclobbered(Element.prototype, "getAttribute"),
  /** @type {(element: Element) => string[]} */
  attributeNames: unclobbered(Element.prototype, "getAttributeNames"),
  /** @type {(element: Element) => boolean} */
  hasAttributes: unclobbered(Element.prototype, "hasAttributes"),
  /** @type {(element: Element, selector: string) => boolean} */
  matches: unclobbered(Element.prototype, "matches"),
  /** @type {(element: Element, selector: string) => Element | null} */
  closest: unclobbered(Element.prototype, "closest"),
  /** @type {(element: Element, selector: string) => NodeListOf<Element>} */
  all: unclobbered(Element.prototype, "querySelectorAll"),
  /** @type {(element: Element) => DOMRect} */
  rect: unclobbered(Element.prototype, "getBoundingClientRect"),
  /** @type {(element: Element) => boolean} */
  rendered: unclobbered(Element.prototype, "checkVisibility"),
};

// Asking the browser for a closed root is slow, and only these and custom elements can have one.
const SHADOW_HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** @param {Node} node @returns {node is Element} */
function isElementNode(node) {
  return safeDom.type(node) === 1;
}

/** @param {Node} node @returns {node is Text} text or CDATA */
function isTextNode(node) {
  const type = safeDom.type(node);
  return type === 3 || type === 4;
}

/** @param {Element} element @returns {ShadowRoot | null} */
function hostedRoot(element, tag = safeDom.tag(element)) {
  return SHADOW_HOST_TAGS.has(tag) || tag.includes("-") ? (shadowRootOf(element) ?? null) : null;
}

/** @param {Node} node @returns {Node[]} */
function childNodesOf(node) {
  const children = [];
  for (let child = safeDom.first(node); child; child = safeDom.next(child)) children.push(child);
  return children;
}

/** @param {Node} node @returns {Node[]} elements and text, in rendered order */
function flatChildren(node, tag = isElementNode(node) ? safeDom.tag(node) : "") {
  if (tag === "slot" && node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return [...assigned];
  }
  return childNodesOf(hostedRoot(/** @type {Element} */ (node), tag) ?? node);
}

/** @param {Node} node @returns {Element | null} */
function flatParent(node) {
  const parent = safeDom.parent(node);
  if (!parent) return null;
  if (!isElementNode(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = hostedRoot(parent);
  if (!root) return parent;
  // `assignedSlot` is null where the root is closed.
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element or its nearest flat ancestor that passes.
 * @param {Element | null} element @param {(element: Element) => unknown} test */
function flatClosest(element, test) {
  let current = element;
  while (current && !test(current)) current = flatParent(current);
  return current;
}

/** @param {Node} ancestor @param {Node} node */
function flatContains(ancestor, node) {
  return ancestor === node || flatClosest(flatParent(node), (element) => element === ancestor) !== null;
}

/** The text as it is laid out, without hidden parts. @param {Element} element */
function laidOutText(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: the layout is what is asked for
  return element instanceof HTMLElement ? element.innerText : safeDom.text(element);
}

/** @type {Map<unknown, any> | null} */
let readingCache = null;

/** Runs code that only reads the page, so that costly look-ups are made once.
 * @template T @param {() => T} read @returns {T} */
function whileReading(read) {
  if (readingCache) return read();
  readingCache = new Map();
  try {
    return read();
  } finally {
    readingCache = null;
  }
}

/** @template K, T @param {(key: K) => T} compute @returns {(key: K) => T} `compute`, cached within `whileReading` */
function oncePerReading(compute) {
  return (key) => {
    if (!readingCache) return compute(key);
    let known = readingCache.get(compute);
    if (!known) {
      known = new Map();
      readingCache.set(compute, known);
    }
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/** Collapses and trims ASCII white space. A no-break space is part of a name. @param {string} text */
function collapseSpace(text) {
  return text.replace(/[ \t\n\r\f]+/g, " ").replace(/^ | $/g, "");
}

/** @param {string} text @param {number} length */
function clipText(text, length) {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
