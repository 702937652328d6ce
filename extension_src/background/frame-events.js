// What content scripts report and ask. bridge/protocol/frame_events.py declares each event's data and answer.

import { platform } from "../platform/index.js";
import { sleep } from "../shared/time.js";
import { onPickAt, onPickingEnded } from "./access/pointing.js";
import { onActionBegan, onButtonUp, onInputArrived, onScriptRequest, onSocketMessage } from "./actions/action.js";
import { onChooserOpened } from "./actions/choosers.js";
import { onDialogAnsweredByHooks } from "./actions/dialogs.js";
import { onEditTimers } from "./actions/edit-timers.js";
import { applyHoverStyles, fetchStyleSheet } from "./actions/hover-styles.js";
import { onConsoleBatch } from "./capture/console.js";
import { keepSecret } from "./capture/secrets.js";
import { onSocketEvent } from "./capture/stream-messages.js";
import { onWaiting, pairFrames } from "./frames/frames.js";
import { onPersonActed } from "./frames/injection.js";
import { onWindowMessage } from "./frames/popups.js";
import { onDownload } from "./tabs/downloads.js";
import { onOpenTab } from "./tabs/opening.js";
import { onPromptPrevented } from "./tabs/prompts.js";

/** @import { FrameEventHandlers } from "./frames/port.js" */

/** @type {FrameEventHandlers} */
export const frameEvents = {
  arrived: onInputArrived,
  beforeDownload: async () => void (await platform.keepDownloadsPanelClosed()),
  began: onActionBegan,
  buttonUp: onButtonUp,
  chooser: onChooserOpened,
  console: onConsoleBatch,
  dialog: onDialogAnsweredByHooks,
  download: (url, tab) => onDownload(tab, url, "link"),
  editTimers: onEditTimers,
  hoverStyles: applyHoverStyles,
  note: (note, tab) => tab.note(note),
  openTab: onOpenTab,
  pairFrames,
  personActed: onPersonActed,
  prompt: onPromptPrevented,
  pickAt: onPickAt,
  pickingEnded: onPickingEnded,
  request: ({ id, pending, socket }, tab, frameId) =>
    (socket ? onSocketMessage : onScriptRequest)(tab, `${frameId}:${id}`, pending),
  secret: keepSecret,
  sleep,
  socket: onSocketEvent,
  styleSheetText: fetchStyleSheet,
  toWindow: onWindowMessage,
  waiting: onWaiting,
  requestPaint: (_data, tab) => platform.requestRendering(tab),
};
