// Runs last, once. Injecting the script again only calls `connect`.

Object.assign(globalThis, {
  browserBridgeScope: {
    configure,
    held: heldNode,
    connect() {
      connectToBackground();
      listenToHooks();
      listenToPointer();
      listenToPerson();
      listenToChanges();
      noteSecretFields();
    },
  },
});
