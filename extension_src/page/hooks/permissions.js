// The calls that ask the person for a permission, unless they have already granted or denied it to the site.

import { tell } from "../channel.js";
import { applyFunction, replace } from "../patching.js";
import { preventPrompt, preventsPrompts } from "../prompt-channel.js";

const queryPermission = globalThis.Permissions?.prototype.query;
// Below zero, so that none is also the id of a request of the page's.
let lastQueryId = 0;

/** @param {string[]} names @returns {Promise<boolean>} Whether a prompt was due, and has been prevented. */
async function preventsAsking(names) {
  // An action waits for this as for a request, so that its own result has the note.
  const id = --lastQueryId;
  tell("request", { id, pending: true });
  const stateOf = (/** @type {string} */ name) =>
    applyFunction(queryPermission, navigator.permissions, [{ name, userVisibleOnly: true }]).then(
      (/** @type {PermissionStatus} */ status) => status.state,
      // A browser that does not know the name asks every time.
      () => "prompt",
    );
  const states = await Promise.all(names.map(stateOf));
  const undecided = names.filter((_name, index) => states[index] === "prompt");
  const kind = names[0] === "geolocation" ? "location" : "permission";
  const prevented = undecided.length > 0 && preventPrompt(kind, undecided.join(", "));
  tell("request", { id, pending: false });
  return prevented;
}

/**
 * Hooks a method that returns a promise.
 * @param {any} holder @param {string} method @param {string | ((...args: any[]) => string[])} permissions
 * @param {(...args: any[]) => unknown} dismissed What the page gets when the person closes the prompt.
 */
function hookRequest(holder, method, permissions, dismissed) {
  if (!holder?.[method]) return;
  replace(
    holder,
    method,
    (native) =>
      /** @this {unknown} @param {unknown[]} args */
      function (...args) {
        const request = () => applyFunction(native, this, args);
        if (!preventsPrompts()) return request();
        const names = typeof permissions === "string" ? [permissions] : permissions(...args);
        return preventsAsking(names).then((prevented) => (prevented ? dismissed(...args) : request()));
      },
  );
}

function notAllowed() {
  throw new DOMException("Permission dismissed", "NotAllowedError");
}

/** @param {MediaStreamConstraints} [wanted] */
function mediaPermissions(wanted) {
  return [...(wanted?.video ? ["camera"] : []), ...(wanted?.audio ? ["microphone"] : [])];
}

/** @param {NotificationPermissionCallback} [callback] */
function leaveNotificationsUndecided(callback) {
  callback?.("default");
  return "default";
}

hookRequest(globalThis.Notification, "requestPermission", "notifications", leaveNotificationsUndecided);
hookRequest(globalThis.PushManager?.prototype, "subscribe", "notifications", notAllowed);
hookRequest(globalThis.MediaDevices?.prototype, "getUserMedia", mediaPermissions, notAllowed);
hookRequest(globalThis.Clipboard?.prototype, "read", "clipboard-read", notAllowed);
hookRequest(globalThis.Clipboard?.prototype, "readText", "clipboard-read", notAllowed);
hookRequest(Navigator.prototype, "requestMIDIAccess", "midi", notAllowed);
hookRequest(window, "queryLocalFonts", "local-fonts", () => []);
hookRequest(window, "getScreenDetails", "window-management", notAllowed);
hookRequest(Reflect.get(window, "IdleDetector"), "requestPermission", "idle-detection", () => "denied");

/** @type {Map<number, number | undefined>} The browser's id for each watch, by the one that the page was given first. */
const watches = new Map();
let lastWatchId = 0;

for (const method of ["getCurrentPosition", "watchPosition"]) {
  replace(
    Geolocation.prototype,
    method,
    (native) =>
      /** @this {unknown} @param {any[]} args */
      function (...args) {
        if (!preventsPrompts()) return applyFunction(native, this, args);
        const id = --lastWatchId;
        if (method === "watchPosition") watches.set(id, undefined);
        preventsAsking(["geolocation"]).then((prevented) => {
          const codes = { PERMISSION_DENIED: 1, POSITION_UNAVAILABLE: 2, TIMEOUT: 3 };
          if (prevented) args[1]?.({ code: 1, message: "User denied Geolocation", ...codes });
          else if (watches.has(id)) watches.set(id, applyFunction(native, this, args));
          else if (method !== "watchPosition") applyFunction(native, this, args);
        });
        return method === "watchPosition" ? id : undefined;
      },
  );
}

replace(Geolocation.prototype, "clearWatch", (native) => (/** @type {number} */ id) => {
  applyFunction(native, navigator.geolocation, [watches.get(id) ?? id]);
  watches.delete(id);
});
