// Notices the person using the page, so that the dialogs, popups and downloads which follow are left to them.

import { currentAction } from "../core/action.js";
import { config, notePersonIsIn } from "../core/config.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { MODIFIER_KEYS } from "../dom/events.js";

const PERSON_EVENTS = ["pointerdown", "keydown"];

/** Real input outside any action. @param {Event} event */
function noticePerson(event) {
  if (!event.isTrusted || currentAction() || config.personActive) return;
  // A modifier alone is usually part of a shortcut that leaves the tab.
  if (event instanceof KeyboardEvent && MODIFIER_KEYS.includes(event.key)) return;
  // The dialog that this very key raises cannot wait for the background.
  notePersonIsIn();
  emit("personActed");
}

export function listenToPerson() {
  for (const type of PERSON_EVENTS) addEventListener(type, noticePerson, true);
}

onRelease(() => {
  for (const type of PERSON_EVENTS) removeEventListener(type, noticePerson, true);
});
