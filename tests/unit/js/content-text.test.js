import assert from "node:assert/strict";
import { test } from "node:test";
import { sameWhenUnformatted } from "../../../extension_src/content/controls/value-matching.js";
import { clipText, collapseSpace } from "../../../extension_src/content/core/text.js";
import { offsetAfterStep, textUnitAround } from "../../../extension_src/content/input/text-offsets.js";
import { locateText, textMatcher, textTest } from "../../../extension_src/content/locator/text-matching.js";
import { endOfShared, trimCommonEnds } from "../../../extension_src/content/tree/diff.js";
import { textPieces } from "../../../extension_src/content/tree/long-text.js";

test("a locator's string matches any part in any case, or with exact the whole", () => {
  assert.ok(textTest("sign  IN")("Please\n sign in\u200b now"));
  assert.ok(textTest("Sign in", true)(" Sign\u00a0in "));
  assert.ok(!textTest("Sign in", true)("sign in"));
  assert.ok(!textTest("Sign in", true)("Sign in now"));
});

test("a global pattern gives the same answer each time", () => {
  const matches = textTest({ source: "a+", flags: "g" });
  assert.deepEqual(["a", "a", "b"].map(matches), [true, true, false]);
});

test("an awaited text is literal, with only the given gaps", () => {
  const matches = textMatcher("Total (1.5)", "", "\\s+");
  assert.deepEqual(["total\n (1.5)", "Total (105)", "Total(1.5)"].map(matches), [true, false, false]);
});

test("a text to select is found once, across any white space", () => {
  const locate = (wanted) =>
    locateText("one two\n  three two", { prefix: "", suffix: "", selectionType: "text", ...wanted });
  assert.deepEqual(locate({ text: "two three" }), [4, 15]);
  assert.deepEqual(locate({ text: "two", prefix: "three" }), [16, 19]);
  assert.deepEqual(locate({ text: "two", suffix: "three", selectionType: "cursor_after" }), [7, 7]);
  assert.deepEqual(locate({ text: "three", selectionType: "cursor_before" }), [10, 10]);
  assert.throws(() => locate({ text: "two" }), { code: "ambiguous_target" });
  assert.throws(() => locate({ text: "t.o" }), { code: "not_found" });
});

test("a mask may reformat a value but not change it", () => {
  for (const [shown, given, same] of [
    ["$1,234.50", "1234.5", true],
    ["1.234,50 €", "1234.5", true],
    ["(555) 010-2030", "5550102030", true],
    ["AB-12", "ab12", true],
    ["12.50", "1250", false],
    ["-5", "5", false],
    ["555 010", "5550102030", false],
  ]) {
    assert.equal(sameWhenUnformatted(shown, given), same, `${shown} and ${given}`);
  }
});

test("the caret steps over whole characters, words and lines", () => {
  const text = "a👍🏽b, cd\nx\nlonger";
  const step = (offset, unit, forward) => offsetAfterStep(text, offset, { unit, forward });
  assert.deepEqual([step(1, "character", true), step(5, "character", false), step(0, "character", false)], [5, 1, 0]);
  assert.deepEqual([step(6, "word", true), step(10, "word", false)], [10, 8]);
  assert.deepEqual([step(8, "line", true), step(12, "line", true), step(8, "line", false)], [12, 14, 0]);
  assert.deepEqual([step(15, "lineboundary", false), step(0, "documentboundary", true)], [13, 19]);
  assert.deepEqual(textUnitAround(text, 9, "word"), [8, 10]);
});

test("cutting text never splits a surrogate pair, and a no-break space is kept", () => {
  assert.equal(clipText("ab👍cd", 4), "ab…");
  assert.equal(clipText("abcd", 4), "abcd");
  assert.equal(collapseSpace(" a \n\tb\u00a0 "), "a b\u00a0");
  const unbroken = `a${"👍".repeat(2000)}`;
  assert.ok(textPieces(unbroken).every((piece) => piece.isWellFormed() && piece.length <= 1500));
  assert.equal(textPieces(unbroken).join(""), unbroken);
  const words = "word ".repeat(1000).trim();
  assert.ok(textPieces(words).length > 1);
  assert.equal(textPieces(words).join(" "), words);
});

test("a diff keeps only what lies between the common ends", () => {
  const keyed = (letters) => [...letters].map((letter, key) => [key, letter]);
  const trimmed = (before, after) =>
    trimCommonEnds(keyed(before), keyed(after)).map((lines) => lines.map(([, letter]) => letter).join(""));
  assert.deepEqual(trimmed("abcd", "axyd"), ["bc", "xy"]);
  assert.deepEqual(trimmed("abc", "abc"), ["", ""]);
  assert.deepEqual(trimmed("aa", "aaa"), ["", "a"]);
  assert.deepEqual(trimmed("ab", ""), ["ab", ""]);
  const owned = (letters) => [...letters].map((owner) => ({ owner }));
  assert.deepEqual([endOfShared(owned("abcd"), owned("ca")), endOfShared(owned("ab"), owned("x"))], [3, 0]);
});
