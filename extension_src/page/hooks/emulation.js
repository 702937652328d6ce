// What `navigator` says in a tab that emulates without a debugger. Other tabs' navigators are left as they are.

import { on, tell } from "../channel.js";
import { dispatchOnWindow, onUnhook } from "../patching.js";

/** @import { Emulation } from "../../shared/protocol.js" */

/** @type {[object, string][]} Own properties, which hide the browser's on the prototype. */
let emulatedProperties = [];

/** @param {object} object @param {string} key @param {unknown} value */
function emulateProperty(object, key, value) {
  Object.defineProperty(object, key, { value, configurable: true, writable: true });
  emulatedProperties.push([object, key]);
}

/** @param {number} latitude @param {number} [longitude] */
function emulateLocation(latitude, longitude) {
  const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const position = () => ({ coords: { latitude, longitude, accuracy: 10, ...unknown }, timestamp: Date.now() });
  for (const method of ["getCurrentPosition", "watchPosition"]) {
    emulateProperty(navigator.geolocation, method, (/** @type {PositionCallback} */ success) =>
      setTimeout(success, 0, position()),
    );
  }
  const { permissions } = navigator;
  const query = permissions.query.bind(permissions);
  emulateProperty(permissions, "query", async (/** @type {PermissionDescriptor} */ what) =>
    what?.name === "geolocation"
      ? Object.assign(new EventTarget(), { name: what.name, state: "granted" })
      : query(what),
  );
}

/** @param {Emulation} emulation */
function emulateInPage({ userAgent, latitude, longitude, offline }) {
  const wasOnline = navigator.onLine;
  for (const [object, key] of emulatedProperties) Reflect.deleteProperty(object, key);
  emulatedProperties = [];
  if (userAgent) emulateProperty(navigator, "userAgent", userAgent);
  if (offline) emulateProperty(navigator, "onLine", false);
  if (latitude !== undefined) emulateLocation(latitude, longitude);
  if (wasOnline !== navigator.onLine) dispatchOnWindow(new Event(wasOnline ? "offline" : "online"));
}

on("emulation", emulateInPage);
onUnhook(() => emulateInPage({}));
emulateInPage(tell("emulation", undefined) ?? {});
