// How locators compare text, by Playwright's rules.

/** @typedef {string | {source: string, flags: string}} WantedText */

/** @param {string} text */
function spacedText(text) {
  return comparableText(text.replace(/[\u200b\u00ad]/g, ""));
}

/** A string matches any part of the text in any case, or with `exact` all of it.
 * @param {WantedText} wanted @param {boolean} [exact] @param {(text: string) => string} tidy
 * @returns {(text: string) => boolean} */
function textTest(wanted, exact, tidy = spacedText) {
  if (typeof wanted !== "string") {
    const pattern = new RegExp(wanted.source, wanted.flags);
    return (text) => text.search(pattern) >= 0; // Unlike `test`, this has no memory under the g flag.
  }
  const whole = tidy(wanted);
  const part = whole.toLowerCase();
  return exact ? (text) => tidy(text) === whole : (text) => tidy(text).toLowerCase().includes(part);
}

/** @param {Node} node */
function holdsNoText(node) {
  return isElementNode(node) && (/^(script|style|noscript|head)$/.test(safeDom.tag(node)) || isOurs(node));
}

/** Text content with that of shadow roots, and a button's value. @type {(node: Node) => string} */
const locatorText = oncePerReading((/** @type {Node} */ node) => {
  if (isTextNode(node)) return node.data;
  if (holdsNoText(node)) return "";
  if (node instanceof HTMLInputElement) return node.type === "submit" || node.type === "button" ? node.value : "";
  return textHolders(node).map(locatorText).join("");
});

/** @param {Node} node */
function textHolders(node) {
  const root = isElementNode(node) && hostedRoot(node);
  return root ? [...childNodesOf(node), root] : childNodesOf(node);
}

/** Whether the element is the smallest that has the text. @param {Element} element @param {(text: string) => boolean} test */
function isSmallestWithText(element, test) {
  if (!test(locatorText(element)) || safeDom.closest(element, "head") || holdsNoText(element)) return false;
  const holders = textHolders(element).filter((node) => isElementNode(node) || node instanceof ShadowRoot);
  return !holders.some((holder) => !holdsNoText(holder) && test(locatorText(holder)));
}

/** Whether a run of text directly in the element passes. @param {Element} element @param {(text: string) => boolean} test */
function hasOwnText(element, test) {
  if (element instanceof HTMLInputElement) return test(locatorText(element));
  const pieces = childNodesOf(element).map((node) => (isTextNode(node) ? node.data : isElementNode(node) ? "\0" : ""));
  return !holdsNoText(element) && !safeDom.closest(element, "head") && pieces.join("").split("\0").some(test);
}

/** @param {Element} element */
function labelTexts(element) {
  const referenced = referencedBy(element, "aria-labelledby");
  if (referenced.length) return referenced.map(locatorText);
  const stated = safeDom.attribute(element, "aria-label");
  if (stated?.trim()) return [stated];
  return LABELABLE_TAGS.has(safeDom.tag(element)) ? labelsOf(element).map(locatorText) : [];
}
