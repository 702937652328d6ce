import assert from "node:assert/strict";
import { test } from "node:test";

const SHOP = "https://shop.example";
const listeners = {};
const event = (name) => ({ addListener: (listener) => Object.assign(listeners, { [name]: listener }) });
/** By tab, the address of each frame. */
const frames = {};
globalThis.chrome = {
  storage: { session: { get: async () => ({}), set: async () => {} } },
  tabs: { onRemoved: event("removed"), onReplaced: event("replaced") },
  webRequest: { onHeadersReceived: event("headers") },
  webNavigation: {
    onCommitted: event("committed"),
    onCreatedNavigationTarget: event("opened"),
    getAllFrames: async ({ tabId }) => frames[tabId]?.map((url, frameId) => ({ frameId, url })),
  },
};
const { admitAgentCode, admitSecret, watchExclusion } = await import(
  "../../../extension_src/background/policy/exclusion.js"
);
watchExclusion();

const refused = (admission) => assert.rejects(admission, { code: "restricted_page" });

function show(tabId, url, { frameId = 0, documentId = crypto.randomUUID(), transitionQualifiers = [] } = {}) {
  frames[tabId] = Object.assign(frameId ? frames[tabId] : [], { [frameId]: url });
  listeners.committed({ tabId, frameId, url, documentId, transitionQualifiers, transitionType: "link" });
  return documentId;
}

function load(tabId, url, frameId = 0) {
  listeners.headers({ tabId, frameId, url, statusCode: 200 });
  return show(tabId, url, { frameId });
}

function close(tabId) {
  delete frames[tabId];
  listeners.removed(tabId);
}

test.afterEach(() => Object.keys(frames).map(Number).reverse().forEach(close));

test("code cannot hide in a popup while its opener is loaded again", async () => {
  load(1, SHOP);
  listeners.opened({ sourceTabId: 1, tabId: 2 });
  load(2, SHOP);
  await admitAgentCode(1, SHOP);
  for (const tabId of [1, 2]) {
    load(tabId, SHOP);
    await refused(admitSecret(1, SHOP));
  }
  load(3, SHOP);
  await admitSecret(3, SHOP);
  close(2);
  await refused(admitSecret(1, SHOP));
  load(1, SHOP);
  await admitSecret(1, SHOP);
});

test("a blank popup counts as its opener", async () => {
  load(1, SHOP);
  listeners.opened({ sourceTabId: 1, tabId: 2 });
  show(2, "about:blank");
  await admitAgentCode(2, "");
  await refused(admitSecret(1, SHOP));
  close(2);
  load(1, SHOP);
  await admitSecret(1, SHOP);
  listeners.opened({ sourceTabId: 1, tabId: 3 });
  show(3, "about:blank");
  await refused(admitAgentCode(3, ""));
  show(4, "about:blank");
  await admitAgentCode(4, "");
});

test("the back-forward cache brings a mark back with its document", async () => {
  const traverse = (documentId) => show(1, SHOP, { documentId, transitionQualifiers: ["forward_back"] });
  const login = load(1, SHOP);
  await admitSecret(1, SHOP);
  const list = load(1, `${SHOP}/list`);
  load(1, `${SHOP}/item`);
  traverse(list);
  await admitAgentCode(1, SHOP);
  traverse(login);
  await refused(admitAgentCode(1, SHOP));
});

test("a frame's mark ends when no other document of its origin is left", async () => {
  load(1, "https://news.example");
  for (const frameId of [1, 2]) load(1, SHOP, frameId);
  await admitSecret(1, SHOP);
  await admitAgentCode(1, "https://news.example");
  load(1, "https://ads.example", 1);
  await refused(admitAgentCode(1, SHOP));
  load(1, SHOP, 2);
  await admitAgentCode(1, SHOP);
});

test("a download does not let a written document pass for a loaded one", async () => {
  load(1, SHOP);
  await admitAgentCode(1, SHOP);
  const responseHeaders = [{ name: "Content-Disposition", value: "attachment" }];
  listeners.headers({ tabId: 1, frameId: 0, url: SHOP, statusCode: 200, responseHeaders });
  show(1, SHOP);
  await refused(admitSecret(1, SHOP));
});
