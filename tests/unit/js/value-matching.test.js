import assert from "node:assert/strict";
import test from "node:test";
import { isReformatOf, isRenderingOf, numberIn } from "../../../extension_src/content/controls/value-matching.js";

test("a field may write a value in its own way", () => {
  for (const [given, shown, before = ""] of [
    ["5551234567", "(555) 123-4567"],
    ["5551234567", "+1 (555) 123-4567", "+1 (___) ___-____"],
    ["+1 555 123 4567", "(555) 123-4567"],
    ["030 1234567", "+49 30 1234567"],
    ["4242424242424242", "4242 4242 4242 4242"],
    ["123456789", "123 456 789"],
    ["1234.5", "USD 1,234.50"],
    ["-1234.5", "-$1,234.50"],
    ["12", "12 kg", "7 kg"],
    ["1.239", "1.24"],
    ["007", "7"],
    ["0228", "02/28"],
    ["1230", "12:30"],
    ["31122031", "31.12.2031"],
    ["2031-02-28", "Feb 28, 2031"],
    ["1/2/31", "01/02/2031"],
    ["2031-03-04", "04.03.2031"],
    ["2031-03-04", "04/03/2031"],
    ["13/04/2031", "04/13/2031"],
    ["14:30", "2:30 PM"],
    ["Zoë Li", "zoe-li"],
    ["example.com", "https://example.com", "https://"],
    ["Par", "Paris"],
    ["", "(___) ___-____", "(555) 123-4567"],
    ["", "$0.00", "$5.00"],
    ["", "MM/DD/YYYY", "MM/DD/YYYY"],
  ]) {
    assert.ok(isReformatOf(shown, given, before), `${given} as ${shown}`);
  }
});

test("old, cut, clamped or unrelated text is no reformat", () => {
  for (const [given, shown, before = ""] of [
    ["50", "10"],
    ["5", "50"],
    ["5", "-5"],
    ["1.5", "15"],
    ["12.5", "13"],
    ["1234", "12.34"],
    ["abc123", "123"],
    ["abcdef", "abc"],
    ["new", "Invalid"],
    ["new", "oldnew", "old"],
    ["new", "old new", "old"],
    ["York", "New York", "New York"],
    ["Par", "Paris", "Paris"],
    ["5551234567", "(551) 234-567_"],
    ["2031-02-28", "Mar 1, 2031"],
    ["2031-03-04", "Apr 3, 2031"],
    ["2031-03-04", "03.04.2031"],
    ["4 March 2031", "2031/04/03"],
    ["03/04/2031", "04/03/2031"],
    ["14:30", "2:30 AM"],
    ["4:30 PM", "04:00:00:30 PM"],
    ["C++", "C", "C"],
    ["!!!", ""],
    ["", "old", "old"],
    ["", "my", "my"],
    ["", "5", "5"],
  ]) {
    assert.ok(!isReformatOf(shown, given, before), `${given} as ${shown}`);
  }
});

test("an editor may render text, but not cut it or keep the old", () => {
  assert.ok(isRenderingOf("one\ntwo", "1. one\n2. two", "old"));
  assert.ok(isRenderingOf("see this 🙂", "see [this](https://example.com) :smile:", ""));
  assert.ok(!isRenderingOf("a b c d e", "a b c d e f", ""));
  assert.ok(!isRenderingOf("old new", "new", "old"));
  assert.ok(!isRenderingOf("old text (working)", "old", "old text"));
});

test("the number in a text", () => {
  assert.deepEqual(["$1,200.50", "0.25", "-3 °C", "Low", "1 of 5"].map(numberIn), [1200.5, 0.25, -3, NaN, NaN]);
});
