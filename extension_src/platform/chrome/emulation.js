// Emulation through the debugger. Chrome undoes it on detaching, so it is applied again to each new session.

import { ignore } from "../../shared/failure.js";
import { host } from "../host.js";
import { cdp, sessionEvents, sessionsOf } from "./cdp.js";
import { requireDebugger } from "./debugger.js";

/** @import { Emulation } from "../../shared/protocol.js" */
/** @import { Call, Tab } from "../interface.js" */

/**
 * Runs in the page. Chrome's own override needs the site to have the permission, which would not be for one tab.
 * @param {number} latitude @param {number} longitude
 */
function overrideGeolocation(latitude, longitude) {
  dispatchEvent(new Event("browser-bridge-real-location"));
  const coords = {
    latitude,
    longitude,
    accuracy: 10,
    altitude: null,
    altitudeAccuracy: null,
    heading: null,
    speed: null,
  };
  const answer = (/** @type {Function} */ success) => setTimeout(success, 0, { coords, timestamp: Date.now() });
  const { query } = Permissions.prototype;
  const granted = async () => Object.assign(new EventTarget(), { name: "geolocation", state: "granted" });
  /** @type {any} */
  const { geolocation, permissions } = navigator;
  geolocation.getCurrentPosition = geolocation.watchPosition = answer;
  permissions.query = (/** @type {any} */ what) =>
    what?.name === "geolocation" ? granted() : query.call(permissions, what);
  const undo = () => {
    delete geolocation.getCurrentPosition;
    delete geolocation.watchPosition;
    delete permissions.query;
  };
  addEventListener("browser-bridge-real-location", undo, { once: true });
}

/** @param {Tab} tab */
function restoreLocation(tab) {
  const func = () => dispatchEvent(new Event("browser-bridge-real-location"));
  const target = { tabId: tab.id, allFrames: true };
  return chrome.scripting.executeScript({ target, func, injectImmediately: true }).catch(ignore);
}

/** @param {Tab} tab @param {Emulation} emulation @param {string} [sessionId] */
async function applyLocation(tab, { latitude, longitude }, sessionId) {
  // Kept with the tab, as the scripts outlive the worker.
  tab.platformState.locationScripts ??= {};
  const scripts = tab.platformState.locationScripts;
  const identifier = scripts[sessionId ?? ""];
  delete scripts[sessionId ?? ""];
  if (identifier) await cdp(tab, "Page.removeScriptToEvaluateOnNewDocument", { identifier }, sessionId).catch(ignore);
  if (latitude === undefined) return;
  const script = { source: `(${overrideGeolocation})(${Number(latitude)},${Number(longitude)})`, runImmediately: true };
  scripts[sessionId ?? ""] = (await cdp(tab, "Page.addScriptToEvaluateOnNewDocument", script, sessionId)).identifier;
  await host.saveTabs();
}

/** @param {Emulation} emulation @param {boolean} isTop @returns {[string, object][]} */
function overridesFor(emulation, isTop) {
  const { width = 0, height = 0, deviceScaleFactor = 0, mobile = false, userAgent = "", timezone = "" } = emulation;
  const { colorScheme = "", offline = false, latencyMs = 0, downloadKbps } = emulation;
  const downloadThroughput = downloadKbps ? (downloadKbps * 1000) / 8 : -1;
  /** @type {[string, object][]} */
  const overrides = [
    ["Emulation.setTimezoneOverride", { timezoneId: timezone }],
    ["Emulation.setUserAgentOverride", { userAgent }],
    ["Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: colorScheme }] }],
    ["Emulation.setTouchEmulationEnabled", { enabled: mobile, maxTouchPoints: 5 }],
    ["Network.emulateNetworkConditions", { offline, latency: latencyMs, downloadThroughput, uploadThroughput: -1 }],
  ];
  if (!isTop) return overrides;
  if (!(width || height || deviceScaleFactor || mobile))
    return [...overrides, ["Emulation.clearDeviceMetricsOverride", {}]];
  return [...overrides, ["Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile }]];
}

/** @param {Tab} tab @param {string} [sessionId] */
function apply(tab, sessionId) {
  const emulation = tab.platformState.emulation ?? {};
  const sent = overridesFor(emulation, !sessionId).map(([method, params]) => cdp(tab, method, params, sessionId));
  const applied = Promise.all([...sent, applyLocation(tab, emulation, sessionId)]);
  // A frame may go at any moment, or share a process whose timezone is set already.
  return sessionId ? applied.catch(ignore) : applied;
}

/** @param {Call} call @param {Emulation | undefined} emulation */
export async function emulate(call, emulation) {
  const { tab } = call;
  if (emulation) await requireDebugger(call, "See `debugger`.");
  const hadLocation = tab.platformState.emulation?.latitude !== undefined;
  tab.platformState.emulation = emulation;
  await call.race(Promise.all(sessionsOf(tab).map((sessionId) => apply(tab, sessionId))));
  if (hadLocation && emulation?.latitude === undefined) await call.race(restoreLocation(tab));
}

/** Detaching undoes everything else. @param {Tab} tab */
export function endEmulation(tab) {
  if (tab.platformState.emulation?.latitude !== undefined) restoreLocation(tab);
}

export function reapplyEmulation() {
  sessionEvents.on("attached", (tab, sessionId) => tab.platformState.emulation && apply(tab, sessionId).catch(ignore));
  sessionEvents.on("detached", (tab) => {
    const { emulation } = tab.platformState;
    tab.platformState.locationScripts = undefined;
    if (!emulation || tab.closed) return;
    endEmulation(tab);
    if (Object.keys(emulation).length) host.note(tab, { code: "emulationEnded" });
    tab.platformState.emulation = undefined;
    host.saveTabs();
  });
}
