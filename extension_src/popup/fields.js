// The popup's fields. Each has the id of its setting and saves as it is edited, as a popup can close at any moment.

import { saveSettings, settings } from "../background/settings.js";
import { parseSite, siteText } from "../background/sites.js";
import { byId, element, fill, setText } from "./view.js";

/** @typedef {keyof import("../background/settings.js").Settings} Key @typedef {"allowedSites" | "blockedSites"} List */

const fields = /** @type {HTMLInputElement[]} */ ([
  ...document.querySelectorAll(".setting :is(input, select), #enabled"),
]);
const siteForms = [...document.forms].map((form) => ({ form, list: /** @type {List} */ (form.dataset.list) }));

/** @param {HTMLInputElement} field */
function saveField(field) {
  if (!field.validity.valid) return;
  const text = field.id === "promptText" ? field.value : field.value.trim();
  saveSettings({
    [field.id]: field.type === "checkbox" ? field.checked : field.type === "number" ? Number(text) : text,
  });
}

/** @param {List} list */
function addSites(list) {
  const field = byId(list);
  const typed = field.value.split(/[\s,]+/).filter(Boolean);
  const sites = typed.flatMap((text) => parseSite(text) ?? []);
  if (sites.length < typed.length) {
    field.setCustomValidity(`${typed.find((text) => !parseSite(text))} is not a site. Write one like example.com.`);
    field.reportValidity();
    return;
  }
  field.value = "";
  saveSettings((now) => ({ [list]: [...new Set([...now[list], ...sites.map(siteText)])] }));
}

/** @param {List} list @param {string} site */
function chip(list, site) {
  const onclick = () => {
    byId(list).focus();
    saveSettings((now) => ({ [list]: now[list].filter((other) => other !== site) }));
  };
  const remove = element("button", { type: "button", ariaLabel: `Remove ${site}`, onclick }, "×");
  return element("li", {}, element("span", {}, site), remove);
}

export function drawFields() {
  for (const field of fields) {
    const value = settings[/** @type {Key} */ (field.id)];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field !== document.activeElement) field.value = field.id === "port" && !value ? "" : String(value);
  }
  for (const { form, list } of siteForms) {
    fill(/** @type {Element} */ (form.querySelector("ul")), settings[list], (all) => all.map((one) => chip(list, one)));
  }
  const counts = Object.entries({ blocked: settings.blockedSites.length, allowed: settings.allowedSites.length });
  const summary = counts.filter(([, count]) => count).map(([kind, count]) => `${count} ${kind}`);
  setText(byId("sites-summary"), summary.join(", ") || "all allowed");
  setText(byId("enabled-text"), settings.enabled ? "On" : "Off");
}

export function watchFields() {
  for (const field of fields) {
    // Half a port number would send the extension knocking at some other program.
    if (field.id !== "port") field.addEventListener("input", () => saveField(field));
    field.addEventListener("change", () => field.reportValidity() && saveField(field));
  }
  for (const { form, list } of siteForms) {
    form.addEventListener("input", () => byId(list).setCustomValidity(""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      addSites(list);
    });
  }
}
