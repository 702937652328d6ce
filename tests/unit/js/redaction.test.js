import assert from "node:assert/strict";
import { test } from "node:test";
import { redactHeaders, redactor } from "../../../extension_src/background/capture/redaction.js";

test("a value under a credential's name is masked in every encoding", () => {
  for (const [text, expected] of [
    ['{"user":"ann","newPassword":"a\\"b"}', '{"user":"ann","newPassword":"[redacted]"}'],
    ['{"pin": 1234, "page": 2}', '{"pin": "[redacted]", "page": 2}'],
    ['{"access_token":"cut off in the mid', '{"access_token":"[redacted]"'],
    ['{"body":"{\\"jwt\\":\\"abc\\"}"}', '{"body":"{\\"jwt\\":\\"[redacted]\\"}"}'],
    ["/api?api_key=abc&page=2", "/api?api_key=[redacted]&page=2"],
    ["user%5Bpassword%5D=abc&name=ann", "user%5Bpassword%5D=[redacted]&name=ann"],
    ['name="otp"\r\n\r\n123456\r\n--end', 'name="otp"\r\n\r\n[redacted]\r\n--end'],
    ["https://ann:abc@a.example/", "https://ann:[redacted]@a.example/"],
    ["sent Bearer abcdefghijkl.mn", "sent Bearer [redacted]"],
  ]) {
    assert.equal(redactor([])(text), expected);
  }
});

test("names that only resemble a credential's are left alone", () => {
  for (const text of ['{"passenger":"ann","spin":3}', "?compass=north&shipping=fast", "the Bearer of news"]) {
    assert.equal(redactor([])(text), text);
  }
});

test("an entered secret is masked however it is written", () => {
  const redact = redactor(['open "sesame"&é']);
  for (const written of [
    'open "sesame"&é',
    'open \\"sesame\\"&é',
    "open+%22sesame%22%26%C3%A9",
    "open%20%22sesame%22%26%C3%A9",
  ]) {
    assert.equal(redact(`q: ${written};`), "q: [redacted];");
  }
});

test("an entered secret is text, not a pattern, and the longest goes first", () => {
  assert.equal(redactor(["a.c(d+e"])("a.c(d+e abc(dde"), "[redacted] abc(dde");
  assert.equal(redactor(["sesame", "sesame street"])("sesame street"), "[redacted]");
  assert.equal(redactor(["half \ud83d pair"])("half \ud83d pair"), "[redacted]");
});

test("a short code is masked only where it stands alone", () => {
  assert.equal(redactor(["123"])("123, 41234, 1.123, 123.5"), "[redacted], 41234, 1.123, 123.5");
  assert.equal(redactor(["12"])("12"), "12");
});

test("a password that is also a name hides no other secret's name", () => {
  assert.equal(
    redactor(["password"])('{"new_password":"SECRET","q":"password"}'),
    '{"new_password":"[redacted]","q":"[redacted]"}',
  );
});

test("credential headers are masked whole, and the others are searched", () => {
  const secret = ["Cookie", "Set-Cookie", "Proxy-Authorization", "X-Api-Key", "X-CSRF", "X-Auth-User"];
  const harmless = ["Content-Type", "Access-Control-Allow-Credentials", "Sec-WebSocket-Key"];
  const headers = [...secret, ...harmless].map((name) => [name, "value"]);
  assert.deepEqual(redactHeaders([...headers, ["Referer", "/in?pwd=abc"]], redactor([])), [
    ...secret.map((name) => [name, "[redacted]"]),
    ...harmless.map((name) => [name, "value"]),
    ["Referer", "/in?pwd=[redacted]"],
  ]);
});
