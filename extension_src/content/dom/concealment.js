// Takes named secrets out of what the page shows. Masking a result is not enough for them: a screenshot has no text to
// mask, and whether a search or a selector matches would tell one character after another.

import { Failure } from "../../shared/failure.js";
import { hasNamedSecrets, holdsNamedSecret, maskNamedSecrets } from "../core/named-secrets.js";
import { cachedPerRead } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { flatParent } from "./flat-tree.js";
import { elementsUnder } from "./query.js";
import { isElementNode, isTextNode, safeDom } from "./safe-dom.js";
import { codeBoxes, rememberSecret } from "./secrets.js";

/** @import { SearchScope } from "./query.js" */

const SHOWN_ATTRIBUTES = ["title", "alt", "placeholder", "label", "aria-label", "aria-description", "aria-valuetext"];
// Their text is not for reading, and the page may need it as it is.
const DATA_ELEMENTS = "script, style, textarea";
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
export const TEXT_SECURITY = "-webkit-text-security";

/** @type {WeakSet<Element>} */
const dotted = new WeakSet();
/** @type {MutationObserver | undefined} */
let observer;

onRelease(() => observer?.disconnect());

/** Draws an element's text as dots, whatever its type or its style becomes. @param {Element} element */
export function drawAsDots(element) {
  dotted.add(element);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) rememberSecret(element);
  const { style } = /** @type {HTMLElement} */ (element);
  if (!style.getPropertyPriority(TEXT_SECURITY)) style.setProperty(TEXT_SECURITY, "disc", "important");
}

/** @param {Text} node */
function concealText(node) {
  if (!holdsNamedSecret(node.data)) return;
  const parent = flatParent(node);
  if (parent && safeDom.matches(parent, DATA_ELEMENTS)) return;
  // An editor would save the change.
  if (parent instanceof HTMLElement && parent.isContentEditable) drawAsDots(parent);
  else node.data = maskNamedSecrets(node.data);
}

/** @param {Element} element */
function concealElement(element) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (dotted.has(element) || (isField && holdsNamedSecret(element.value))) drawAsDots(element);
  for (const name of safeDom.attributeNames(element)) {
    const value = SHOWN_ATTRIBUTES.includes(name) && safeDom.attribute(element, name);
    if (value && holdsNamedSecret(value)) Element.prototype.setAttribute.call(element, name, maskNamedSecrets(value));
  }
}

/** @param {SearchScope} scope */
function concealUnder(scope) {
  const roots = [scope];
  const elements = elementsUnder(scope, (root) => {
    roots.push(root);
    observer?.observe(root, OBSERVED);
  });
  elements.forEach(concealElement);
  for (const root of roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) concealText(/** @type {Text} */ (texts.currentNode));
  }
}

/** An observer runs before the page is next drawn or read. @param {MutationRecord[]} records */
function onMutations(records) {
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "childList" ? addedNodes : [target]) {
      if (isTextNode(node)) concealText(node);
      if (!isElementNode(node)) continue;
      concealElement(node);
      if (type === "childList") concealUnder(node);
    }
  }
}

/** Looks through the whole document, as no mutation tells of a field's new value, and from then on at what changes. */
export function concealInDocument() {
  observer ??= new MutationObserver(onMutations);
  observer.observe(document, OBSERVED);
  concealUnder(document);
  codeBoxes().forEach(drawAsDots);
}

/** Where it cannot be taken out: in the `value` attribute that React keeps equal to a field's value, for one. */
const isSecretInMarkup = cachedPerRead((/** @type {void} */ _) =>
  elementsUnder(document).some(
    (element) =>
      safeDom.attributeNames(element).some((name) => holdsNamedSecret(safeDom.attribute(element, name) ?? "")) ||
      (safeDom.matches(element, DATA_ELEMENTS) && holdsNamedSecret(safeDom.text(element))),
  ),
);

/** Before an agent's selector is used. The refusal does not depend on what it guesses. @param {string} [css] None for XPath. */
export function checkSelector(css) {
  // A comment may stand between an operator's two characters.
  if (!hasNamedSecrets() || (css !== undefined && !/[~|^$*/]=/.test(css)) || !isSecretInMarkup()) return;
  throw new Failure(
    "restricted_page",
    "this page's markup holds a named secret, so XPath and tests of a part of an attribute are refused. Use a ref or a name.",
  );
}
