// The toolbar button says at a glance what agents can do here.

import { toolbarButton } from "../platform/api.js";
import { isAsking } from "./human.js";
import { link } from "./link.js";
import { settings } from "./settings.js";
import { knownTabs } from "./tabs.js";

const [GREY, RED, AMBER, BLUE, GREEN] = ["#5f6672", "#c62828", "#a85d00", "#1a66e0", "#16803c"];

let shown = "";

/** @returns {[text: string, color: string, title: string]} */
function badge() {
  const owned = knownTabs().filter((tab) => tab.owner);
  if (!settings.enabled) return ["off", GREY, "switched off"];
  if (owned.some(isAsking)) return ["?", RED, "an agent needs you"];
  if (settings.paused) return ["II", AMBER, "paused"];
  if (link.state === "stranger" || link.state === "outdated") return ["!", RED, "cannot connect"];
  if (link.state !== "connected") return ["…", GREY, "waiting for the bridge"];
  return owned.length ? [String(owned.length), BLUE, `tabs in use: ${owned.length}`] : ["on", GREEN, "connected"];
}

export function showBadge() {
  const [text, color, title] = badge();
  if (title === shown) return;
  shown = title;
  toolbarButton.setBadgeText({ text });
  toolbarButton.setBadgeBackgroundColor({ color });
  toolbarButton.setBadgeTextColor({ color: "#fff" });
  toolbarButton.setTitle({ title: `browser-bridge: ${title}` });
}
