// Who this browser profile is, as the bridge and the popup see it.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { EXTENSION_VERSION, IS_STORE_BUILD } from "../../shared/version.js";
import { settings } from "../policy/settings.js";
import { browserRun, knownTabs } from "../tabs/tabs.js";

/** @import { Profile } from "../../shared/protocol.js" */

// The bridge refuses these arguments where an extension does not list them, as an older one would ignore them.
const ARGUMENTS = [
  "until",
  "settled",
  "within",
  "toName",
  "holdMs",
  "expand",
  "playwright",
  "rows",
  "secret",
  "pick",
  "resubmit",
  "discard",
  "video",
  "mock",
  "har",
  "readPdf",
  "pageTools",
  "SITES",
  "routine",
];

const identity = { id: "", name: "", version: "" };

let isNew = false;

/** Whether the extension has never run in this profile before. A managed profile has its id from the start. */
export function isNewProfile() {
  return isNew;
}

/** @param {string} name A JSON file of the build. */
export async function readBuilt(name) {
  return (await fetch(api.runtime.getURL(name), { cache: "no-store" })).json();
}

export async function loadProfile() {
  const [browser, managed, stored] = await Promise.all([
    platform.identify(),
    readBuilt("managed.json"),
    api.storage.local.get("profileId"),
  ]);
  Object.assign(identity, browser, { id: stored.profileId }, managed);
  isNew = !identity.id;
  if (isNew) await renewProfileId();
}

/** A copied profile folder brings its id along, and two profiles must not share one. */
export async function renewProfileId() {
  identity.id = `${platform.family}-${crypto.randomUUID().slice(0, 8)}`;
  await api.storage.local.set({ profileId: identity.id });
}

/** @returns {Profile} */
export function describeProfile() {
  return {
    ...identity,
    name: settings.profileName || identity.name,
    family: platform.family,
    extensionVersion: EXTENSION_VERSION,
    store: IS_STORE_BUILD,
    capabilities: [...platform.capabilities, ...ARGUMENTS, "steps"],
    paused: settings.paused,
    run: browserRun(),
    owners: [...new Set(knownTabs().flatMap((tab) => tab.owner ?? []))],
  };
}
