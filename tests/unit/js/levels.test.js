import assert from "node:assert/strict";
import { test } from "node:test";
import { rulesFor } from "../../../extension_src/background/access/site-conditions.js";
import { limitRules, lookUp, migrateLists, personsRules } from "../../../extension_src/background/policy/levels.js";
import { covers, parseSites, siteOfUrl } from "../../../extension_src/background/policy/sites.js";

const HOSTS = ["a.example", "www.a.example", "x.www.a.example", "b.example"];
const PATTERNS = ["*", "no site", ...HOSTS.flatMap((host) => [host, `${host}:443`, `${host}:8080`])];
const URLS = [...HOSTS, "y.a.example", "c.example"].flatMap((host) =>
  [`https://${host}/`, `http://${host}/`, `http://${host}:8080/`].map((url) => ({ url, site: siteOfUrl(url) })),
);

let seed = 7;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const somePatterns = () => Array.from({ length: random(4) }, () => PATTERNS[random(PATTERNS.length)]);

test("the two lists of the first release migrate to the same access for every site", () => {
  for (let round = 0; round < 1500; round++) {
    const [allowed, blocked] = [somePatterns(), somePatterns()];
    const rules = personsRules(migrateLists(allowed, blocked));
    for (const { url, site } of URLS) {
      const isIn = (list) => parseSites(list).some((pattern) => covers(pattern, site));
      const before = isIn(blocked) || (allowed.length && !isIn(allowed)) ? "blocked" : "allowed";
      assert.equal(lookUp(rules, site).level, before, JSON.stringify({ allowed, blocked, url }));
    }
  }
});

test("the most specific rule counts, and an unknown level blocks", () => {
  const levels = { "a.example": "blocked", "www.a.example": "read", "www.a.example:8080": "ask", "b.example": "new" };
  const rules = Object.entries(levels).map(([site, level]) => ({ site, level }));
  const levelAt = (url) => lookUp(personsRules({ default: "allowed", rules }), siteOfUrl(url)).level;
  assert.deepEqual(
    ["y.a.example", "x.www.a.example", "www.a.example:8080", "b.example", "c.example"].map((one) =>
      levelAt(`http://${one}`),
    ),
    ["blocked", "read", "ask", "blocked", "allowed"],
  );
});

test("a site in both of a session's lists is read-only, and empty lists block everything", () => {
  const site = siteOfUrl("https://a.example/");
  assert.equal(lookUp(limitRules({ sites: ["a.example"], readSites: ["a.example"] }), site).level, "read");
  assert.equal(lookUp(limitRules({ sites: [], readSites: [] }), site).level, "blocked");
});

test("the request rules decide as the lists do, however several lists overlap", () => {
  const matches = ({ requestDomains, regexFilter = "" }, { url, site }) =>
    new RegExp(regexFilter).test(url) && (requestDomains?.some((host) => covers({ host }, site)) ?? true);
  for (let round = 0; round < 500; round++) {
    const sets = [
      personsRules(migrateLists(somePatterns(), somePatterns())),
      limitRules({ sites: somePatterns(), readSites: somePatterns() }),
    ].slice(0, 1 + random(2));
    const refuses = (site) => sets.some((set) => lookUp(set, site).level !== "allowed");
    const named = sets.flatMap((set) => set.rules);
    const rules = rulesFor(named, refuses, {}).sort((a, b) => b.priority - a.priority);
    for (const address of URLS) {
      const winner = rules.find((rule) => matches(rule.condition, address));
      assert.equal(winner?.action.type === "block", refuses(address.site), JSON.stringify({ sets, address }));
    }
  }
});
