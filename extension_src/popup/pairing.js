// The form that pairs with a one-time code.

import { redeemCode } from "../background/connection/pairing-code.js";
import { saveSettings } from "../background/policy/settings.js";
import { messageOf } from "../shared/failure.js";
import { DEFAULT_PORT } from "../shared/version.js";
import { byId, setTextWithCommands } from "./view.js";

/** @param {Event} event */
async function pair(event) {
  event.preventDefault();
  const [field, button, problem] = ["pairing-code", "pair-button", "pairing-problem"].map(byId);
  button.disabled = true;
  setTextWithCommands(problem, "");
  try {
    await saveSettings(await redeemCode(field.value, DEFAULT_PORT));
    field.value = "";
  } catch (error) {
    setTextWithCommands(problem, messageOf(error));
  }
  button.disabled = false;
}

export function watchPairingCode() {
  byId("pair").addEventListener("submit", pair);
}
