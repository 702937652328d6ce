// Who this browser profile is, as the bridge and the popup see it.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { settings } from "./settings.js";
import { browserRun, knownTabs } from "./tabs.js";

const identity = { id: "", name: "", version: "" };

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
  if (!identity.id) await renewProfileId();
}

/** A copied profile folder brings its id along, and two profiles must not share one. */
export async function renewProfileId() {
  identity.id = `${platform.family}-${crypto.randomUUID().slice(0, 8)}`;
  await api.storage.local.set({ profileId: identity.id });
}

export function describeProfile() {
  return {
    ...identity,
    name: settings.profileName || identity.name,
    family: platform.family,
    extensionVersion: api.runtime.getManifest().version,
    capabilities: platform.capabilities,
    paused: settings.paused,
    run: browserRun(),
    owners: [...new Set(knownTabs().flatMap((tab) => tab.owner ?? []))],
  };
}
