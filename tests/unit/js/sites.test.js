import assert from "node:assert/strict";
import { test } from "node:test";
import { lookUp, migrateLists, personsRules } from "../../../extension_src/background/policy/levels.js";
import { parseSite, siteOfUrl, siteText } from "../../../extension_src/background/policy/sites.js";

const HOSTS = ["a", "shop.example", "x.y.example"];
const SPELLINGS = ["HOST", " HOST ", "*.HOST", "HOST.", "https://HOST/login?next=a.b", "*://*.HOST/*"];
const ADDRESSES = [
  "http://HOST/",
  "https://HOST.:8443/a#b",
  "wss://user:x@HOST",
  "blob:https://HOST/1",
  "view-source:https://HOST/",
];

const withHost = (template, host) => template.replace("HOST", host);

/** Whether the first release's two lists, once migrated, shut a URL out. */
const siteFilter = (allowed, blocked) => (url) => {
  const site = siteOfUrl(url);
  return site !== undefined && lookUp(personsRules(migrateLists(allowed, blocked)), site).level === "blocked";
};

/** A pattern that covers an address shuts it out as a blocked site, and lets it in as an allowed one. */
function assertCovers(pattern, url, covered) {
  assert.equal(siteFilter([], [pattern])(url), covered, `blocked ${pattern}: ${url}`);
  assert.equal(siteFilter([pattern], [])(url), !covered, `allowed ${pattern}: ${url}`);
}

test("a pattern covers its host and subdomains and no lookalike", () => {
  for (const host of HOSTS) {
    const patterns = SPELLINGS.flatMap((spelling) => [host, host.toUpperCase()].map((one) => withHost(spelling, one)));
    for (const pattern of patterns) {
      assertCovers(pattern, `https://${host}@q/${host}`, false);
      for (const address of ADDRESSES) {
        for (const covered of [host, `www.${host}`]) assertCovers(pattern, withHost(address, covered), true);
        for (const lookalike of [`q${host}`, `${host}.q`]) assertCovers(pattern, withHost(address, lookalike), false);
      }
    }
  }
});

test("a port narrows a pattern, and an address without one has its scheme's", () => {
  assertCovers("a.example:443", "https://a.example/", true);
  assertCovers("a.example:80", "ws://a.example/", true);
  assertCovers("a.example:80", "https://a.example/", false);
  assertCovers("localhost:3000", "http://localhost:3000/", true);
  assertCovers("localhost:3000", "http://localhost:3001/", false);
});

test("blocking wins over allowing", () => {
  const shutsOut = siteFilter(["a.example"], ["pay.a.example"]);
  assert.equal(shutsOut("https://pay.a.example/"), true);
  assert.equal(shutsOut("https://www.a.example/"), false);
  assert.equal(siteFilter(["a.example"], ["*"])("https://a.example/"), true);
});

test("empty lists shut nothing out, and no list shuts out what has no site", () => {
  assert.equal(siteFilter([], [])("https://a.example/"), false);
  for (const url of ["about:blank", "data:text/html,a", "not a URL"]) {
    assert.equal(siteFilter(["a.example"], ["*"])(url), false, url);
  }
});

test("text that is no site is refused, and allows nothing", () => {
  for (const text of ["", " ", "a b", "a..b", "a.*.b", "a:99999", "[::1", `${"a.".repeat(127)}a`]) {
    assert.equal(parseSite(text), undefined, text);
    assert.equal(siteFilter([text], [])("https://a.example/"), true, text);
  }
});

test("a site has one written form", () => {
  for (const [text, written] of [
    ["HTTPS://Shop.Example./cart?a=b", "shop.example"],
    ["http://shop.example:80", "shop.example:80"],
    ["bücher.example", "xn--bcher-kva.example"],
    ["[0:0::1]:8000", "[::1]:8000"],
    [" * ", "*"],
  ]) {
    assert.equal(siteText(parseSite(text)), written);
  }
});
