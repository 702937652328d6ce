// Says when a script's request starts and ends, so that an action can wait for those that it set off.

let lastRequestId = 0;

/** @returns {() => void} Reports its end. */
function requestBegins() {
  const id = ++lastRequestId;
  tell("request", { id, pending: true });
  return () => void tell("request", { id, pending: false });
}

/** @param {any} object @param {string} key */
function hookPromise(object, key) {
  const { finally: always } = (async () => {})();
  replace(
    object,
    key,
    (native) =>
      /** @this {unknown} @param {unknown[]} args */
      function (...args) {
        const result = applyFunction(native, this, args);
        // The derived promise is handed on, so that a rejection which the page ignores is still reported as unhandled.
        return typeof result?.then === "function" ? applyFunction(always, result, [requestBegins()]) : result;
      },
  );
}

hookPromise(window, "fetch");
hookPromise(Response.prototype, "json");
hookPromise(Response.prototype, "text");

replace(
  XMLHttpRequest.prototype,
  "send",
  (native) =>
    /** @this {XMLHttpRequest} @param {unknown[]} args */
    function (...args) {
      const ended = requestBegins();
      this.addEventListener("loadend", ended, { once: true });
      try {
        return applyFunction(native, this, args);
      } catch (error) {
        ended();
        throw error;
      }
    },
);
