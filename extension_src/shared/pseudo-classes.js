// The pseudo-classes that the browser does not match for DOM input in a background tab.

/** @typedef {"hover" | "focus" | "focus-within" | "focus-visible"} PseudoClass */

// Strings and escapes are matched first, so that `[title=":hover"]` and `.md\:hover` stay as they are.
const TOKENS = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|:(hover|focus(?:-within|-visible)?)(?![\w-])/gi;

/**
 * Makes each of these pseudo-classes in a selector match more.
 * @param {string} selector @param {(name: PseudoClass) => string[]} alternatives The selectors for what else it matches.
 */
export function widenPseudoClasses(selector, alternatives) {
  return selector.replace(TOKENS, (token, name) => {
    const others = name ? alternatives(name.toLowerCase()) : [];
    return others.length ? `:is(${token}, ${others.join(", ")})` : token;
  });
}
