// Between the `window.open` hook and the background, which opens the tab. What the page says is only its word:
// origins are added and compared here.

// As with a real gesture, one input lets the page open one window, and only for a while.
const POPUP_ALLOWANCE_MS = 5000;
let popupAllowedUntil = 0;
/** The windows that may be opened and have not been yet. */
const popupsGranted = new Set();

function allowOnePopup() {
  popupAllowedUntil = Date.now() + POPUP_ALLOWANCE_MS;
}

hookHandlers.mayOpenWindow = (id) => {
  const allowed = Date.now() < popupAllowedUntil;
  popupAllowedUntil = 0;
  if (allowed) popupsGranted.add(id);
  return allowed;
};

hookHandlers.opener = () => {
  const { opener } = config;
  return opener && window === window.top ? { name: opener.name, sameOrigin: opener.origin === origin } : undefined;
};

hookHandlers.toWindow = (/** @type {unknown} */ json) => {
  const message = JSON.parse(String(json));
  const mayOpen = message.kind === "load" && popupsGranted.delete(message.to);
  if (mayOpen) expectFromAction("tab");
  emit("toWindow", { message, origin, mayOpen });
};

operations.fromWindow = ({ from, message, origin: sender }) => {
  keepPageMoving();
  const sameOrigin = sender === origin && origin !== "null";
  const { kind, targetOrigin } = message;
  const addressed =
    targetOrigin === "*" || (targetOrigin === "/" ? sameOrigin : URL.parse(targetOrigin)?.origin === origin);
  if (kind === "closed" || (kind === "message" ? addressed : sameOrigin))
    tellPage("fromWindow", { ...message, from, origin: sender });
};
