// Makes a function of the page's from an agent's code.

import { Failure } from "../../shared/failure.js";

/** @import { PageFunction } from "../content-platform.js" */

/**
 * @template T
 * @typedef {{wrappedJSObject: T}} Xray Firefox's view of a page's object, with the way to the object itself.
 */

/** @type {boolean | undefined} */
let pageAllowsEval;

/**
 * The page's own function for `source`.
 * @param {string} source @param {(node: Node) => void} onInsert @returns {Promise<PageFunction>}
 */
export async function compile(source, onInsert) {
  const page = window;
  if (pageAllowsEval !== false) {
    try {
      const compiled = page.eval(`(${source})`);
      pageAllowsEval = true;
      return compiled;
    } catch (error) {
      if (/** @type {Error} */ (error).name === "SyntaxError") throw error;
      pageAllowsEval = false;
    }
  }
  // A script that a content script adds from a blob URL is exempt from the page's CSP.
  const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const text = `document.dispatchEvent(new CustomEvent("${name}",{detail:${source}}))`;
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript;charset=utf-8" }));
  const script = /** @type {HTMLScriptElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "script"));
  const listening = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      const options = { signal: listening.signal, capture: true };
      addEventListener(
        name,
        (event) => resolve(/** @type {Event & Xray<{detail: PageFunction}>} */ (event).wrappedJSObject.detail),
        options,
      );
      addEventListener("error", (event) => event.filename === url && reject(event.message), options);
      const forbidden = () =>
        reject(new Failure("unsupported", "this frame runs no scripts. Use `snapshot` or `dom`."));
      script.addEventListener("error", forbidden);
      script.addEventListener("load", () => reject("SyntaxError: the code does not parse"));
      script.src = url;
      onInsert(script);
      document.documentElement.append(script);
    });
  } finally {
    listening.abort();
    script.remove();
    URL.revokeObjectURL(url);
  }
}
