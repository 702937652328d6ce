// The hooks of a tab that the person records. They only watch, and can add nothing but details to the person's own steps.

import {
  RECORDED_CHOOSER_EVENT,
  RECORDED_DIALOG_EVENT,
  RECORDED_TRAVERSAL_EVENT,
  RECORDING_ENDED_EVENT,
} from "../shared/hook-events.js";
import { applyFunction, dispatchOnWindow, listen, NativeCustomEvent, replace, unhook } from "./patching.js";

for (const type of ["alert", "confirm", "prompt"]) {
  replace(window, type, (native) => (/** @type {unknown[]} */ ...args) => {
    const answer = applyFunction(native, window, args);
    const accept = answer !== false && answer !== null;
    const dialog = { type, message: `${args[0] ?? ""}`, accept, text: typeof answer === "string" ? answer : undefined };
    dispatchOnWindow(new NativeCustomEvent(RECORDED_DIALOG_EVENT, { detail: JSON.stringify(dialog) }));
    return answer;
  });
}

for (const [prototype, name] of /** @type {const} */ ([
  [HTMLElement.prototype, "click"],
  [HTMLInputElement.prototype, "showPicker"],
])) {
  replace(
    prototype,
    name,
    (native) =>
      /** @this {HTMLElement} */
      function () {
        if (this instanceof HTMLInputElement && this.type === "file" && !this.isConnected)
          dispatchOnWindow(new MouseEvent(RECORDED_CHOOSER_EVENT, { relatedTarget: this }));
        return applyFunction(native, this, []);
      },
  );
}

const { navigation } = /** @type {{navigation?: object}} */ (window);
for (const object of navigation ? [history, navigation] : [history]) {
  for (const name of ["back", "forward", "go", "traverseTo"].filter((one) => one in object)) {
    replace(
      Object.getPrototypeOf(object),
      name,
      (native) =>
        /** @this {unknown} @param {unknown[]} args */
        function (...args) {
          dispatchOnWindow(new NativeCustomEvent(RECORDED_TRAVERSAL_EVENT));
          return applyFunction(native, this, args);
        },
    );
  }
}

listen("browser-bridge-recorder-hooked", (event) => event.preventDefault());
listen(RECORDING_ENDED_EVENT, unhook);
