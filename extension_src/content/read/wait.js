// Waits in one frame for a text or an element to reach a state.

// Style sheets and shadow roots change a page without a mutation that the document would see.
const UNOBSERVED_CHANGE_MS = 100;

/** @typedef {{text?: string, target?: Target, state: "visible" | "hidden" | "attached" | "detached"}} Presence */

/** @param {string} text @param {string} inWord @param {string} betweenWords what may come between its characters */
function textMatcher(text, inWord, betweenWords) {
  const literal = (/** @type {string} */ char) => char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const words = comparableText(text)
    .split(" ")
    .map((word) => [...word].map(literal).join(inWord));
  const pattern = new RegExp(words.join(betweenWords), "iu");
  return (/** @type {string} */ candidate) => pattern.test(candidate);
}

/** The elements that have it, and the first that shows it. @param {Presence} wanted */
function awaitedElements({ text, target }) {
  // The edge of a box leaves no space in the markup, and in what shows it may fall within a word.
  const [hasText, reads] = [textMatcher(text ?? "", "", "\\s*"), textMatcher(text ?? "", "[\\n\\t]*", "\\s+")];
  const showsText = (/** @type {Element} */ element) => !text || reads(safeText(element, Number.POSITIVE_INFINITY));
  if (target) {
    const found = findAll(target).filter(showsText);
    return { found, shown: found.find(isVisible) };
  }
  /** @type {SearchScope[]} */
  const scopes = [document];
  elementsUnder(document, (root) => scopes.push(root));
  const found = scopes.flatMap((scope) => [
    ...holdersOfText(scope, hasText),
    ...[...queryScope(scope, "input:is([type=submit], [type=button], [type=reset])")].filter(showsText),
  ]);
  const shown = found.find((element) => isVisible(element) && showsText(element));
  const hasSpaces = textMatcher(text ?? "", "", "\\s+");
  return { found: found.filter((element) => hasSpaces(safeDom.text(element)) || showsText(element)), shown };
}

/** @param {Presence} wanted @returns {(() => string) | undefined} a description of what is there instead, if anything */
function unmetPresence(wanted) {
  const { state, target } = wanted;
  const { found, shown } = awaitedElements(wanted);
  const match = state === "visible" || state === "hidden" ? shown : found[0];
  const textOf = (/** @type {Element | null | undefined} */ element) =>
    quote(element ? clipText(comparableText(safeText(element, 300)), 300) : "");
  if (state === "hidden" || state === "detached") {
    if (match) return () => `It is still there, with the text ${textOf(match)}.`;
    // What has not been parsed yet is not gone.
    return document.readyState === "loading" ? () => "The page is still loading." : undefined;
  }
  if (match) return undefined;
  if (found.length) return () => "It is in the page, but hidden.";
  return () => {
    const other = target && findAll(target)[0];
    return other ? `The element shows ${textOf(other)}.` : `The page shows ${textOf(document.documentElement)}.`;
  };
}

/** Resolves at the next mutation, or after `ms`. @param {number} ms */
async function nextMutation(ms) {
  const { promise, resolve } = Promise.withResolvers();
  const observer = new MutationObserver(resolve);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  await Promise.race([promise, sleep(ms)]);
  observer.disconnect();
}

/** Answers as soon as the state is reached, or at `until` with what was seen instead. */
operations.awaitPresence = async (/** @type {Presence & {until: number}} */ wanted, call) => {
  for (;;) {
    const started = Date.now();
    const instead = whileReading(() => unmetPresence(wanted));
    if (!instead) return { met: true };
    if (Date.now() >= wanted.until || call.isOver) return { met: false, seen: whileReading(instead) };
    const cost = Date.now() - started;
    const mutation = nextMutation(Math.min(UNOBSERVED_CHANGE_MS, wanted.until - Date.now()));
    // On a large page that never rests, looking must not take all of the page's time.
    await Promise.all([mutation, cost > 2 && sleep(Math.min(cost * 2, wanted.until - Date.now()))]);
  }
};

/** A frame that does not answer cannot be told from the others, and counts as shown. */
operations.showsFrame = async ({ frameId }) => {
  if (!frameElementOf(frameId)) await pairFrames();
  const frame = frameElementOf(frameId);
  return !frame || whileReading(() => isVisible(frame));
};
