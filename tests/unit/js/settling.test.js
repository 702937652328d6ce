import assert from "node:assert/strict";
import { test } from "node:test";
import { EXPECTED_MS, REQUESTS_MS, Settling } from "../../../extension_src/background/actions/settling.js";

const newTab = () => ({ navigations: new Map(), notices: [] });
const navigate = (tab, frameId = 0, state = "pending") => tab.navigations.set(frameId, { frameId, url: "/", state });

/**
 * Settles on a simulated clock. `events` maps a time to what happens then.
 * Returns when it was over, and the `afterRequests` of each time that the frames were asked.
 */
async function settle(settling, events = {}, { deadline = 30_000, checkNoDialog = () => {}, onAsk = () => {} } = {}) {
  const due = Object.entries(events);
  const asked = [];
  let now = 0;
  async function until(condition, ms) {
    const limit = now + ms;
    while (!condition() && now < limit) {
      const [at, happen] = due.length && due[0][0] <= limit ? due.shift() : [limit];
      now = Number(at);
      happen?.();
    }
  }
  await settling.waitUntilSettled({ now: () => now, deadline, until, checkNoDialog }, async (afterRequests) => {
    asked.push(afterRequests);
    onAsk(afterRequests);
  });
  return { at: now, asked };
}

test("an action that starts nothing is over at once", async () => {
  assert.deepEqual(await settle(new Settling(newTab())), { at: 0, asked: [false] });
});

for (const kind of Object.keys(EXPECTED_MS)) {
  test(`an expected ${kind} is awaited until it comes, or for its time limit`, async () => {
    const tab = newTab();
    const settling = new Settling(tab);
    const onAsk = () => settling.expected.add(kind);
    assert.equal((await settle(settling, {}, { onAsk })).at, EXPECTED_MS[kind]);
    assert.equal(settling.expected.size, 0);
    const come = () => (kind === "navigation" ? navigate(tab) : tab.notices.push({ kind }));
    assert.equal(
      (await settle(settling, { 10: () => tab.notices.push({ kind: "note" }), 40: come }, { onAsk })).at,
      40,
    );
  });
}

test("the frames are asked again if a request has ended while another event was awaited", async () => {
  const settling = new Settling(newTab());
  settling.onRequestStarted("a");
  settling.expected.add("chooser");
  const { asked } = await settle(settling, { 10: () => settling.onRequestEnded("a") });
  assert.deepEqual(asked, [false, true]);
});

test("the time limits of several expected events run together", async () => {
  const settling = new Settling(newTab());
  settling.expected.add("navigation").add("download").add("chooser");
  assert.equal((await settle(settling)).at, EXPECTED_MS.download);
});

test("an expectation can be added and withdrawn during the wait", async () => {
  const settling = new Settling(newTab());
  settling.expected.add("tab");
  const events = { 10: () => settling.expected.add("chooser"), 20: () => settling.expected.delete("tab") };
  assert.equal((await settle(settling, events)).at, EXPECTED_MS.chooser);
});

test("every wait ends before the call's deadline", async () => {
  const settling = new Settling(newTab());
  settling.expected.add("download");
  assert.equal((await settle(settling, {}, { deadline: 300 })).at, 250);
  settling.onRequestStarted("a");
  assert.equal((await settle(settling, {}, { deadline: 300 })).at, 200);
});

test("an open dialog stops the wait, and what was expected is kept for when it is answered", async () => {
  const settling = new Settling(newTab());
  settling.expected.add("tab");
  const checkNoDialog = () => {
    throw new Error("dialog_open");
  };
  await assert.rejects(settle(settling, {}, { checkNoDialog }), /dialog_open/);
  assert.deepEqual([...settling.expected], ["tab"]);
});

test("a beforeunload prompt ends the wait for a navigation unless it was accepted", async () => {
  for (const [state, at] of [
    ["dismissed", 30],
    ["accepted", EXPECTED_MS.navigation],
  ]) {
    const tab = newTab();
    const settling = new Settling(tab);
    settling.expected.add("navigation");
    const prompt = () => tab.notices.push({ kind: "dialog", type: "beforeunload", state });
    assert.equal((await settle(settling, { 30: prompt })).at, at);
  }
});

test("the frames are asked again when the requests have ended", async () => {
  const settling = new Settling(newTab());
  settling.onRequestStarted("a");
  settling.onRequestStarted("b");
  const events = { 20: () => settling.onRequestEnded("b"), 70: () => settling.onRequestEnded("a") };
  assert.deepEqual(await settle(settling, events), { at: 70, asked: [false, true] });
});

test("the frames are asked again after a request that had already ended", async () => {
  const settling = new Settling(newTab());
  settling.onRequestStarted("a");
  settling.onRequestEnded("a");
  assert.deepEqual(await settle(settling), { at: 0, asked: [false, true] });
});

test("requests that lead to more requests share one time limit", async () => {
  const settling = new Settling(newTab());
  const end = () => settling.onRequestEnded("poll");
  const onAsk = () => settling.onRequestStarted("poll");
  const result = await settle(settling, { 200: end, 400: end, 600: end }, { onAsk });
  assert.deepEqual(result, { at: REQUESTS_MS, asked: [false, true, true, true] });
  assert.equal(settling.requests.size, 1);
});

test("a navigation ends the wait for requests", async () => {
  const tab = newTab();
  const settling = new Settling(tab);
  settling.onRequestStarted("a");
  assert.equal((await settle(settling, { 30: () => navigate(tab) })).at, 30);
});

test("only a new document in the page or in a frame that took part is the action's navigation", () => {
  const tab = newTab();
  navigate(tab);
  const settling = new Settling(tab);
  tab.navigations.get(0).state = "committed";
  navigate(tab, 5);
  assert.equal(settling.navigation(), undefined);
  navigate(tab, 0, "sameDocument");
  assert.equal(settling.navigation(), undefined);
  settling.frames.add(5);
  assert.equal(settling.navigation().frameId, 5);
  navigate(tab);
  assert.equal(settling.navigation().frameId, 0);
  settling.ignoreNavigationsSoFar();
  assert.equal(settling.navigation(), undefined);
});

test("notices from before the action are not its doing", () => {
  const tab = newTab();
  tab.notices.push({ kind: "download" });
  const settling = new Settling(tab);
  assert.equal(settling.hasSeen("download"), false);
  tab.notices = [...tab.notices, { kind: "download" }];
  assert.equal(settling.hasSeen("download"), true);
  settling.ignoreNoticesSoFar();
  assert.deepEqual(settling.newNotices(), []);
});
