// The person's settings. Only the popup writes them; no command does.

import { api } from "../../platform/api.js";
import { events } from "../core/events.js";
import { migrateLists } from "./levels.js";

/** @import { SiteAccess } from "./levels.js" */

const DEFAULTS = {
  version: 1,
  enabled: true,
  paused: false,
  profileName: "",
  /** @type {SiteAccess | null} Read it with `siteAccessOf`. */ siteAccess: null,
  // The first release's lists, which count until the person changes a site.
  /** @type {string[]} */ allowedSites: [],
  /** @type {string[]} */ blockedSites: [],
  allowFiles: false,
  allowPrivate: false,
  idleHours: 4,
  trustedInput: true,
  keepDebugger: false,
  /** @type {"ask" | "accept" | "dismiss"} */ dialogPolicy: "ask",
  promptText: "",
  switchToNewTabs: false,
  cursor: true,
  // For pairing by hand or with a code; unset, the build's own pairing or the native messaging host's is used.
  port: 0,
  token: "",
};

/** @typedef {typeof DEFAULTS} Settings */

/** Always current once `loadSettings` has finished. @type {Settings} */
export const settings = { ...DEFAULTS };

export async function loadSettings() {
  api.storage.local.onChanged.addListener((changes) => {
    if (!changes.settings) return;
    const before = { ...settings };
    Object.assign(settings, DEFAULTS, changes.settings.newValue);
    const keys = /** @type {(keyof Settings)[]} */ (Object.keys(DEFAULTS));
    events.emit(
      "settings",
      keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(settings[key])),
    );
    events.emit("changed");
  });
  Object.assign(settings, (await api.storage.local.get("settings")).settings);
}

/** Keeps the keys that this version does not know. @param {Partial<Settings> | ((now: Settings) => Partial<Settings>)} change */
export function saveSettings(change) {
  return navigator.locks.request("settings", async () => {
    const stored = (await api.storage.local.get("settings")).settings ?? {};
    const values = typeof change === "function" ? change({ ...DEFAULTS, ...stored }) : change;
    await api.storage.local.set({ settings: { version: DEFAULTS.version, ...stored, ...values } });
  });
}

/** @param {Settings} from */
export function siteAccessOf({ siteAccess, allowedSites, blockedSites }) {
  return siteAccess ?? migrateLists(allowedSites, blockedSites);
}

/** @param {(now: SiteAccess) => SiteAccess} change */
export function saveSiteAccess(change) {
  return saveSettings((now) => ({ siteAccess: change(siteAccessOf(now)) }));
}
