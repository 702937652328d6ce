import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTask } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { cancelCall, PageCall } from "../../../extension_src/content/core/call.js";
import { operationError } from "../../../extension_src/content/core/errors.js";
import { RefTable } from "../../../extension_src/content/core/ref-table.js";
import { runReleaseSteps } from "../../../extension_src/content/core/release.js";
import { Failure } from "../../../extension_src/shared/failure.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const always = () => true;

test("the refs of collected elements are freed, and one that is still held keeps its ref", async () => {
  const table = new RefTable();
  const detached = {};
  const kept = table.refOf(detached, "");
  const dropped = table.refOf({}, "");
  for (let round = 0; round < 20; round++) {
    for (let count = 0; count < 1000; count++) table.refOf({}, "");
    // A WeakRef holds its target until the task ends.
    await nextTask();
    collectGarbage();
  }
  assert.equal(table.next, 20_002);
  assert.ok(table.size < 4000, `${table.size} refs are kept`);
  assert.equal(table.get(dropped), undefined);
  assert.equal(table.refOf(detached, "", always), kept);
});

test("a recycled row gets a new ref, and the old one stays stale", () => {
  const [table, element] = [new RefTable(), {}];
  const refs = ["first", "first", "second", "first"].map((row) => table.refOf(element, row, (shown) => shown === row));
  assert.deepEqual(refs, [0, 0, 1, 2]);
  assert.deepEqual([table.get(0), table.get(1), table.get(2)], [undefined, undefined, { element, shown: "first" }]);
});

test("refs from an answer that came too late are forgotten", () => {
  const [table, seen, unseen] = [new RefTable(), {}, {}];
  for (const element of [seen, unseen]) table.refOf(element, "");
  table.resume({ confirmed: 1, next: 5 });
  assert.equal(table.get(1), undefined);
  assert.deepEqual([table.refOf(seen, "", always), table.refOf(unseen, "", always)], [0, 5]);
});

const call = (id, ms = 60_000) => new PageCall({ id, deadline: Date.now() + ms });

test("a cancellation ends every operation of that call, and a release ends all calls", () => {
  const [cancelled, other] = [call(1), call(2)];
  cancelCall(1);
  assert.deepEqual([cancelled.isOver, call(1).isOver, other.isOver], [true, true, false]);
  assert.throws(() => cancelled.check(), { code: "timeout" });
  runReleaseSteps();
  // A restarted background counts from 1 again.
  assert.deepEqual([other.isOver, call(1).isOver], [true, false]);
});

test("a cancellation is forgotten after its call's deadline", () => {
  const late = call(3, -1);
  cancelCall(3);
  assert.deepEqual([late.isOver, call(3).isOver], [true, false]);
});

test("only an exception of our own is internal, and carries its stack", () => {
  assert.deepEqual(operationError(new Failure("covered", "it is.")), { code: "covered", message: "it is." });
  assert.equal(operationError(new SyntaxError("bad pattern")).code, "invalid_argument");
  const { code, message, detail } = operationError(new TypeError("x is\nundefined"));
  assert.equal(code, "internal");
  assert.match(message, /^[^\n]*TypeError: x is\\nundefined[^\n]*$/);
  assert.match(detail, /^TypeError: x is\nundefined\n.*content-state\.test\.js/);
  assert.equal(operationError(undefined).code, "internal");
});
