// The values of CSS counters, which no API gives. They follow CSS Lists 3, "Automatic numbering".

import { cachedPerRead } from "../core/read-cache.js";
import { flatChildren, flatClosest } from "../dom/flat-tree.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { mayHaveGeneratedText } from "./generating-rules.js";

// Counting has to start at the top, and must not hold up a snapshot far down a long page.
const MOST_COUNTED_BOXES = 10_000;

/** @param {string} list the value of `counter-reset` or the like @param {string} name */
function amountIn(list, name) {
  const words = list.split(" ");
  return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : undefined;
}

/** Each pseudo-element in order, with the values of the nested counters of that name.
 * @param {Element} root @param {string} name @returns {Generator<[Element, string, number[]]>} */
function* countFrom(root, name) {
  /** @type {{value: number, depth: number}[]} */
  let scopes = [];
  /** @type {[Element, string, number][]} */
  const stack = [[root, "", 0]];
  for (let item = stack.pop(), count = 0; item && count < MOST_COUNTED_BOXES; item = stack.pop(), count++) {
    const [element, pseudo, depth] = item;
    const style = getComputedStyle(element, pseudo);
    if (style.display === "none" || (pseudo && style.content === "none")) continue;
    const [reset, increment, set] = [style.counterReset, style.counterIncrement, style.counterSet].map((list) =>
      amountIn(list, name),
    );
    scopes = scopes.filter((scope) => scope.depth < depth || (scope.depth === depth && reset === undefined));
    if (reset !== undefined || (!scopes.length && (increment ?? set) !== undefined)) {
      scopes.push({ value: reset ?? 0, depth });
    }
    const scope = scopes.at(-1);
    if (scope) scope.value = set ?? scope.value + (increment ?? 0);
    if (pseudo) {
      yield [element, pseudo, scopes.map(({ value }) => value)];
      continue;
    }
    const generates = mayHaveGeneratedText(element, safeDom.tag(element));
    if (generates) stack.push([element, "::after", depth + 1]);
    for (const child of flatChildren(element).filter(isElementNode).reverse()) stack.push([child, "", depth + 1]);
    if (generates) stack.push([element, "::before", depth + 1]);
  }
}

const counting = cachedPerRead((/** @type {string} */ name) =>
  cachedPerRead((/** @type {Element} */ root) => ({
    rest: countFrom(root, name),
    /** @type {Record<string, Map<Element, number[]>>} */
    known: { "::before": new Map(), "::after": new Map() },
  })),
);

/** The nested counters of a name in a pseudo-element, outermost first; undefined if it is too far to count.
 * @param {string} name @param {Element} owner @param {string} pseudo @param {boolean} nested whether the outer ones matter */
export function counterValues(name, owner, pseudo, nested) {
  const resets = (/** @type {Element} */ element) =>
    amountIn(getComputedStyle(element).counterReset, name) !== undefined;
  const { rest, known } = counting(name)((!nested && flatClosest(owner, resets)) || document.documentElement);
  while (!known[pseudo]?.has(owner)) {
    const next = rest.next();
    if (next.done) return undefined;
    known[next.value[1]]?.set(next.value[0], next.value[2]);
  }
  return known[pseudo]?.get(owner);
}
