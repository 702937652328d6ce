// This side of the line to the hooks in the page's main world (page/hooks/core.js).
// A page can speak on it too, so what comes is the page's word and never a command.

const FROM_HOOKS = "browser-bridge-from-page";
const TO_HOOKS = "browser-bridge-to-page";

/** @type {Record<string, (data: any) => unknown>} */
const hookHandlers = { __proto__: /** @type {any} */ (null) };

/** @param {string} type @param {unknown} [data] */
function tellPage(type, data) {
  window.dispatchEvent(new CustomEvent(TO_HOOKS, { detail: forPage({ type, data }) }));
}

/** @param {Event} event */
function hearHooks(event) {
  const { type, data } = /** @type {CustomEvent} */ (event).detail ?? {};
  if (!config.hooks) return;
  const answer = hookHandlers[String(type)]?.(data);
  if (answer !== undefined) tellPage("answer", answer);
}

function listenToHooks() {
  addEventListener(FROM_HOOKS, hearHooks, true);
  addEventListener("beforeunload", meetUnload, true);
}

function releaseHooks() {
  tellPage("release");
}

onRelease(() => {
  removeEventListener(FROM_HOOKS, hearHooks, true);
  removeEventListener("beforeunload", meetUnload, true);
  releaseHooks();
});

hookHandlers.request = ({ id, pending }) => emit("request", { id: Number(id), pending: Boolean(pending) });
