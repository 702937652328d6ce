import assert from "node:assert/strict";
import { test } from "node:test";
import { errorName, isAbort } from "../../../extension_src/platform/firefox/load-errors.js";

test("Firefox's numbered load errors get their names", () => {
  assert.equal(errorName("Error code 2152398861"), "NS_ERROR_CONNECTION_REFUSED");
  assert.equal(errorName("Error code 7"), "Error code 7");
  assert.equal(errorName("NS_ERROR_NET_RESET"), "NS_ERROR_NET_RESET");
});

test("only a load that was given up is an abort", () => {
  for (const error of ["Error code 2152398850", "Error code 2152398852", "Error code 2153578528", "NS_ERROR_ABORT"]) {
    assert.ok(isAbort(error), error);
  }
  assert.ok(!isAbort("Error code 2152398861"));
});
