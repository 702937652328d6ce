import { events } from "../background/core/events.js";
import { LEVEL_NAMES } from "../background/policy/levels.js";
import { loadSettings, saveSiteAccess, settings, siteAccessOf } from "../background/policy/settings.js";
import { byId, setText } from "./view.js";

/** @import { Level } from "../background/policy/levels.js" */

const choices = [...document.querySelectorAll("input")];

function draw() {
  const level = siteAccessOf(settings).default;
  for (const choice of choices) choice.checked = choice.value === level;
  setText(byId("saved"), `${LEVEL_NAMES[level] ?? LEVEL_NAMES.blocked} is in force. You can close this tab.`);
}

await loadSettings();
events.on("settings", draw);
draw();
for (const choice of choices) {
  const level = /** @type {Level} */ (choice.value);
  choice.addEventListener("change", () => saveSiteAccess((access) => ({ ...access, default: level })));
}
