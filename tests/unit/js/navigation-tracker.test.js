import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ABORT_DELAY_MS,
  ERROR_DELAY_MS,
  NavigationTracker,
} from "../../../extension_src/background/frames/navigation-tracker.js";

const A = "http://site.test/a";
const B = "http://site.test/b";
const BLANK = "about:blank";
const ABORTED = "net::ERR_ABORTED";
const REFUSED = "net::ERR_CONNECTION_REFUSED";

/** A tab with a tracker and a clock. Its methods send the browser's events, for the main frame unless told. */
function newTab(state = {}) {
  let timers = [];
  const tab = {
    url: "http://site.test/start",
    withPerson: false,
    hasCall: false,
    now: 1000,
    navigations: new Map(),
    leaving: new Map(),
    commits: [],
    get main() {
      return tab.navigations.get(0);
    },
    tick(ms) {
      tab.now += ms;
      const due = timers.filter(({ at }) => at <= tab.now);
      timers = timers.filter(({ at }) => at > tab.now);
      for (const { callback } of due) callback();
    },
    beforeNavigate: (url, frameId = 0) => tracker.onBeforeNavigate({ frameId, url }),
    request: (url, more) => tracker.onBeforeRequest({ frameId: 0, url, requestId: "1", timeStamp: tab.now, ...more }),
    response(statusCode, headers = {}, requestId = "1") {
      const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
      tracker.onHeadersReceived({ frameId: 0, requestId, statusCode, responseHeaders });
    },
    commit: (url, frameId = 0) => tracker.onCommitted({ frameId, url, timeStamp: tab.now }),
    sameDocument: (url) => tracker.onSameDocumentNavigation({ frameId: 0, url }),
    navigationError: (url, error) => tracker.onErrorOccurred({ frameId: 0, url, error }),
    requestError: (url, error, requestId = "1") => tracker.onErrorOccurred({ frameId: 0, url, error, requestId }),
    expect: (url) => tracker.expect(url),
    stopExpecting: () => tracker.stopExpecting(),
    start(url, more) {
      tab.beforeNavigate(url);
      tab.request(url, more);
    },
    ...state,
  };
  const tracker = new NavigationTracker(tab.navigations, {
    isAbort: (error) => error === ABORTED,
    setTimeout: (callback, ms) => timers.push({ callback, at: tab.now + ms }),
    tabUrl: () => tab.url,
    isWithPerson: () => tab.withPerson,
    hasRunningCall: () => tab.hasCall,
    setLeaving: (frameId, leaving) => tab.leaving.set(frameId, leaving),
    onCommit: ({ frameId, url }) => tab.commits.push([frameId, url]),
  });
  return tab;
}

function assertMain(tab, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, tab.main[key]])), expected);
}

/** The main frame's navigation stays pending for just `ms`. */
function assertEndsAfter(tab, ms, expected) {
  tab.tick(ms - 1);
  assertMain(tab, { state: "pending" });
  tab.tick(1);
  assertMain(tab, expected);
}

test("one navigation goes from pending to committed", () => {
  const tab = newTab();
  tab.beforeNavigate(`${A}#part`);
  const navigation = tab.main;
  assertMain(tab, { state: "pending", byPerson: false });
  assert.equal(tab.leaving.get(0), true);
  tab.request(A);
  tab.response(404);
  tab.commit(`${A}#part`);
  assert.equal(tab.main, navigation);
  assertMain(tab, { state: "committed", url: `${A}#part`, status: 404 });
  assert.deepEqual(tab.commits, [[0, `${A}#part`]]);
});

test("a navigation remembers that the person began it", () => {
  const tab = newTab({ withPerson: true });
  tab.beforeNavigate(A);
  tab.withPerson = false;
  tab.request(A);
  assertMain(tab, { byPerson: true });
});

test("a redirect is the same navigation, without the status of the first response", () => {
  const tab = newTab();
  tab.start(A);
  const navigation = tab.main;
  tab.response(302, { "Content-Type": "application/octet-stream" });
  tab.request(B);
  assert.equal(tab.main, navigation);
  assertMain(tab, { state: "pending", url: B, status: undefined });
});

test("a revalidated page has the status 200", () => {
  const tab = newTab();
  tab.start(A);
  tab.response(304);
  assertMain(tab, { status: 200 });
});

test("a commit with no event before it counts, as from the back-forward cache", () => {
  const tab = newTab();
  tab.commit(A);
  assertMain(tab, { state: "committed", url: A, status: undefined });
});

test("a commit of the main frame forgets the child frames, and not the reverse", () => {
  const tab = newTab();
  tab.commit(A);
  tab.commit(B, 7);
  assert.deepEqual([...tab.navigations.keys()], [0, 7]);
  tab.commit(B);
  assert.deepEqual([...tab.navigations.keys()], [0]);
});

test("the response and the errors of a replaced navigation are ignored", () => {
  const tab = newTab();
  tab.start(A);
  tab.start(B, { requestId: "2" });
  tab.response(204);
  tab.requestError(A, REFUSED);
  tab.navigationError(A, REFUSED);
  tab.tick(ABORT_DELAY_MS.page);
  assertMain(tab, { state: "pending", url: B, status: undefined, error: undefined });
});

for (const [status, headers, state] of [
  [204, {}, "noContent"],
  [205, {}, "noContent"],
  [200, { "Content-Disposition": " Attachment; filename=a.html" }, "download"],
  [200, { "content-type": "text/csv; charset=utf-8" }, "download"],
  [200, { "Content-Type": "application/vnd.ms-excel" }, "download"],
  [200, { "Content-Disposition": "inline; filename=attachment" }, "pending"],
  [200, { "Content-Type": "application/pdf" }, "pending"],
  [404, { "Content-Disposition": "attachment" }, "pending"],
]) {
  test(`a response ${status} with ${JSON.stringify(headers)} leaves the navigation ${state}`, () => {
    const tab = newTab();
    tab.start(A);
    tab.response(status, headers);
    assertMain(tab, { state });
    assert.equal(tab.leaving.get(0), state === "pending");
  });
}

test("the abort that follows a download does not change its state", () => {
  const tab = newTab();
  tab.start(A);
  tab.response(200, { "Content-Type": "application/zip" });
  tab.requestError(A, ABORTED);
  tab.tick(ERROR_DELAY_MS);
  assertMain(tab, { state: "download" });
});

test("an aborted response that is no page has become a download", () => {
  const tab = newTab();
  tab.start(A);
  tab.response(200, { "Content-Type": "application/pdf" });
  tab.navigationError(A, ABORTED);
  assertEndsAfter(tab, ABORT_DELAY_MS.other, { state: "download" });
});

test("Firefox: onBeforeNavigate after the response starts no second navigation", () => {
  const tab = newTab();
  tab.request(A);
  tab.response(204);
  tab.beforeNavigate(`${A}#part`);
  assertMain(tab, { state: "noContent" });
  assert.equal(tab.leaving.get(0), false);
  tab.beforeNavigate(A);
  assertMain(tab, { state: "pending" });
});

test("Firefox: onBeforeNavigate after a redirect does not bring the first URL back", () => {
  const tab = newTab();
  tab.request(A);
  tab.request(B);
  tab.beforeNavigate(A);
  assertMain(tab, { url: B, requestId: "1" });
});

test("Firefox: a request reported after its commit starts no navigation, and a newer one does", () => {
  const tab = newTab();
  tab.beforeNavigate(A);
  tab.commit(A);
  tab.request(A, { timeStamp: tab.now - 1 });
  assertMain(tab, { state: "committed" });
  tab.request(A, { requestId: "2" });
  assertMain(tab, { state: "pending" });
});

test("a request older than the last commit counts if a navigation is waiting for it", () => {
  const tab = newTab();
  tab.commit(A);
  tab.start(B, { timeStamp: tab.now - 1 });
  assertMain(tab, { url: B, requestId: "1" });
});

test("a request older than the commit of the first blank document counts", () => {
  const tab = newTab();
  tab.commit(BLANK);
  tab.request(A, { timeStamp: tab.now - 1 });
  assertMain(tab, { state: "pending", url: A });
});

test("a new tab's blank page, announced late, does not replace the real navigation", () => {
  const tab = newTab({ url: BLANK });
  tab.beforeNavigate(A);
  tab.beforeNavigate(BLANK);
  tab.commit(BLANK);
  assertMain(tab, { state: "pending", url: A });
  assert.deepEqual(tab.commits, []);
});

test("Firefox: a blank page announced after the response does not hide a download", () => {
  const tab = newTab();
  tab.request(A);
  tab.response(200, { "Content-Type": "text/csv" });
  tab.beforeNavigate(BLANK);
  tab.commit(BLANK);
  assertMain(tab, { state: "download", url: A });
});

test("a real navigation to about:blank replaces a pending one", () => {
  const tab = newTab();
  tab.start(A);
  tab.beforeNavigate(BLANK);
  tab.commit(BLANK);
  assertMain(tab, { state: "committed", url: BLANK });
});

for (const order of [
  ["requestError", "navigationError"],
  ["navigationError", "requestError"],
]) {
  test(`webRequest names the failure in the order ${order}`, () => {
    const tab = newTab();
    tab.start(A);
    for (const event of order) tab[event](A, event === "requestError" ? REFUSED : "Error code 1");
    assertEndsAfter(tab, ERROR_DELAY_MS, { state: "failed", error: REFUSED });
    assert.equal(tab.leaving.get(0), true);
  });
}

test("Firefox: the commit of the error page is a failure", () => {
  const tab = newTab();
  tab.start(A);
  tab.requestError(A, REFUSED);
  tab.commit(A);
  assertMain(tab, { state: "failed", error: REFUSED });
  assert.deepEqual(tab.commits, []);
});

test("an aborted request ends the navigation, and the document stays", () => {
  const tab = newTab();
  tab.start(A);
  tab.requestError(A, ABORTED);
  assertEndsAfter(tab, ERROR_DELAY_MS, { state: "aborted", error: ABORTED });
  assert.equal(tab.leaving.get(0), false);
});

test("a second request for the URL outlives the abort of the first", () => {
  const tab = newTab();
  tab.start(A);
  tab.requestError(A, ABORTED);
  tab.start(A, { requestId: "2" });
  tab.tick(ERROR_DELAY_MS);
  assertMain(tab, { state: "pending", error: undefined });
});

test("webNavigation's abort is ignored while the request awaits its response", () => {
  const tab = newTab();
  tab.start(A);
  tab.navigationError(A, ABORTED);
  tab.tick(ABORT_DELAY_MS.page);
  assertMain(tab, { state: "pending" });
});

test("a page that looks aborted after its response may still commit", () => {
  const tab = newTab();
  tab.start(A);
  tab.response(200);
  tab.navigationError(A, ABORTED);
  tab.tick(ABORT_DELAY_MS.page - 1);
  tab.commit(A);
  tab.tick(1);
  assertMain(tab, { state: "committed", status: 200, error: undefined });
});

test("a page that looks aborted after its response, and never commits, is aborted", () => {
  const tab = newTab();
  tab.start(A);
  tab.response(200);
  tab.navigationError(A, ABORTED);
  assertEndsAfter(tab, ABORT_DELAY_MS.page, { state: "aborted", error: ABORTED });
});

test("an abort before any request gets the shorter delay", () => {
  const tab = newTab();
  tab.beforeNavigate(A);
  tab.navigationError(A, ABORTED);
  assertEndsAfter(tab, ABORT_DELAY_MS.other, { state: "aborted" });
});

test("a navigation to a fragment ends in the same document", () => {
  const tab = newTab();
  tab.beforeNavigate(`${A}#part`);
  tab.sameDocument(`${A}#part`);
  assertMain(tab, { state: "sameDocument" });
  assert.equal(tab.leaving.get(0), false);
});

test("a history update does not end a pending navigation", () => {
  const tab = newTab();
  tab.beforeNavigate(A);
  tab.sameDocument(B);
  tab.request(A);
  tab.sameDocument(A);
  assertMain(tab, { state: "pending", url: A });
});

test("a history update replaces a commit only once no call has yet to report that", () => {
  for (const [hasCall, reported, state] of [
    [true, false, "committed"],
    [true, true, "sameDocument"],
    [false, false, "sameDocument"],
  ]) {
    const tab = newTab({ hasCall });
    tab.commit(A);
    tab.main.reported = reported;
    tab.sameDocument(B);
    assertMain(tab, { state });
  }
});

test("the old page's history updates are not taken for an expected navigation", () => {
  const tab = newTab();
  const expected = tab.expect(A);
  tab.sameDocument(B);
  assert.equal(tab.main, undefined);
  tab.beforeNavigate(A);
  tab.sameDocument(A);
  assertMain(tab, { state: "pending" });
  tab.commit(A);
  assert.equal(expected.state, "committed");
  tab.sameDocument(B);
  assertMain(tab, { state: "sameDocument" });
});

test("history updates count again once nothing is expected", () => {
  const tab = newTab();
  tab.expect(A);
  tab.stopExpecting();
  tab.sameDocument(B);
  assertMain(tab, { state: "sameDocument" });
});

for (const order of [
  ["beforeNavigate", "request"],
  ["request", "beforeNavigate"],
]) {
  test(`the old page's own navigation interrupts an expected one (${order})`, () => {
    const tab = newTab();
    const expected = tab.expect(A);
    for (const event of order) tab[event](A);
    for (const event of order) tab[event](B, event === "request" ? { requestId: "2" } : 0);
    tab.commit(B);
    assert.equal(expected.state, "begun");
    assert.ok(expected.isOther(tab.main.url));
  });

  test(`an expected navigation may be redirected, and its page may send itself on (${order})`, () => {
    const tab = newTab();
    const expected = tab.expect("http://user:secret@site.test/a#part");
    for (const event of order) tab[event]("https://site.test/a");
    tab.request(B);
    tab.beforeNavigate(B);
    tab.commit(B);
    tab.start(A, { requestId: "2" });
    assert.equal(expected.state, "committed");
  });
}

test("Firefox: a navigation that interrupts an expected one may show only as a request", () => {
  const tab = newTab();
  const expected = tab.expect(A);
  tab.start(A);
  tab.request(B, { requestId: "2" });
  tab.commit(B);
  assert.equal(expected.state, "begun");
  assert.ok(expected.isOther(tab.main.url));
});

test("the commit of the old page's own navigation is not that of an expected one", () => {
  const tab = newTab();
  tab.start(B);
  const expected = tab.expect(A);
  tab.commit(B);
  assert.equal(expected.state, "waiting");
  tab.start(A, { requestId: "2" });
  tab.commit(A);
  assert.equal(expected.state, "committed");
});

test("an expected navigation stays pending when the one that it was to replace commits first", () => {
  const tab = newTab();
  tab.start(B);
  const expected = tab.expect(A);
  tab.start(A, { requestId: "2" });
  tab.commit(B);
  assert.equal(expected.state, "begun");
  assertMain(tab, { state: "pending", url: A });
  assert.deepEqual(tab.commits, [[0, B]]);
});
