// The popup's and the session's settings for this tab, as the background last sent them.

import { onRelease } from "./release.js";

/** @import { PageConfig } from "../../shared/protocol.js" */

/** @type {PageConfig} */
const settings = {
  cursor: true,
  filmed: false,
  isMac: false,
  hooks: false,
  emulatesFocus: false,
  leavesDialogs: false,
  personActive: false,
  picking: false,
  preventsPrompts: false,
  preventsPopups: false,
  postedUrls: [],
  mayHoldPersonsWork: false,
  dialogPolicy: { policy: "ask" },
};

let configured = false;

/** @type {Readonly<PageConfig>} */
export const config = settings;

/** @param {PageConfig} values */
export function setConfig(values) {
  Object.assign(settings, { nextDialog: undefined, dialogUrl: undefined, emulation: undefined }, values);
  configured = true;
}

export function isConfigured() {
  return configured;
}

/** How to answer a dialog. An answer that was meant for the next one only is used up. */
export function takeDialogAnswer() {
  const answer = settings.nextDialog ?? settings.dialogPolicy;
  settings.nextDialog = undefined;
  return answer;
}

export function notePersonIsIn() {
  settings.personActive = true;
}

onRelease(() => {
  settings.hooks = settings.emulatesFocus = settings.preventsPrompts = settings.preventsPopups = configured = false;
});
