import assert from "node:assert/strict";
import { test } from "node:test";
import { lastPolicy, metaPolicy, refererHeader } from "../../../extension_src/shared/referrer.js";

const [FULL, ORIGIN] = ["https://a.test/page?q=1", "https://a.test/"];

test("each policy, to the same origin, another origin and plain HTTP", () => {
  const expected = {
    "no-referrer": [undefined, undefined, undefined],
    "no-referrer-when-downgrade": [FULL, FULL, undefined],
    origin: [ORIGIN, ORIGIN, ORIGIN],
    "origin-when-cross-origin": [FULL, ORIGIN, ORIGIN],
    "same-origin": [FULL, undefined, undefined],
    "strict-origin": [ORIGIN, ORIGIN, undefined],
    "strict-origin-when-cross-origin": [FULL, ORIGIN, undefined],
    "unsafe-url": [FULL, FULL, FULL],
  };
  for (const [policy, headers] of Object.entries(expected)) {
    const referrer = { url: "https://ann:pw@a.test/page?q=1#part", policy };
    const sent = ["https://a.test/b", "https://b.test/", "http://b.test/"].map((to) => refererHeader(referrer, to));
    assert.deepEqual(sent, headers, policy);
  }
});

test("loopback is no downgrade, a long URL gives its origin, and a file gives nothing", () => {
  assert.equal(refererHeader({ url: FULL, policy: "strict-origin" }, "http://localhost:1/"), ORIGIN);
  assert.equal(refererHeader({ url: FULL + "x".repeat(5000), policy: "unsafe-url" }, FULL), ORIGIN);
  assert.equal(refererHeader({ url: "file:///a.html", policy: "unsafe-url" }, FULL), undefined);
});

test("the last known name counts, and legacy names only in a meta element", () => {
  assert.equal(lastPolicy(["origin", " No-Referrer", "later-policy"]), "no-referrer");
  assert.equal(lastPolicy(["never", ""]), undefined);
  assert.equal(metaPolicy(["always", "never"]), "no-referrer");
});
