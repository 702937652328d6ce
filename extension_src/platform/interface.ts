// Everything in which the browsers differ. The background calls a `Platform`, which reports back to a `Host`.
// chrome/index.js and firefox/index.js implement the first, and background/platform-host.js the second.

import type { ConsoleEntry } from "../shared/console.js";
import type { AskedDialog, DialogDecision } from "../shared/hook-messages.js";
import type { Exchange, HeaderPairs, RequestStart } from "../shared/network.js";
import type {
  AccessibilityRow,
  Box,
  Capability,
  Emulation,
  Evaluation,
  Family,
  Fulfilment,
  Keystroke,
  Modifier,
  MouseButton,
  Note,
  Opener,
  PageConfig,
  PageFulfilment,
  Point,
  RequestDecision,
  StreamMessage,
  StreamPiece,
  WheelDeltas,
} from "../shared/protocol.js";
import type { Referrer } from "../shared/referrer.js";
import type { OperationArgs, OperationName, OperationResult } from "../shared/types.js";

/** What a platform may know of a tab. It is the same object throughout the tab's life, so it can key a WeakMap. */
export interface Tab {
  readonly id: number;
  readonly url: string;
  readonly owner: string | undefined;
  /** Opened by its owner, rather than leased from the user. */
  readonly opened: boolean;
  readonly closed: boolean;
  /** Its console and requests are being recorded. */
  readonly isCaptured: boolean;
  /** A command is running in it. */
  readonly isBusy: boolean;
  readonly lastCallAt: number;
  /** Unset until it has shown a page. */
  readonly lastPage: string | undefined;
  /** Set while a dialog is open. */
  readonly dialog: object | undefined;
  /** Set while it is being traced. */
  readonly trace: object | undefined;
  readonly platformState: PlatformState;
}

/** Written by the platform alone, and stored with the tab until its release. Call `host.saveTabs` after a change. */
export interface PlatformState {
  emulation?: Emulation;
  /** Why the debugger is to stay detached. */
  debuggerOff?: string;
  /** The identifiers of the scripts that override geolocation, by debugger session. */
  locationScripts?: Record<string, string>;
}

/** What a platform may know of a running command; see background/core/call.js. */
export interface Call {
  readonly tab: Tab;
  readonly deadline: number;
  readonly outcome: string;
  check(): void;
  race<T>(work: Promise<T>): Promise<T>;
  sleep(ms: number): Promise<void>;
}

/** What the prompt hooks go by in a frame where no content script answers them. */
export interface PromptState {
  prevents: boolean;
  opener: Opener | undefined;
}

export interface DocumentResponse {
  url: string;
  statusCode: number;
  responseHeaders?: { name: string; value?: string }[];
}

export interface MouseOptions {
  /** In a move, the button that is held. */
  button?: MouseButton;
  clickCount?: number;
  modifiers?: Modifier[];
}

export interface ScreenshotOptions {
  /** In CSS pixels of the document. Without it, the viewport. */
  clip?: Box;
  scale: number;
  /** The page's devicePixelRatio. */
  ratio: number;
  format: "jpeg" | "png";
  quality: number;
}

export interface HeldRequest {
  tabId: number;
  type: string;
  url: string;
  method: string;
}

export interface InterceptedRequest extends Pick<Exchange, "browserId" | "method" | "url" | "type"> {
  headers: HeaderPairs;
  /** It follows a redirect. */
  isRedirected: boolean;
}

export type Decide = (request: InterceptedRequest) => Promise<RequestDecision>;

/** What a browser cannot do fails as `unsupported`. */
export interface Platform {
  family: Family;
  capabilities: Capability[];
  /** Registers listeners, so it must run before the background's first await. */
  start(host: Host): void;
  identify(): Promise<{ name: string; version: string }>;

  /** What the background tells of a tab's life; see background/core/events.js. */
  lifecycle: {
    captureStarted(tab: Tab): void;
    restored(tab: Tab): unknown;
    openedByPage(tab: Tab): unknown;
    frameConnected(tab: Tab, frameId: number, url: string | undefined): void;
    idle(tab: Tab): unknown;
    unresponsive(tab: Tab): unknown;
    released(tab: Tab): unknown;
    removed(tab: Tab): void;
    settingsChanged(): unknown;
  };
  /** Gets a tab that is owned or captured ready for a command. */
  prepare(call: Call): Promise<void>;
  /** Waits for the page of a discarded tab that has been reloaded. */
  afterDiscard(call: Call, url: string): Promise<void>;
  /** Lets the page of a frozen tab run again, without selecting it. */
  unfreeze(tab: Tab): Promise<unknown>;
  /** Chrome neither renders a tab that was discarded nor lets trusted input in, until it has been selected. */
  isRendered(tab: Tab): boolean;
  /** Has the browser render a background tab for a moment. */
  requestRendering(tab: Tab): void;

  /** Undefined while the debugger is attached. */
  whyNoDebugger(tab: Tab): string | undefined;
  /** Attaches it, or throws `unsupported`. */
  requireDebugger(call: Call, remedy: string): Promise<void>;
  /** Keeps it off for this reason, or with none allows it again. */
  forbidDebugger(tab: Tab, reason: string | undefined): Promise<void>;

  /** Trusted input, at points in the tab's viewport. Events keep their order when sent without waiting for each. */
  mouse: {
    move(tab: Tab, point: Point, options?: MouseOptions): Promise<unknown>;
    down(tab: Tab, point: Point, options?: MouseOptions): Promise<unknown>;
    up(tab: Tab, point: Point, options?: MouseOptions): Promise<unknown>;
    wheel(tab: Tab, point: Point, deltas: WheelDeltas): Promise<unknown>;
  };
  keyboard: {
    press(tab: Tab, stroke: Keystroke): Promise<unknown>;
    insertText(tab: Tab, text: string): Promise<unknown>;
    /** Sends the keyup of no key, which shows whether input reaches the page and does nothing there. */
    probe(tab: Tab): Promise<unknown>;
  };
  /** Keeps the file choosers that content scripts miss off the screen. */
  interceptFileChoosers(tab: Tab, enabled: boolean): unknown;
  /** Before a snapshot of the top frame: readies the page to say which elements listen for a press. */
  lookUpListeners(tab: Tab): unknown;
  answerDialog(tab: Tab, accept: boolean, promptText: string): Promise<unknown>;

  /** Passes a change of `host.promptState` on to the tab's frames. */
  updatePromptState(tab: Tab): unknown;
  /** A page is starting a download, for which the browser would open something that takes the keyboard. */
  keepDownloadsPanelClosed(): unknown;
  /** Reloads the answer to a POST, without the browser's prompt. */
  resubmit(call: Call): Promise<unknown>;

  /** Whether a tab can be sent to a page's `blob:` URL. */
  tabsOpenBlobs: boolean;
  /** Starts a new tab on its first page. */
  loadInNewTab(tab: Tab, url: string, referrer: Referrer | undefined): Promise<unknown>;
  /** False when there is known to be no such entry. */
  traverseHistory(call: Call, delta: 1 | -1): Promise<boolean>;
  stopLoading(call: Call): Promise<unknown>;
  /** Whether a navigation's error says only that it was given up. */
  isAbort(error: string): boolean;
  /** A navigation's error, by name where the browser gave only a number. */
  errorName(error: string): string;

  /** Calls the function `source` in the main world, with the element that the content script holds as `handle`. */
  runInPage(call: Call, frameId: number, source: string, handle?: string): Promise<Evaluation>;
  /** The browser's own tree, from the element that the content script holds as `handle`. */
  accessibilityTree(call: Call, handle: string, limit: number): Promise<{ rows: AccessibilityRow[]; more: boolean }>;
  /** Base64. */
  screenshot(call: Call, options: ScreenshotOptions): Promise<string>;
  /** Replaces the tab's emulation, and keeps it as `tab.platformState.emulation`. */
  emulate(call: Call, emulation: Emulation | undefined): Promise<void>;

  /** These two return the handle of a stream. */
  printToPdf(call: Call, landscape: boolean): Promise<string>;
  stopTracing(call: Call): Promise<{ stream: string; mainFrame?: string }>;
  tracedNodeName(tab: Tab, backendNodeId: number): Promise<string>;
  startTracing(call: Call): Promise<unknown>;
  readStream(call: Call, handle: string): Promise<StreamPiece>;
  closeStream(tab: Tab, handle: string): void;

  /** Holds each request of a tab until `refuses` has answered; with none, it stops. Unset where webRequest cannot. */
  holdRequests: ((refuses: ((request: HeldRequest) => Promise<boolean>) | undefined) => void) | undefined;
  /** Holds one tab's HTTP requests, and carries out what `decide` answers; with none, it stops. Chrome needs its debugger. */
  interceptRequests(tab: Tab, decide: Decide | undefined): Promise<void>;
  /** Throws `unsupported` for a decision that the browser cannot carry out. */
  checkDecision(request: Exchange, decision: RequestDecision): void;

  defaultCookieStore: string;
  cookieStoreOf(tabId: number): Promise<string | undefined>;
  /** What a query needs so that it leaves no kind of cookie out. */
  everyCookie: object;
  /** Has `decide` answer the content scripts that ask at `url` about a dialog. Unset where a request cannot be held. */
  holdDialogs:
    | ((url: string, decide: (tabId: number, dialog: AskedDialog) => Promise<DialogDecision | undefined>) => void)
    | undefined;
  /** Keeps the start of a body, from a blocking `onHeadersReceived`. Unset where webRequest cannot. */
  copyResponse:
    | ((tab: Tab, exchange: Exchange, requestId: string, status: number, headers: HeaderPairs) => void)
    | undefined;
}

/** The tabs and calls that a platform passes to these are always ones that the background gave it. */
export interface Host {
  readonly settings: { readonly trustedInput: boolean; readonly keepDebugger: boolean };
  knownTab(id: number): Tab | undefined;
  knownTabs(): Tab[];
  saveTabs(): Promise<unknown>;
  /** Adds a remark to the tab's next result. */
  note(tab: Tab, note: Note): void;
  /** Runs a content operation that hands out no refs. */
  callFrame<Name extends OperationName>(
    call: Call,
    frameId: number,
    operation: Name,
    args: OperationArgs<Name>,
  ): Promise<OperationResult<Name>>;
  /** Waits until the tab has left the blank page and loaded another. */
  waitForPage(call: Call): Promise<unknown>;
  /** The config for a document at `url` that is to get the page hooks, and whether other tabs' would differ. */
  hooksConfig(tab: Tab, url: string): { config: PageConfig; isTabSpecific: boolean } | undefined;
  /** Whether the browser's own prompts are to be kept off the screen just now. */
  preventsPrompts(tab: Tab): boolean;
  promptState(tab: Tab): PromptState;
  /** Whether to abort this response, as it redirects to another program. If so, that has been reported. */
  preventAppRedirect(tab: Tab, response: DocumentResponse): boolean;
  /** A frame is going to a link for another program, and nothing could stop it. */
  onAppLinkFollowed(tab: Tab, url: string): void;

  onDebuggerAttached(tab: Tab): void;
  onDebuggerDetached(tab: Tab): void;
  /** The browser would not carry out a decision about a request, which has failed. */
  onDecisionRefused(tab: Tab, error: unknown): void;
  onCrash(tab: Tab): void;
  onDialogOpened(tab: Tab, dialog: { url: string; type: string; message: string; defaultText: string }): void;
  onDialogClosed(tab: Tab, accepted: boolean): void;
  /** The page is about to open a tab or a file chooser, of which other events tell. */
  onOpening(tab: Tab, what: "tab" | "chooser"): void;
  onDownload(tab: Tab, url: string): void;
  /** A request of the page's scripts has started or ended. */
  onScriptRequest(tab: Tab, requestId: string, pending: boolean): void;
  /** A WebSocket has sent a message, or has got one or closed. */
  onSocketMessage(tab: Tab, socketId: string, sent: boolean): void;

  /** Whether what the browser logged before the debugger attached belongs in the tab's log too. */
  wantsEarlierMessages(tab: Tab): boolean;
  recordMessage(tab: Tab, message: ConsoleEntry): void;
  revokeException(tab: Tab, exceptionId: string): void;
  /** The platform goes on to fill in the exchange that this returns. */
  recordRequest(tab: Tab, request: RequestStart): Exchange;
  /** For a response that the browser will not report. */
  recordFulfilment(tab: Tab, request: InterceptedRequest, fulfilment: Fulfilment): void;
  recordStreamMessage(tab: Tab, exchange: Exchange, message: Omit<StreamMessage, "at">): void;
  /** Whether the frame's hooks will give the page this response once its request has been cancelled. */
  fulfilInPage(tab: Tab, frameId: number, fulfilment: PageFulfilment): Promise<boolean>;
  keepBody(tab: Tab, exchange: Exchange, side: "requestBody" | "responseBody", text: string, cut?: boolean): void;
}
