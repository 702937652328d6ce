// Access by site in the popup: the current site, the rules, and the default.

import { LEVEL_NAMES, lookUp, personsRules, withRule } from "../background/policy/levels.js";
import { saveSiteAccess, settings, siteAccessOf } from "../background/policy/settings.js";
import { parseSite, siteOfUrl, siteText } from "../background/policy/sites.js";
import { siteToAskFor } from "../background/policy/verdict.js";
import { api } from "../platform/api.js";
import { byId, element, fill, setText } from "./view.js";

/** @import { Level } from "../background/policy/levels.js" */

const LEVELS = /** @type {Level[]} */ (Object.keys(LEVEL_NAMES));

/** @param {string} site @param {Level} [level] */
function setLevel(site, level) {
  saveSiteAccess((access) => withRule(access, site, level));
}

/** @param {Level} [selected] */
function levelOptions(selected) {
  return LEVELS.map((level) => new Option(LEVEL_NAMES[level], level, false, level === selected));
}

/** @param {string} id Of a select. */
function chosenLevel(id) {
  return /** @type {Level} */ (byId(id).value);
}

/** @param {{site: string, level: Level}} rule */
function ruleRow({ site, level }) {
  const id = `level-${site}`;
  const onchange = () => setLevel(site, chosenLevel(id));
  const onclick = () => {
    byId("new-site").focus();
    setLevel(site);
  };
  return element(
    "li",
    { className: "line rule" },
    element("span", { title: site }, site),
    element("select", { id, ariaLabel: `Access to ${site}`, onchange }, ...levelOptions(level)),
    element("button", { type: "button", ariaLabel: `Remove ${site}`, onclick }, "×"),
  );
}

function addSites() {
  const field = byId("new-site");
  const typed = field.value.split(/[\s,]+/).filter(Boolean);
  const sites = typed.flatMap((text) => parseSite(text) ?? []);
  if (sites.length < typed.length) {
    field.setCustomValidity(`${typed.find((text) => !parseSite(text))} is not a site. Write one like example.com.`);
    field.reportValidity();
    return;
  }
  field.value = "";
  const level = chosenLevel("new-level");
  saveSiteAccess((access) => sites.reduce((changed, site) => withRule(changed, siteText(site), level), access));
}

export async function drawCurrentSite() {
  const [{ url = "" } = {}] = await api.tabs.query({ active: true, currentWindow: true });
  const address = siteOfUrl(url);
  byId("current").hidden = !address;
  if (!address) return;
  const site = siteText(siteToAskFor(url));
  const { level, rule } = lookUp(personsRules(siteAccessOf(settings)), address);
  setText(byId("current-site"), site);
  setText(byId("current-rule"), !rule ? "by default" : siteText(rule) === site ? "" : `as ${siteText(rule)}`);
  fill(byId("current-levels"), [site, level], () =>
    LEVELS.map((one) => {
      const look = { className: one === level ? "primary" : "", ariaPressed: String(one === level) };
      const onclick = () => setLevel(site, one);
      return element("button", { id: `current-${one}`, type: "button", onclick, ...look }, LEVEL_NAMES[one]);
    }),
  );
}

export function drawSites() {
  const { rules, default: otherwise } = siteAccessOf(settings);
  fill(byId("rules"), rules, (all) => all.map(ruleRow));
  byId("default-level").value = otherwise;
  const name = LEVEL_NAMES[otherwise] ?? LEVEL_NAMES.blocked;
  const count = `${rules.length} ${rules.length === 1 ? "rule" : "rules"}`;
  setText(byId("sites-summary"), rules.length ? `${count}, others: ${name}` : `all: ${name}`);
  drawCurrentSite();
}

export function watchSites() {
  for (const id of ["default-level", "new-level"]) byId(id).append(...levelOptions());
  byId("default-level").addEventListener("change", () => {
    const level = chosenLevel("default-level");
    saveSiteAccess((access) => ({ ...access, default: level }));
  });
  byId("add-rule").addEventListener("input", () => byId("new-site").setCustomValidity(""));
  byId("add-rule").addEventListener("submit", (event) => {
    event.preventDefault();
    addSites();
  });
}
