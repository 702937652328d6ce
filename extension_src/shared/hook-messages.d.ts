// The messages between the content script and the hooks in the page's main world. Each is a synchronous DOM event.

import type {
  ClipboardContent,
  Emulation,
  PageFulfilment,
  Prompt,
  RequestProgress,
  WindowMessage,
} from "./protocol.js";

/** The arguments after a message's name: its data, which may be left out where there is none. */
export type DataArgument<Data> = undefined extends Data ? [data?: Data] : [data: Data];

export interface AskedDialog {
  type: string;
  message: string;
  defaultText: string;
}

export interface DialogDecision {
  accept: boolean;
  text?: string | null;
}

/** An element of a document that an opener has written into its popup. It keeps its `id` from one copy to the next. */
export interface WrittenElement {
  id: number;
  namespace: string;
  tag: string;
  attributes: Record<string, string>;
  children: (WrittenElement | string)[];
  /** What the opener last gave the control. `revision` counts those changes, as the same state may be given twice. */
  given?: { state: ControlState; revision: number };
}

/** A checkbox's or radio button's `checked`, a select's `selected` for each option, or another field's `value`. */
export type ControlState = boolean | boolean[] | string;

export interface WrittenDocument {
  root: WrittenElement;
  baseUrl: string;
  /** The opener's Content Security Policy forbids inline scripts. */
  blocksScripts: boolean;
  /** How often the opener has called `document.close()`. */
  loads: number;
}

/** An event in a written popup's tab. `state` is the control's, after an edit. */
export interface WrittenEvent {
  id: number;
  type: string;
  state?: ControlState;
}

/** What a hook tells or asks the content script. The page can send these as well, with any data. */
export interface FromHooks {
  /** The data is a console message as JSON. */
  console: { data: string; answer: unknown };
  dialog: { data: AskedDialog; answer: DialogDecision };
  /** A link starts a download from this URL. */
  download: { data: string; answer: unknown };
  /** Whether timers that the page set on an edit have yet to run. */
  editTimers: { data: boolean; answer: unknown };
  /** Whether the page is to be told that it is visible and has the focus. */
  emulatesFocus: { data: undefined; answer: boolean };
  emulation: { data: undefined; answer: Emulation };
  /** Around a call by the page that may move the focus. */
  focusCallStarts: { data: undefined; answer: unknown };
  focusCallEnds: { data: undefined; answer: unknown };
  /** Whether timers that the page set on `focus` or `DOMContentLoaded` have yet to run. */
  handlerTimers: { data: boolean; answer: unknown };
  /** The delay, in ms, of a timer that an edit has set and that is too long for `editTimers`. */
  slowEditTimer: { data: number; answer: unknown };
  /** The delay, in ms, of a timer that a click has set and that may be the time to undo it. */
  undoTimer: { data: number; answer: unknown };
  /** Answers `fulfil`: the request is one that the hooks have seen. */
  fulfilling: { data: undefined; answer: unknown };
  /** Whether a download has to wait for `startDownloads`. */
  holdDownload: { data: undefined; answer: boolean };
  /** Whether the page is the answer to a POST. */
  isPosted: { data: undefined; answer: boolean };
  /** Whether the page may open a window, to which it gives this id. */
  mayOpenWindow: { data: string; answer: boolean };
  /** Answered only in a tab that was opened for `window.open`. Only an opener of the same origin has a `url`. */
  opener: { data: undefined; answer: { name: string; url?: string } };
  /** The page has asked of a popup what a tab in its place cannot do. */
  popupLimit: { data: "read" | "print"; answer: unknown };
  preventsPopups: { data: undefined; answer: boolean };
  preventsPrompts: { data: undefined; answer: boolean };
  /** This was kept from showing. */
  prompt: { data: Prompt; answer: true };
  request: { data: RequestProgress; answer: unknown };
  /** The data is a `SocketEvent` as JSON, without the time of its message. */
  socket: { data: string; answer: unknown };
  /** The data is a `WindowMessage` as JSON. */
  toWindow: { data: string; answer: true };
  /** Asks for a `wake` after this many ms. The answer says whether one will come. */
  wakeAfter: { data: number; answer: boolean };
}

/** The data of what the content script tells the hooks. */
export interface ToHooks {
  /** To the question that a hook is asking right now. */
  answer: unknown;
  /** What the next synthetic clipboard event carries. */
  clipboard: { type: string; content: ClipboardContent };
  /** The content script has its config, and answers from now on. */
  configured: undefined;
  emulateFocus: boolean;
  emulation: Emulation;
  /** `path` and `args` are those of a call or an assignment. */
  fromWindow: WindowMessage & { from: string; origin?: string; path?: string[]; args?: unknown[] };
  /** The response for a request that is about to fail. */
  fulfil: PageFulfilment;
  /** Asks for a DataTransfer with these files that the page can read. */
  makeTransfer: File[];
  measureObserved: undefined;
  /** A link opens a window that is to have an `opener`. */
  openWindow: { url: string; name: string };
  /** A synthetic press, with its pointer id. */
  pointerDown: number;
  pointerUp: undefined;
  /** From the debugger, for as long as no content script answers. */
  promptState: { prevents: boolean; opener?: FromHooks["opener"]["answer"] };
  /** The hooks of page/main.js are to undo themselves. */
  release: undefined;
  /** Those of page/prompts-main.js are. */
  releasePrompts: undefined;
  startDownloads: undefined;
  /** Timers that are due may run. */
  wake: undefined;
}
