import assert from "node:assert/strict";
import { test } from "node:test";
import { fromRecord, toRecord } from "../../../extension_src/background/tabs/record.js";

// Every field that the first release stored.
const RELEASED = {
  id: 7,
  formerIds: [3],
  owner: "key",
  label: "Agent",
  opened: true,
  takenFrom: "other",
  mark: "handoff",
  groupId: 2,
  usedAt: 10,
  activeAt: 11,
  lastAction: { tool: "click", at: 12 },
  refCeiling: 501,
  witness: 1234.5,
  dialog: { type: "prompt", message: "Name?", defaultText: "" },
  memo: {
    opener: { tabId: 1, frameId: 0, id: "1-2", name: "login", origin: "https://a.test" },
    dialogPolicy: { policy: "accept", text: "yes" },
    nextDialog: { policy: "dismiss" },
    request: { message: "Log in", answer: "done" },
    lastAnswer: "declined",
    refusalToldAt: 13,
    trace: { saveTo: "trace.json", sawBlockedSite: true },
    streams: ["1"],
    emulation: { latitude: 1, longitude: 2 },
    debuggerOff: "the user cancelled the debugger banner",
    locationScripts: { "": "4" },
  },
};
const stored = (record) => JSON.parse(JSON.stringify(record));

test("a released record reaches the tab's fields", () => {
  const { memo } = RELEASED;
  const tab = fromRecord(RELEASED);
  assert.equal(tab.timeOrigin, 1234.5);
  assert.deepEqual([tab.humanRequest, tab.lastHumanAnswer, tab.declineReportedAt], [memo.request, "declined", 13]);
  for (const name of ["opener", "dialogPolicy", "nextDialog", "trace", "streams"]) assert.equal(tab[name], memo[name]);
  assert.deepEqual(Object.keys(tab.platformState), ["emulation", "debuggerOff", "locationScripts"]);
});

test("it is stored again as it was", () => {
  for (const record of [RELEASED, { ...RELEASED, memo: {} }])
    assert.deepEqual(stored(toRecord(fromRecord(record))), record);
});
