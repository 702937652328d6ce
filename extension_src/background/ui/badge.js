// The toolbar button says at a glance what agents can do here.

import { toolbarButton } from "../../platform/api.js";
import { siteRequests } from "../access/approvals.js";
import { connection } from "../connection/socket.js";
import { settings } from "../policy/settings.js";
import { isRecording } from "../recorder/store.js";
import { knownTabs } from "../tabs/tabs.js";

const [GREY, RED, AMBER, BLUE, GREEN] = ["#5f6672", "#c62828", "#a85d00", "#1a66e0", "#16803c"];

let shown = "";

/** @returns {[text: string, color: string, title: string]} */
function badge() {
  const used = knownTabs().filter((tab) => tab.isCaptured);
  if (isRecording()) return ["REC", RED, "recording"];
  if (!settings.enabled) return ["off", GREY, "switched off"];
  if (used.some((tab) => tab.awaitsHuman) || siteRequests().length) return ["?", RED, "an agent needs you"];
  if (settings.paused) return ["II", AMBER, "paused"];
  if (connection.state === "absent" || connection.state === "off") return ["…", GREY, "waiting for the bridge"];
  if (connection.state !== "connected") return ["!", RED, "cannot connect"];
  return used.length ? [String(used.length), BLUE, `tabs in use: ${used.length}`] : ["on", GREEN, "connected"];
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
