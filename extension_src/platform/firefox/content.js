// What content scripts need that differs between browsers, for Firefox.

const extensionRuntime = browser.runtime;

/** @param {Element} element @returns {ShadowRoot | null} Open or closed. */
function shadowRootOf(element) {
  const root = /** @type {{openOrClosedShadowRoot?: unknown}} */ (element).openOrClosedShadowRoot;
  return root instanceof ShadowRoot ? root : null;
}

/** A value that the page's own scripts may read. @template T @param {T} value @returns {T} */
function forPage(value) {
  return /** @type {any} */ (globalThis).cloneInto(value, window);
}

/** @type {boolean | undefined} */
let pageAllowsEval;

/** The page's own function for `source`. @param {string} source @returns {Promise<Function>} */
async function compileInPage(source) {
  const page = /** @type {any} */ (window);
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
      addEventListener(name, (event) => resolve(/** @type {any} */ (event).wrappedJSObject.detail), options);
      addEventListener("error", (event) => event.filename === url && reject(event.message), options);
      const forbidden = () =>
        reject(new Failure("unsupported", "this frame runs no scripts. Use `snapshot` or `dom`."));
      script.addEventListener("error", forbidden);
      script.addEventListener("load", () => reject("SyntaxError: the code does not parse"));
      script.src = url;
      markOurs(script);
      document.documentElement.append(script);
    });
  } finally {
    listening.abort();
    script.remove();
    URL.revokeObjectURL(url);
  }
}

operations.runInPage = async ({ source, handle }, call) => {
  let compiled;
  try {
    compiled = await compileInPage(source);
  } catch (error) {
    if (error instanceof Failure) throw error;
    return { thrown: String(error) };
  }
  call.check();
  // Seen through Xrays, neither the promise nor the value is touched by what the page did to its prototypes.
  const xrays = /** @type {any} */ (globalThis).XPCNativeWrapper;
  const running = xrays(compiled(handle && heldNode(handle)));
  return JSON.parse(JSON.stringify(xrays(await running)));
};

const editingCommandsFireBeforeInput = true;

/** @type {Promise<boolean> | undefined} */
let caretScroll;

/** Firefox scrolls to the caret at its next frame, which in a hidden tab comes late and undoes any scroll since. */
function noteCaretMoved() {
  if (caretScroll || !document.hidden) return;
  caretScroll = new Promise((resolve) => {
    requestAnimationFrame(() => {
      caretScroll = undefined;
      resolve(true);
    });
  });
  emit("wantFrame");
}

const caretWillScroll = () => caretScroll !== undefined;

/** Await it before scrolling. A window that is out of sight draws once a second at best. @param {number} limit */
async function untilCaretScrolled(limit) {
  if (!caretScroll) return;
  emit("wantFrame");
  if (await Promise.race([caretScroll, sleep(limit - Date.now())])) return;
  emit("note", "the browser has yet to draw the last edit, and may then scroll back to it");
}

/** Selects in an input that has no `setSelectionRange`. @param {HTMLInputElement} input @param {number} start @param {number} end */
function selectWithoutInterface(input, start, end) {
  const { type } = input;
  input.type = "text";
  input.setSelectionRange(start, end);
  input.type = type;
}
