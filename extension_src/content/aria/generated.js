// Text that CSS adds with ::before and ::after (CSS Generated Content 3).

const MANY_STYLE_RULES = 100;
const CONTENT_TOKEN = /"((?:[^"\\]|\\.)*)"|([a-z-]+)\(((?:"(?:[^"\\]|\\.)*"|[^)])*)\)|\//gs;

/** A counter's value in a pseudo-element, by CSS Lists 3, "Automatic numbering".
 * @param {string} name @param {Element} owner @param {string} pseudo */
function counterValue(name, owner, pseudo) {
  /** @type {{value: number, depth: number}[]} */
  let scopes = [];
  /** @type {[Element, string, number][]} */
  const stack = [[document.documentElement, "", 0]];
  for (let item = stack.pop(); item; item = stack.pop()) {
    const [element, part, depth] = item;
    const style = getComputedStyle(element, part);
    if (style.display === "none" || (part && style.content === "none")) continue;
    const amount = (/** @type {string} */ list) => {
      const words = list.split(" ");
      return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : undefined;
    };
    const [reset, increment, set] = [style.counterReset, style.counterIncrement, style.counterSet].map(amount);
    scopes = scopes.filter((scope) => scope.depth <= depth);
    if (reset !== undefined || (!scopes.length && (increment ?? set) !== undefined)) {
      scopes.push({ value: reset ?? 0, depth });
    }
    const scope = scopes.at(-1);
    if (scope) scope.value = set ?? scope.value + (increment ?? 0);
    if (element === owner && part === pseudo) return scope?.value ?? 0;
    if (part) continue;
    stack.push([element, "::after", depth + 1]);
    for (const child of flatChildren(element).filter(isElementNode).reverse()) stack.push([child, "", depth + 1]);
    stack.push([element, "::before", depth + 1]);
  }
  return 0;
}

// Asking for a pseudo-element's style is the slowest step of a name, and plain data pages have no rule for any.
const mayGenerateText = oncePerReading((/** @type {Document | ShadowRoot} */ root) => {
  if (root !== document) return true;
  try {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    if (sheets.reduce((sum, { cssRules }) => sum + cssRules.length, 0) > MANY_STYLE_RULES) return true;
    return sheets.some(({ cssRules }) =>
      [...cssRules].some(({ cssText }) => /::(before|after)|^@import/.test(cssText)),
    );
  } catch {
    // The rules of a sheet from another origin cannot be read.
    return true;
  }
});

/** @param {Element} element @param {string} text what is between its ::before and its ::after */
function withGeneratedText(element, text, tag = safeDom.tag(element)) {
  if (!tag.includes("-") && !mayGenerateText(safeDom.root(element))) return text;
  return generatedText(element, "::before") + text + generatedText(element, "::after");
}

/** @param {Element} element @param {"::before" | "::after"} pseudo */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  let text = "";
  let alternative = false;
  for (const [token, string, call, argument = ""] of content.matchAll(CONTENT_TOKEN)) {
    if (token === "/") {
      text = "";
      alternative = true;
    } else if (string !== undefined) {
      text += string.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis, (_, code, character) =>
        code ? String.fromCodePoint(Number.parseInt(code, 16)) : character,
      );
    } else if (call === "attr") text += safeDom.attribute(element, argument.trim()) ?? "";
    else if (call === "counter" && alternative) text += counterValue(argument.split(",")[0] ?? "", element, pseudo);
  }
  // Icon fonts draw with private-use characters, which say nothing as text.
  text = text.replace(/\p{Co}/gu, "");
  return text && (alternative || style.display !== "inline") ? ` ${text} ` : text;
}
