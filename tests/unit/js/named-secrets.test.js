import assert from "node:assert/strict";
import { test } from "node:test";
import { checkSecretOrigin } from "../../../extension_src/background/policy/secret-sites.js";
import { secretMasker } from "../../../extension_src/shared/secret-text.js";

test("a secret goes to its sites, over HTTPS or loopback", () => {
  const secret = { name: "shop", sites: ["shop.example", "localhost:8000", "[::1]", "bücher.example"] };
  const own = ["https://shop.example", "https://id.shop.example:8443", "https://xn--bcher-kva.example"];
  for (const origin of [...own, "http://localhost:8000", "http://[::1]:1"]) checkSecretOrigin(secret, origin);
  const others = ["https://myshop.example", "https://shop.example.evil.example", "http://localhost:8001"];
  for (const origin of [...others, "null", "", "file://"])
    assert.throws(() => checkSecretOrigin(secret, origin), /is for "shop.example"/, origin);
  assert.throws(() => checkSecretOrigin(secret, "http://shop.example"), /only over HTTPS/);
  for (const sites of [[], ["not a site"]])
    assert.throws(() => checkSecretOrigin({ name: "shop", sites }, "https://shop.example"), /is for/);
  assert.throws(() => checkSecretOrigin({ name: "a", sites: ["example"] }, "http://127.0.0.1.example"), /HTTPS/);
});

test("a value that looks like ordinary text is masked only where it stands alone", () => {
  const mask = secretMasker(["a(b& c", "123456", "acted"]);
  assert.equal(mask("xa(b& cx ?k=a%28b%26+c"), "x[redacted]x ?k=[redacted]");
  assert.equal(mask("123456, not 91234567"), "[redacted], not 91234567");
  assert.equal(mask("We acted. PIN: acted"), "We acted. PIN: [redacted]");
  assert.equal(secretMasker(["ted]"])("[redacted]"), "[redacted]");
});
