// This frame's part in an action: watching what it changes, and noticing what it sets off.

const LINGER_MS = 30;

/**
 * @typedef {object} PageAction
 * @property {number} id
 * @property {boolean} onScreen Its tab is the selected one of its window.
 * @property {ReturnType<typeof watchChanges> | undefined} watch
 * @property {Set<string>} expected Kinds of notice that the background should wait for.
 * @property {string[]} notes
 * @property {AbortController} listening
 * @property {string} lastChanges
 * @property {boolean} [leaving] The page has set off for another, which the background learns only later.
 */

/** @type {PageAction | undefined} */
let pageAction;

/** Call just before acting, once the target is in view; `actionable` does. Later calls change nothing. @param {PageCall} call */
function beginAction(call) {
  if (!call.action || pageAction?.id === call.action.id) return;
  endAction();
  const listening = new AbortController();
  const watch = call.action.quiet ? undefined : watchChanges();
  const { id, onScreen } = call.action;
  pageAction = { id, onScreen, watch, expected: new Set(), notes: [], listening, lastChanges: "null" };
  const options = { capture: true, signal: listening.signal };
  for (const type of ["click", "auxclick"]) addEventListener(type, (event) => afterPage(event, followLink), options);
  addEventListener("submit", (event) => afterPage(event, followSubmission), options);
  /** @type {any} */ (window).navigation?.addEventListener("navigate", noteLeaving, options);
  emit("began", id);
}

/** @param {{destination: {sameDocument: boolean}}} event */
function noteLeaving({ destination }) {
  if (pageAction && !destination.sameDocument) pageAction.leaving = true;
}

/**
 * Tells the background that input is reaching the target. Call it just before dispatching DOM events, or on
 * seeing a trusted one: a dialog or a navigation that cuts the operation short is then its effect, not a failure.
 * @param {PageCall} call
 */
function noteArrival(call) {
  emit("arrived", call.action?.id);
}

/** A remark for the action's result. Quote any page text in it. @param {string} text */
function noteForAction(text) {
  pageAction?.notes.push(text);
}

/** @param {"navigation" | "tab" | "download"} kind */
function expectFromAction(kind) {
  pageAction?.expected.add(kind);
}

/** @param {number} [id] */
function endAction(id) {
  if (!pageAction || (id !== undefined && pageAction.id !== id)) return;
  pageAction.watch?.stop();
  pageAction.listening.abort();
  pageAction = undefined;
}

onRelease(endAction);

/**
 * Runs `then` once the page's listeners have all had the event, just before its default action.
 * @template {Event} E @param {E} event Being captured at the window. @param {(event: E) => void} then
 */
function afterPage(event, then) {
  const listening = new AbortController();
  for (const node of event.composedPath()) {
    const last = (/** @type {Event} */ seen) => {
      if (seen !== event || !(event.cancelBubble || node === window)) return;
      listening.abort();
      if (!event.defaultPrevented) then(event);
    };
    EventTarget.prototype.addEventListener.call(node, event.type, last, { signal: listening.signal });
  }
  nextTask().then(() => listening.abort());
}

operations.settle = ({ linger }) => settleAction(linger);

/** What the action has changed and set off so far. @param {boolean} linger */
async function settleAction(linger) {
  const action = pageAction;
  // Two turns: frameworks render in a task that the handler queued, and their effects in the next.
  await nextTask();
  await nextTask();
  let changes = action?.watch?.changes() ?? null;
  if (action && linger && JSON.stringify(changes) === action.lastChanges) {
    await nextMutation(LINGER_MS);
    changes = action.watch?.changes() ?? null;
  }
  if (!action) return { changes, expected: [], notes: [] };
  action.lastChanges = JSON.stringify(changes);
  const expected = [...action.expected];
  action.expected.clear();
  return { changes, expected, notes: action.notes.splice(0) };
}
