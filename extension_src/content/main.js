// The content script's entry. It runs once in a document; injecting the script again only calls `connect`.

import { listenToUnload } from "./act/dialogs.js";
import { listenToPointer } from "./act/hit-target-interceptor.js";
import { listenToLinks } from "./act/links.js";
import { listenToPerson } from "./act/person.js";
import { listenToPicking } from "./act/picker.js";
import { listenToSecrets } from "./capture/secrets.js";
import { connectToBackground } from "./core/port.js";
import { onRelease } from "./core/release.js";
import { configure, receiveFromBackground } from "./dispatch.js";
import { listenToEdits } from "./dom/description.js";
import { noteSecretFields } from "./dom/secrets.js";
import { listenToHooks } from "./hook-handlers.js";
import { listenToChanges } from "./input/change-event.js";
import { listenToFocus } from "./input/focus.js";
import { heldNode } from "./read/handles.js";

/** `document.open()` takes every listener off the window and the document, and leaves this. */
const rewrites = new MutationObserver((records) => records.some(({ removedNodes }) => removedNodes.length) && listen());

onRelease(() => rewrites.disconnect());

function connect() {
  connectToBackground(receiveFromBackground);
  rewrites.observe(document, { childList: true });
  listen();
}

function listen() {
  listenToPicking();
  listenToHooks();
  listenToUnload();
  listenToPointer();
  listenToLinks();
  listenToPerson();
  listenToChanges();
  listenToEdits();
  listenToFocus();
  noteSecretFields();
  listenToSecrets();
}

// What scripts that are injected later can call: the build's wrapper, and code in platform/.
Object.assign(globalThis, { browserBridgeScope: { configure, held: heldNode, connect } });
