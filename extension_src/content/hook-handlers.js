// What the hooks in the page's main world can tell or ask this frame; shared/hook-messages.d.ts declares each message.
// The page can send these too, so a handler trusts neither the types nor the values.

import { platform } from "../platform/content.js";
import { FROM_HOOKS_EVENT } from "../shared/hook-events.js";
import { onUndoTimer } from "./act/action.js";
import { answerDialog } from "./act/dialogs.js";
import { reportConsoleMessage } from "./capture/console.js";
import { onFulfilling, reportSocketEvent } from "./capture/requests.js";
import { config, isConfigured } from "./core/config.js";
import { onEditTimers, onSlowEditTimer } from "./core/edit-timers.js";
import { onHandlerTimers } from "./core/handler-timers.js";
import { tellPage } from "./core/hooks.js";
import { askBackground, emit } from "./core/port.js";
import { onRelease } from "./core/release.js";
import { wakeHooksAfter } from "./core/throttling.js";
import { onFocusCallEnds, onFocusCallStarts } from "./input/focus.js";
import { describeOpener, forwardToWindow, mayOpenWindow, notePopupLimit } from "./input/popups.js";

/** @import { FromHooks } from "../shared/hook-messages.js" */

/** @type {{[Type in keyof FromHooks]: (data: FromHooks[Type]["data"]) => FromHooks[Type]["answer"] | undefined}} */
const hookHandlers = {
  console: reportConsoleMessage,
  dialog: answerDialog,
  download: (url) => emit("download", String(url)),
  editTimers: onEditTimers,
  emulatesFocus: () => config.emulatesFocus,
  emulation: () => config.emulation,
  focusCallEnds: onFocusCallEnds,
  focusCallStarts: onFocusCallStarts,
  handlerTimers: onHandlerTimers,
  fulfilling: onFulfilling,
  holdDownload() {
    const holds = platform.hasDownloadsPanel && config.preventsPrompts;
    if (holds) askBackground("beforeDownload", undefined).then(() => tellPage("startDownloads"));
    return holds;
  },
  isPosted: () => window === window.top && config.postedUrls.includes(location.href.split("#")[0]),
  mayOpenWindow,
  opener: describeOpener,
  popupLimit: notePopupLimit,
  preventsPopups: () => config.preventsPopups,
  preventsPrompts: () => config.preventsPrompts,
  prompt({ kind, detail }) {
    emit("prompt", { kind, detail: String(detail ?? "") });
    return true;
  },
  request: ({ id, pending, socket }) =>
    emit("request", { id: Number(id), pending: Boolean(pending), socket: Boolean(socket) }),
  slowEditTimer: onSlowEditTimer,
  socket: reportSocketEvent,
  toWindow: forwardToWindow,
  undoTimer: onUndoTimer,
  wakeAfter: wakeHooksAfter,
};

/** What the hooks of page/prompts-main.js send, which are there beside the debugger too. */
const FROM_PROMPT_HOOKS = [
  "editTimers",
  "isPosted",
  "mayOpenWindow",
  "opener",
  "popupLimit",
  "preventsPopups",
  "preventsPrompts",
  "prompt",
  "request",
  "slowEditTimer",
  "toWindow",
  "undoTimer",
];

/** @param {Event} event */
function receiveFromHooks(event) {
  const { type, data } = /** @type {CustomEvent} */ (event).detail ?? {};
  const name = String(type);
  const isExpected = config.hooks || (isConfigured() && FROM_PROMPT_HOOKS.includes(name));
  if (!isExpected || !Object.hasOwn(hookHandlers, name)) return;
  const answer = /** @type {Record<string, (data: unknown) => unknown>} */ (hookHandlers)[name](data);
  if (answer !== undefined) tellPage("answer", answer);
}

export function listenToHooks() {
  addEventListener(FROM_HOOKS_EVENT, receiveFromHooks, true);
}

onRelease(() => {
  removeEventListener(FROM_HOOKS_EVENT, receiveFromHooks, true);
  tellPage("release");
  tellPage("releasePrompts");
});
