import { loadSettings, saveSettings, settings } from "../background/settings.js";
import { api } from "../platform/api.js";

const enabled = /** @type {HTMLInputElement} */ (document.getElementById("enabled"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));

await loadSettings();
enabled.checked = settings.enabled;
enabled.addEventListener("change", () => saveSettings({ enabled: enabled.checked }));
setInterval(async () => {
  const { state } = await api.runtime.sendMessage("status");
  status.textContent = state === "connected" ? "Connected" : `Not connected: ${state}`;
}, 250);
