// Notices the person using the page, so that the dialogs, popups and downloads which follow are left to them.

const PERSONS_EVENTS = ["pointerdown", "keydown"];

/** Real input outside any action. @param {Event} event */
function noticePerson(event) {
  if (!event.isTrusted || pageAction || config.personIsIn) return;
  // On their way to another tab or window.
  if (event instanceof KeyboardEvent && MODIFIER_KEYS.includes(event.key)) return;
  // The dialog that this very key raises cannot wait for the background.
  config.personIsIn = true;
  emit("personActed");
}

function listenToPerson() {
  for (const type of PERSONS_EVENTS) addEventListener(type, noticePerson, true);
}

onRelease(() => {
  for (const type of PERSONS_EVENTS) removeEventListener(type, noticePerson, true);
});
