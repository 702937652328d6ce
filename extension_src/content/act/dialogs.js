// Answers the dialogs that the page hooks intercept. A hook cannot wait, so "ask" dismisses and reports.

/** @param {string} type @param {unknown} message */
function decideDialog(type, message) {
  const { policy, text } = config.nextDialog ?? config.dialogPolicy;
  config.nextDialog = undefined;
  const dismissed = policy === "ask" && type !== "alert" ? "unheld" : "dismissed";
  emit("dialog", {
    type,
    message: String(message).slice(0, 2000),
    state: policy === "accept" ? "accepted" : dismissed,
  });
  return { accept: policy === "accept", text };
}

hookHandlers.dialog = ({ type, message }) => {
  const isPersons = config.attended || (config.personIsIn && !document.hidden);
  return !isPersons && ["alert", "confirm", "prompt"].includes(type) ? decideDialog(type, message) : undefined;
};

let unloadSilenced = false;

/**
 * A native beforeunload prompt takes the selection and cannot be answered without the debugger,
 * so the page's handlers are kept from raising one, unless it is the person's work that would be lost.
 * @param {Event} event
 */
function meetUnload(event) {
  if (!event.isTrusted) return;
  expectFromAction("navigation");
  // Browsers prompt only on a page that has had real input.
  const wouldPrompt = config.hooks && navigator.userActivation.hasBeenActive;
  if (unloadSilenced || (wouldPrompt && !config.personIsIn)) event.stopImmediatePropagation();
}

operations.silenceUnload = () => {
  unloadSilenced = true;
};
