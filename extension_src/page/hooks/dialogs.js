// A native dialog would stop the page with no way to answer it.

/** @param {string} type @param {(answer: {accept: boolean, text?: string | null}, preset: unknown) => unknown} result */
function hookDialog(type, result) {
  replace(window, type, (native) => (/** @type {unknown[]} */ ...args) => {
    const answer = tell("dialog", { type, message: args[0] === undefined ? "" : `${args[0]}` });
    return answer ? result(answer, args[1]) : applyFunction(native, window, args);
  });
}

hookDialog("alert", () => undefined);
hookDialog("confirm", ({ accept }) => accept);
hookDialog("prompt", ({ accept, text }, preset) => (accept ? `${text ?? preset ?? ""}` : null));
