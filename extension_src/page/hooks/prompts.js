// The calls that always put something of the browser's own on the screen. The page gets what it would get if the
// person had cancelled that.

import { applyFunction, replace, replaceGetter } from "../patching.js";
import { preventPrompt } from "../prompt-channel.js";

/** @import { PromptKind } from "../../shared/protocol.js" */

/** @param {string} name */
const rejectWith = (name) => () => Promise.reject(new DOMException("The user cancelled the request.", name));
const returnNothing = () => undefined;
const refuseFullscreen = () => Promise.reject(new TypeError("Fullscreen request denied"));

/** Conditional requests only add to a field's autofill list. @param {any} options */
function asksForCredential(options) {
  if (["conditional", "silent"].includes(options?.mediation)) return false;
  return options?.publicKey || options?.digital || options?.identity?.mode === "active";
}

/**
 * By interface and method: the prompt, the page's answer, and which calls raise it if not all do.
 * @type {[string, PromptKind, () => unknown, ((this: any, ...args: any[]) => unknown)?][]}
 */
const PROMPTING_CALLS = [
  ["Window.print", "print", returnNothing],
  ["Document.execCommand", "print", () => true, (command) => `${command}`.toLowerCase() === "print"],
  ["CredentialsContainer.get", "passkey", rejectWith("NotAllowedError"), asksForCredential],
  ["CredentialsContainer.create", "passkey", rejectWith("NotAllowedError"), asksForCredential],
  ["Element.requestFullscreen", "fullscreen", refuseFullscreen],
  ["Element.webkitRequestFullscreen", "fullscreen", returnNothing],
  ["Element.webkitRequestFullScreen", "fullscreen", returnNothing],
  ["HTMLVideoElement.requestPictureInPicture", "window", rejectWith("NotAllowedError")],
  ["DocumentPictureInPicture.requestWindow", "window", rejectWith("NotAllowedError")],
  ["Element.requestPointerLock", "window", rejectWith("NotAllowedError")],
  ["EyeDropper.open", "window", rejectWith("AbortError")],
  ["Navigator.share", "window", rejectWith("AbortError")],
  ["PaymentRequest.show", "window", rejectWith("AbortError")],
  ["PresentationRequest.start", "window", rejectWith("NotAllowedError")],
  ["RemotePlayback.prompt", "window", rejectWith("NotAllowedError")],
  ["MediaDevices.getDisplayMedia", "window", rejectWith("NotAllowedError")],
  ["MediaDevices.selectAudioOutput", "window", rejectWith("NotAllowedError")],
  ["Bluetooth.requestDevice", "window", rejectWith("NotFoundError")],
  ["USB.requestDevice", "window", rejectWith("NotFoundError")],
  ["Serial.requestPort", "window", rejectWith("NotFoundError")],
  ["HID.requestDevice", "window", async () => []],
  ["Navigator.registerProtocolHandler", "window", returnNothing],
];

for (const [name, kind, answer, applies] of PROMPTING_CALLS) {
  const [type, method] = name.split(".");
  const holder = type === "Window" ? window : Reflect.get(window, type)?.prototype;
  if (!holder?.[method]) continue;
  replace(
    holder,
    method,
    (native) =>
      /** @this {unknown} @param {unknown[]} args */
      function (...args) {
        const prompts = !applies || applyFunction(applies, this, args);
        return prompts && preventPrompt(kind, name) ? answer() : applyFunction(native, this, args);
      },
  );
}

/** @type {WeakSet<object>} */
const hookedPrints = new WeakSet();

// Pages print from a frame that they have just made, which has no hooks yet, or no content script to report it.
replaceGetter(HTMLIFrameElement.prototype, "contentWindow", (frame, element) => {
  // Without a `contentDocument` it is of another origin.
  if (/** @type {HTMLIFrameElement} */ (element).contentDocument && !hookedPrints.has(frame.print)) {
    const native = frame.print;
    frame.print = () => (preventPrompt("print") ? undefined : applyFunction(native, frame, []));
    hookedPrints.add(frame.print);
  }
  return frame;
});
