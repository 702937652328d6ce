// Generated from bridge/protocol/ by `python -m bridge.protocol`. Do not edit.

export type InputMode = "auto" | "trusted" | "dom";

export type MouseButton = "left" | "middle" | "right";

export type Modifier = "Alt" | "Control" | "Meta" | "Shift";

export type ScrollDirection = "up" | "down" | "left" | "right";

export type LoadState = "domcontentloaded" | "load" | "networkidle";

export type ElementState = "visible" | "hidden" | "attached" | "detached";

export type DialogPolicy = "ask" | "accept" | "dismiss";

export type KeystrokePart = "down" | "up" | "text";

export type ElementAction = "focus" | "blur" | "selectText" | "scrollIntoViewIfNeeded" | "dispatchEvent";

export type MouseEventType = "mousePressed" | "mouseMoved" | "mouseReleased";

export type OptionKey = "value" | "label" | "index";

export type ClipboardContent = Record<string, string>;

export type FieldValue = string | boolean | string[];

export type KeyedLine = [number, string];

export type NoArgs = Record<string, never>;

export type Point = {
  x: number;
  y: number;
};

export type Box = {
  x: number;
  y: number;
  width: number;
  height: number;
};

/** Where on a target the pointer goes. With `force` it goes there even if that is disabled or covered. */
export type Aim = {
  position?: Point;
  force?: boolean;
};

/** A JavaScript regular expression. */
export type Pattern = {
  source: string;
  flags: string;
};

export type TextMatcher = string | Pattern;

/** `chain` holds each compound selector after the combinator that leads to it. */
export type CssStep = {
  kind: "css";
  chain: [string, string][];
};

export type XPathStep = {
  kind: "xpath";
  expression: string;
};

export type RoleStep = {
  kind: "role";
  role: string;
  name?: TextMatcher;
  exact?: boolean;
  includeHidden?: boolean;
  checked?: boolean;
  disabled?: boolean;
  pressed?: boolean;
  selected?: boolean;
  expanded?: boolean;
  level?: number;
};

/** With `direct`, only an element's own text nodes count. */
export type TextStep = {
  kind: "text" | "ownText" | "label" | "placeholder" | "testId" | "altText" | "title";
  text: TextMatcher;
  exact?: boolean;
  direct?: boolean;
};

export type AnyStep = {
  kind: "any";
  choices: LocatorStep[][];
};

export type FilterStep = {
  kind: "filter";
  hasText?: TextMatcher;
  hasNotText?: TextMatcher;
  has?: LocatorStep[];
  hasNot?: LocatorStep[];
  visible?: boolean;
};

/** Combines the matches so far with those of `other`, which is followed from the same start. */
export type CombineStep = {
  kind: "and" | "or" | "except";
  other: LocatorStep[];
};

export type LayoutRelation = "right-of" | "left-of" | "above" | "below" | "near";

/** Keeps the matches that lie so to one of `other`, the nearest first. */
export type LayoutStep = {
  kind: "layout";
  relation: LayoutRelation;
  other: LocatorStep[];
  maxDistance: number | null;
};

export type NthStep = {
  kind: "nth";
  index: number;
};

export type FrameStep = {
  kind: "frame";
};

export type LocatorStep = CssStep | XPathStep | RoleStep | TextStep | AnyStep | FilterStep | CombineStep | LayoutStep | NthStep | FrameStep;

/**
 * One way to name an element. `focused` is the one with the focus, and `page` the frame's main scroller.
 *
 * `within` is a text of the row or group that holds it. Without `frameId`, its frame has not been looked for yet.
 * With `report`, the frame tells the background what it found, and with `fingerprint` that too.
 */
export type Target = {
  ref?: number;
  selector?: string;
  name?: string;
  role?: string;
  within?: string;
  locator?: LocatorStep[];
  x?: number;
  y?: number;
  focused?: boolean;
  page?: boolean;
  frameId?: number;
  report?: string;
  fingerprint?: boolean;
};

/** `line` is as in a snapshot. */
export type PickedElement = {
  ref: number;
  line: string;
};

/** What can be waited for. `body` is that of an async function. `reveal` scrolls to what is found. */
export type Condition = {
  state: ElementState;
  text?: string;
  selector?: string;
  url?: string;
  loadState?: LoadState;
  body?: string;
  isFunction?: boolean;
  settled?: boolean;
  frameId?: number;
  reveal?: boolean;
};

/** The outcome that a call waits for. In a sentence, `subject` is to be `goal`. */
export type Until = {
  state: ElementState;
  text?: string;
  selector?: string;
  url?: string;
  loadState?: LoadState;
  body?: string;
  isFunction?: boolean;
  settled?: boolean;
  frameId?: number;
  reveal?: boolean;
  subject: string;
  goal: string;
};

export type Key = {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  location: number;
};

/**
 * One key, pressed while `held` are down. `command` is what it does to text, by its macOS name.
 *
 * The first `alreadyHeld` of `held` are down from an earlier call, and stay down.
 */
export type Keystroke = {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  location: number;
  held: Key[];
  command: string;
  needsCommand?: boolean;
  alreadyHeld?: number;
  only?: KeystrokePart;
  repeat?: boolean;
  clipboard?: Record<string, string> | null;
};

/** `type` and `init` are those of the event to dispatch. */
export type ElementRequest = {
  action: ElementAction;
  type: string;
  init: Record<string, unknown>;
};

/** In a move, `button` is the one that is down. */
export type MouseState = {
  button?: MouseButton;
  clickCount?: number;
  modifiers?: Modifier[];
};

export type MouseInput = {
  x: number;
  y: number;
  button?: MouseButton;
  clickCount?: number;
  modifiers?: Modifier[];
};

export type OptionChoice = {
  by: OptionKey;
  wanted: (string | number)[];
};

export type TextSelection = {
  text: string;
  prefix: string;
  suffix: string;
  selectionType: "text" | "cursor_before" | "cursor_after";
};

export type ScrollMotion = {
  direction: ScrollDirection;
  pixels: number | null;
  pages: number;
  to: "top" | "bottom" | "element" | null;
};

/** `data` is the end of the file in base64; anything before that came as pieces. */
export type FileContent = {
  name: string;
  type: string;
  lastModified?: number;
  size: number;
  data: string;
};

/** Part of file number `file`, of the `count` files in the upload with the id `upload`. */
export type FilePiece = {
  upload: string;
  count: number;
  file: number;
  data: string;
};

/** A frame's lines before and after a change. Lines of one element have one key. */
export type FrameChanges = {
  before: [number, string][];
  after: [number, string][];
  altered: string[];
  more: boolean;
};

export type Emulation = {
  width?: number;
  height?: number;
  deviceScaleFactor?: number;
  mobile?: boolean;
  userAgent?: string;
  latitude?: number;
  longitude?: number;
  colorScheme?: "light" | "dark";
  timezone?: string;
  offline?: boolean;
  latencyMs?: number;
  downloadKbps?: number;
};

export type DialogAnswer = {
  policy: DialogPolicy;
  text?: string | null;
};

export type Chooser = {
  ref: number;
  multiple: boolean;
};

/** A control to draw on a screenshot. */
export type Mark = {
  ref: number;
  line: string;
  box: Box;
};

export type LongTasks = {
  count: number;
  ms: number;
  longest: number;
};

export type ResourceTiming = {
  url: string;
  ms: number;
};

/** `unmeasured` names the figures that this browser lacks. `hidden`: the tab was hidden as the page loaded. */
export type Vitals = {
  ttfb?: number;
  domContentLoaded?: number;
  load?: number;
  fcp?: number;
  lcp?: number;
  cls?: number;
  longTasks: LongTasks;
  resources: number;
  slowest: ResourceTiming[];
  unmeasured: string[];
  hidden: boolean;
};

/** `value` is a password or, with `isCode`, the current one-time code. `user` is for HTTP authentication. */
export type NamedSecret = {
  name: string;
  value: string;
  sites: string[];
  isCode: boolean;
  user?: string;
};

export type PlainNoteCode = "browserRestarted" | "busyIndicator" | "cellUnchanged" | "choiceAwaitsButton" | "choiceStillShown" | "clickLost" | "clickSynthesized" | "collapsedButShown" | "controlClickAsMeta" | "dialogHasButtons" | "dragUnnoticed" | "dropBesideSingleInput" | "dropOnWholePage" | "editNotDrawn" | "emulationEnded" | "eventsDropped" | "fieldUnseen" | "filePickerAsked" | "fileTypeUnlisted" | "formNeedsPopups" | "frameHasNewPage" | "frameNavigatedInstead" | "heldDragUnnoticed" | "hiddenFieldUnchanged" | "linkFollowed" | "linkNeedsPopups" | "noFieldFocused" | "noOptionChosen" | "optionAdded" | "optionsAlike" | "optionsOnlyHighlighted" | "pageClosedTab" | "pageEmpty" | "pageLoading" | "pageRequestsPending" | "pageStillEmpty" | "popupNotPrinted" | "popupNotReadable" | "popupSiteBlocked" | "requestsPending" | "routeUndecided" | "rowsMayBeMissing" | "searchPending" | "selectReplaced" | "sentWithEnter" | "socketPending" | "tabReloaded" | "traceIncomplete" | "traceLost" | "unsavedWarningSkipped" | "valueInvalid" | "valuePartlyTaken" | "valueShownElsewhere";

export type PlainNote = {
  code: PlainNoteCode;
};

/** A control holds `value`, and not what it was filled with or what was typed. A secret one is left out. */
export type ValueNote = {
  code: "valueDiffers" | "typedTextDiffers" | "typedLinesDiffer";
  value?: string;
};

/** `control` is described as in a snapshot. */
export type ValueLostNote = {
  code: "valueLost";
  control: string;
  empty: boolean;
};

export type ChoiceUnconfirmedNote = {
  code: "choiceUnconfirmed";
  option: string;
};

/** A form is sent by `button`, its first, and `other` is the next. */
export type DefaultButtonNote = {
  code: "defaultButtonUsed";
  button: string;
  other: string;
};

/** `control` is described as in a snapshot. */
export type ElementNote = {
  code: "fieldBehindModal" | "fieldOutsideForm" | "formMayBeInvalid" | "nameInLonger" | "nameInWord" | "targetOutsideRow" | "withinInWord";
  control: string;
};

/** `reason` tells of an error that did not fail the call. */
export type ReasonNote = {
  code: "changesUnread" | "classesChanged" | "domInputUsed" | "firstButtonPressed" | "formNotSent" | "mockRefused" | "mocksEnded" | "popupStopped" | "requestFailed" | "routeRefused" | "routesEnded" | "undoTimerPending";
  reason: string;
};

/** The page tried to open a tab. The address of a blocked site is left out. */
export type TabRefusedNote = {
  code: "tabRefused";
  url?: string;
  reason: string;
};

/** The condition of `until` held before the action. */
export type HeldBeforeNote = {
  code: "heldBefore";
  subject: string;
  goal: string;
};

export type RenumberedNote = {
  code: "tabRenumbered";
  tabId: number;
};

export type PromptKind = "appLink" | "followedAppLink" | "authentication" | "fullscreen" | "location" | "passkey" | "permission" | "print" | "resubmission" | "window";

/**
 * One of the browser's own prompts. `detail` is an address, a permission or a call.
 *
 * All but `followedAppLink` were kept from showing.
 */
export type Prompt = {
  kind: PromptKind;
  detail?: string;
};

export type PromptNote = {
  kind: PromptKind;
  detail?: string;
  code: "browserPrompt";
};

export type ControlNote = PlainNote | ValueNote | ChoiceUnconfirmedNote;

/** `number` counts from 1. Without a `note`, the field holds what it was given. */
export type SetField = {
  number: number;
  note?: ControlNote;
};

/** The fields that a `fill_form` has set. Its error names the others. */
export type FieldsSetNote = {
  code: "fieldsSet";
  fields: SetField[];
};

export type Note = PlainNote | ValueNote | ChoiceUnconfirmedNote | ValueLostNote | DefaultButtonNote | ElementNote | ReasonNote | TabRefusedNote | HeldBeforeNote | RenumberedNote | FieldsSetNote | PromptNote;

export type ConsoleRow = {
  level: string;
  message: string;
  url: string | null;
  line: number | null;
  timestamp: number;
};

/** `messages` are the latest. */
export type RequestDetails = {
  id: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  statusText?: string;
  error?: string;
  redirect?: string;
  bytes?: number;
  ms?: number;
  cached?: boolean;
  startedAt?: number;
  mock?: "mocked" | "delayed";
  messageCount?: number;
  closed?: string;
  request: HttpMessage;
  response: HttpMessage;
  messages?: StreamMessage[];
};

export type DialogState = "open" | "accepted" | "dismissed" | "unheld";

export type NavigationNotice = {
  kind: "navigation";
  frameId: number;
  url: string;
  status?: number;
};

/** A navigation was answered without a page. */
export type NoContentNotice = {
  kind: "stayed";
  url: string;
  status?: number;
};

/** `handled`: a script's handler answered it. */
export type DialogNotice = {
  kind: "dialog";
  type: string;
  message: string;
  state: DialogState;
  handled?: boolean;
};

export type NewTabNotice = {
  kind: "tab";
  tabId: number;
  url: string;
};

export type DownloadNotice = {
  kind: "download";
  name: string;
};

export type ErrorsNotice = {
  kind: "errors";
  count: number;
};

export type NoteNotice = {
  kind: "note";
  note: Note;
};

/** The extension's own words, with any page text in them already quoted. Released ones send every note so. */
export type TextNotice = {
  kind: "note" | "chooser";
  text: string;
};

export type Notice = NavigationNotice | NoContentNotice | DialogNotice | NewTabNotice | DownloadNotice | ErrorsNotice | NoteNotice | TextNotice;

/** `session` is the key of the tab's owner, which alone gets the event. The bridge adds `browser`. */
export type TabEvent = {
  session: string;
  tabId: number;
  browser?: string;
};

export type NoticeEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "notice";
  notice: Notice;
};

export type TabClosedEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "tabClosed";
};

export type TabReleasedEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "tabReleased";
};

export type ConsoleEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "console";
  entry: ConsoleRow;
  uncaught: boolean;
};

export type DialogDetails = {
  id: number;
  type: string;
  message: string;
  defaultValue: string;
  state: DialogState;
};

/** One dialog may have several, as it opens and as it is answered. */
export type DialogEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "dialog";
  dialog: DialogDetails;
};

export type LoadEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "load";
  state: "domcontentloaded" | "load";
};

export type RequestStage = "request" | "response" | "requestfinished" | "requestfailed";

/** `details` are without the response's body. */
export type RequestEvent = {
  session: string;
  tabId: number;
  browser?: string;
  kind: "request";
  stage: RequestStage;
  details: RequestDetails;
};

export type PageEvent = ConsoleEvent | DialogEvent | LoadEvent | RequestEvent;

/** From the bridge, in place of the events that a client was too slow to read. */
export type DroppedEvent = {
  kind: "dropped";
  count: number;
};

export type ExtensionEvent = NoticeEvent | TabClosedEvent | TabReleasedEvent | ConsoleEvent | DialogEvent | LoadEvent | RequestEvent;

export type Event = NoticeEvent | TabClosedEvent | TabReleasedEvent | ConsoleEvent | DialogEvent | LoadEvent | RequestEvent | DroppedEvent;

/**
 * What an element is, in enough ways to find it in a later version of its page. Empty fields are left out.
 *
 * `row` holds the texts of its row or card in order, and `distinct` the indexes of those that the rows beside it lack.
 * `ancestors` are the dialogs and named groups around it, innermost first, each as `role: name`.
 * `neighbours` are the texts nearest to it. `box` is x, y, width and height in its document.
 * `place` is its index among the elements that look the same, and their number, if there are several.
 * `value` is what a text field holds, unless that is `secret`. `frame` is an inner frame's URL, without its query.
 * A table cell has its `column` among its `attributes`.
 * `offset` is where in the element a target that was given as a point lay.
 */
export type Fingerprint = {
  role: string;
  name: string;
  tag: string;
  row?: string[];
  distinct?: number[];
  ancestors?: string[];
  attributes?: Record<string, string>;
  neighbours?: string[];
  box?: [number, number, number, number];
  place?: [number, number];
  value?: string;
  secret?: boolean;
  frame?: string;
  offset?: [number, number];
};

export type Candidate = {
  role: string;
  name: string;
  tag: string;
  row?: string[];
  distinct?: number[];
  ancestors?: string[];
  attributes?: Record<string, string>;
  neighbours?: string[];
  box?: [number, number, number, number];
  place?: [number, number];
  value?: string;
  secret?: boolean;
  frame?: string;
  offset?: [number, number];
  ref: number;
};

/**
 * Narrows a frame's elements to those with `role` and all `words` in their name, near each of `texts`.
 *
 * `tag` and `className` narrow only those without a role, and one with both may have gained or lost its role.
 * A `target` finds them as the tools do instead. With neither that nor a role, every control is a candidate.
 */
export type CandidateQuery = {
  role?: string;
  tag?: string;
  className?: string;
  target?: Target;
  words?: string[];
  texts?: string[];
};

/** `more`: there were too many to list. */
export type Candidates = {
  candidates: Candidate[];
  more: boolean;
};

export type CandidatesArgs = {
  queries: CandidateQuery[];
};

/** A time on the wall clock, in ms. */
export type SinceArgs = {
  since: number;
};

/** A request that may change something on a server. `status` is missing until it is answered, and 0 if it failed. */
export type SentRequest = {
  method: string;
  url: string;
  status?: number;
};

/** A JavaScript dialog, and its answer. */
export type AnsweredWith = {
  type: string;
  message: string;
  accept: boolean;
  text?: string;
};

/**
 * One thing that an agent or a person did, as a tool call.
 *
 * `args` are the tool's, in camel case; any that name the target are ignored where there are `targets`.
 * `targets` has the target, then a drag's destination; for `fill_form`, one for each field.
 * Nothing that was typed into a `secret` target is in `args`.
 * `tab` is any number that tells the tabs apart. What followed: `url` and `status` if the tab went elsewhere,
 * `openedTab` if it opened another, a `download`, a `dialog`, the `requests`, and the `texts` that appeared, of which
 * `alerts` were in an alert or a status. `urlBefore` is where the tab was.
 *
 * The bridge adds its `browser` and the `time` at which it began. One that `failed`, with this code, is there only if
 * its input was `sent`; for a `fill_form`, `fieldsSet` then has the indexes of the fields that it did set.
 */
export type RecordedStep = {
  tool: string;
  args: Record<string, unknown>;
  tab?: number;
  targets?: Fingerprint[];
  url?: string;
  status?: number;
  openedTab?: number;
  download?: boolean;
  dialog?: AnsweredWith;
  requests?: SentRequest[];
  texts?: string[];
  alerts?: string[];
  urlBefore?: string;
  browser?: string;
  time?: number;
  failed?: string;
  sent?: boolean;
  fieldsSet?: number[];
};

export type KeptMessage = {
  kept: KeptRecording;
};

export type RecordingMessage = {
  recording: Recording;
};

/** The element that a target led to, as it was before any input. `site` is that of its frame. */
export type FoundTarget = {
  role: string;
  name: string;
  site?: string;
};

/**
 * A step without its arguments. It holds no typed text, no address beyond a site, and no error message.
 *
 * `time` is when the call began, in UTC. `session` is the start of the session's key, and `host` the application
 * that called. `site` is a host with any port: where the call acted, or where it was sent. `landed` is where its tab
 * ended up, if that is another. `outcome` is `ok`, an error's code, `cancelled` or `unfinished`.
 */
export type StepSummary = {
  id: string;
  time: string;
  session: string;
  host: string;
  site: string;
  tool: string;
  action?: string;
  targets: FoundTarget[];
  landed?: string;
  outcome: string;
  ms?: number;
};

export type Code = "invalid_argument" | "no_browser" | "ambiguous_browser" | "no_tab" | "tab_owned" | "not_found" | "ambiguous_target" | "stale_ref" | "covered" | "disabled" | "not_visible" | "not_editable" | "value_rejected" | "dialog_open" | "browser_prompt" | "navigation_failed" | "restricted_page" | "site_blocked" | "not_approved" | "paused" | "unsupported" | "timeout" | "disconnected" | "too_large" | "busy" | "routine_stopped" | "script_error" | "internal";

export type Family = "chrome" | "firefox";

export type Capability = "trustedInput" | "heldDialogs" | "accessibility" | "debugger" | "pdf" | "trace" | "viewport" | "userAgent" | "location" | "colorScheme" | "timezone" | "offline" | "throttling";

/**
 * What an extension says about itself.
 *
 * Tab ids mean something only within one `run` of the browser. `owners` are the sessions that own tabs there.
 * `capabilities` are each a `Capability`, but a newer extension may name more. `store` marks a store build.
 */
export type Profile = {
  id: string;
  name: string;
  family: Family;
  version: string;
  extensionVersion: string;
  capabilities: string[];
  paused: boolean;
  run: string;
  owners: string[];
  store?: boolean;
};

/** The extension's first message. It speaks every version from `protocol` to `newestProtocol`. */
export type Hello = {
  protocol: number;
  newestProtocol?: number;
  nonce: string;
};

/** `protocol` is the newest version that both speak. If there is none, it is the bridge's newest. */
export type Challenge = {
  protocol: number;
  nonce: string;
  proof: string;
};

export type ChallengeAnswer = {
  proof: string;
  profile: Profile;
};

/** The site patterns to which a host's configuration narrows its session, and whether its code may run in pages. */
export type SiteLimit = {
  sites: string[];
  readSites: string[];
  evaluate: boolean;
};

/**
 * One command. Times are on the wall clock, in ms.
 *
 * `began` is when the bridge got the call, which may since have waited for its turn. `patience` is the target
 * deadline, under the name that released extensions read. With `acts` it leases a user's tab;
 * with `bare` its title and URL are not looked up anew, and a released extension sends neither them nor notices.
 * With `mayOvertake` it was sent out of turn, and runs once no action in the tab does more than wait for its target.
 * Each of `limits` has to permit the command.
 */
export type Request = {
  id?: number;
  command: string;
  args: unknown;
  session: string;
  label?: string;
  tool?: string;
  began?: number;
  deadline: number;
  patience?: number;
  tabId?: number;
  acts?: boolean;
  bare?: boolean;
  mayOvertake?: boolean;
  limits?: SiteLimit[];
};

export type Cancel = {
  cancel: number;
};

export type Ping = {
  ping: true;
};

export type Ready = {
  ready: true;
};

/** For the popup of an extension that has the capability `steps`. */
export type LatestSteps = {
  steps: StepSummary[];
};

/** `detail` is the stack of an `internal` error, for the bridge's log. */
export type CommandError = {
  code: Code;
  message: string;
  detail?: string;
};

export type PageInfo = {
  title: string;
  url: string;
};

/**
 * `admitted` is there if the command passed the tab's access check, and is true while that tab is open.
 *
 * `loadingFrames` are the inner frames that wait for a document. `secrets` are the values that have been entered in
 * secret fields of open tabs, by a key for each field; the bridge masks them and passes them on to nobody.
 * The named secrets that have been used are among them, with keys that start with `named:`.
 * `site` is where the tab was as the command began, and `targets` are the elements that its targets led to.
 * `fingerprints` are theirs, by each target's index in the arguments. An action tells where the tab was `before` it,
 * whether its input may have been `sent`, and the `requests` that began meanwhile.
 */
export type Answer = {
  id: number;
  result?: unknown;
  error?: CommandError;
  admitted?: boolean;
  tab?: PageInfo;
  notices?: Notice[];
  loadingFrames?: number[];
  site?: string;
  targets?: FoundTarget[];
  fingerprints?: Record<string, Fingerprint>;
  before?: PageInfo;
  sent?: boolean;
  requests?: SentRequest[];
  secrets?: Record<string, string>;
};

export type Pong = {
  pong: true;
};

export type ProfileChange = {
  profile: Profile;
};

/** `secrets` are as in an `Answer`. */
export type EventMessage = {
  event: ExtensionEvent;
  secrets?: Record<string, string>;
};

export type ToExtension = Request | Cancel | Ping | Ready | LatestSteps | KeptMessage;

export type FromExtension = Answer | Pong | ProfileChange | EventMessage | RecordingMessage;

export type TabMark = "deliverable" | "handoff" | "none";

export type OpenArgs = {
  url: string;
  sessionName: string | null;
  active: boolean;
};

export type TabIdArgs = {
  tabId: number;
};

export type TabRow = {
  tabId: number;
  title: string;
  url: string;
  blocked?: boolean;
  needsApproval?: boolean;
  readOnly?: boolean;
  active: boolean;
  owner: "you" | "user";
  pinned?: boolean;
  muted?: boolean;
  mark?: TabMark;
  shown?: boolean;
};

export type WindowRow = {
  windowId: number;
  type: string;
  state: string;
  focused: boolean;
  tabIds: number[];
};

export type FrameRow = {
  frameId: number;
  parentFrameId?: number;
  url: string;
};

export type MarkTabArgs = {
  mark: TabMark;
};

/** With `continues`, its client is still there, so the person's answers to Ask still hold. */
export type ReleaseSessionArgs = {
  close: boolean;
  continues?: boolean;
};

export type NavigateArgs = {
  secret?: NamedSecret;
  url?: string;
  action?: "back" | "forward" | "reload" | "stop";
  resubmit?: boolean;
  waitUntil: "none" | "commit" | LoadState | null;
  until?: Until | null;
  discard?: boolean;
};

export type CloseTabArgs = {
  discard?: boolean;
};

/** Says that `until` does not hold, and what was seen instead. */
export type Unmet = {
  unmet: string;
};

/** With `quiet`, the changed lines are not worked out. */
export type ActionOptions = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
};

export type TargetAction = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
};

/** Without a target, it is done to the focused element. */
export type FocusAction = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
};

/**
 * There is no `outcome` if a dialog or a navigation cut the action short. `eventful`: it caused a notice.
 *
 * `unmet` says that `until` does not hold, and what was seen instead. `message` is the first alert or error of the
 * new page.
 */
export type ActionResult<Outcome> = {
  outcome?: Outcome;
  changes: FrameChanges[];
  navigated: boolean;
  eventful: boolean;
  unmet?: string;
  message?: string;
};

/** With `trial`, it only waits until it could act. */
export type HoverArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  modifiers?: Modifier[];
  aim?: Aim;
  trial?: boolean;
};

export type ClickArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  modifiers?: Modifier[];
  aim?: Aim;
  trial?: boolean;
  button: MouseButton;
  clickCount: number;
  holdMs?: number;
};

export type ExpandArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  expanded: boolean;
};

/** A `secret` takes the place of `value`, here and in a form's field. */
export type FillArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  value: string;
  secret?: NamedSecret | null;
};

export type FormField = {
  target: Target;
  value: FieldValue;
  secret?: NamedSecret | null;
};

export type FillFormArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  fields: FormField[];
  submit: boolean;
};

export type SelectArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  choice: OptionChoice;
};

export type SetCheckedArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  checked: boolean;
};

export type SecondaryActionArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  action: "Expand" | "Collapse" | "Increment" | "Decrement";
};

/** A `secret` is typed before the `strokes`. */
export type TypeArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
  secret?: NamedSecret | null;
  strokes: Keystroke[];
  clear: boolean;
  delayMs: number;
};

export type PressArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
  stroke: Keystroke;
};

export type PasteArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
  content: Record<string, string>;
};

export type SelectTextArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  passage: TextSelection;
};

export type ScrollArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
  frameId: number | null;
  motion: ScrollMotion;
};

export type DragArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  destination: Target;
  holdMs?: number;
  aim?: Aim;
  destinationAim?: Aim;
  trial?: boolean;
};

/** A move goes `to` a point in `steps`, and the wheel turns by `delta`. */
export type MouseArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  type: MouseEventType | "mouseWheel";
  to: Point;
  steps: number;
  delta: Point;
  state: MouseState;
};

export type ElementActionArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target;
  request: ElementRequest;
};

/** Without a target, the files go to the open file chooser. */
export type UploadArgs = {
  inputMode: InputMode;
  quiet: boolean;
  until?: Until | null;
  target: Target | null;
  files: FileContent[];
  upload: string;
};

export type UploadPieceArgs = {
  upload: string;
  count: number;
  file: number;
  data: string;
  target: Target | null;
};

export type HumanAnswer = "done" | "declined" | "waiting";

export type DialogStatus = {
  last: DialogNotice | null;
  policy: DialogPolicy;
};

/** Without `policy`, the tab goes back to the person's setting. */
export type SetDialogPolicyArgs = {
  policy?: DialogPolicy;
  text?: string | null;
};

export type AnswerDialogArgs = {
  accept: boolean;
  text: string | null;
};

export type AskArgs = {
  message: string;
  headless: boolean;
  pick?: boolean;
};

export type AnswerRequestsArgs = {
  done: boolean;
  message: string;
};

/** An operation that only reads. Those that hand out refs (`refs`) must run one at a time in a tab. */
export type PageArgs = {
  operation: string;
  args: unknown;
  frameId: number | null;
  target: Target | null;
  refs: boolean;
};

/** `body` is that of an async function, and `arg` is JSON text. `allMatches` passes a list of the target's. */
export type EvaluateArgs = {
  body: string;
  arg: string | null;
  frameId: number;
  target: Target | null;
  maxChars: number;
  allMatches?: boolean;
};

export type BoundingBoxArgs = {
  target: Target;
};

/** `failure` starts the message of a timeout. */
export type WaitArgs = {
  state: ElementState;
  text?: string;
  selector?: string;
  url?: string;
  loadState?: LoadState;
  body?: string;
  isFunction?: boolean;
  settled?: boolean;
  frameId?: number;
  reveal?: boolean;
  failure: string;
};

export type ScreenshotArgs = {
  target: Target | null;
  fullPage: boolean;
  annotate: boolean;
  format: "jpeg" | "png";
  quality: number;
  maxSide: number;
  maxHeight: number;
};

/** `area` is what the image shows, and `keep` the part that is wanted, both in CSS pixels of the viewport. */
export type Screenshot = {
  data: string;
  marks: Mark[];
  area?: Box;
  keep?: Box;
  fullHeight?: number;
};

export type AccessibilityArgs = {
  target: Target | null;
  frameId: number;
  limit: number;
};

/** A `value` of null is a secret. */
export type AccessibilityRow = {
  depth: number;
  role: string;
  name: string;
  value: string | null;
  states: string[];
};

export type AccessibilityTree = {
  rows: AccessibilityRow[];
  more: boolean;
  frameId: number;
  document: string;
};

export type ConsoleLevel = "debug" | "info" | "warning" | "error";

export type LogSelection = {
  filter: string | null;
  limit: number;
  clear: boolean;
};

export type ConsoleArgs = {
  filter: string | null;
  limit: number;
  clear: boolean;
  level: ConsoleLevel;
};

export type RequestsArgs = {
  filter: string | null;
  limit: number;
  clear: boolean;
  includeStatic: boolean;
};

export type RequestIdArgs = {
  id: number;
};

/** The latest of the `matching` rows. `gaps` say when nothing could be captured. */
export type Excerpt<Row> = {
  rows: Row[];
  matching: number;
  dropped: number;
  gaps: string[];
};

/**
 * Without `ms` it is pending. `redirect` is empty for a blocked site. `startedAt` is in ms since 1970.
 *
 * `mock` says what a mock or a route did to it. A socket that has `closed` has there its code and reason, if known.
 */
export type RequestRow = {
  id: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  statusText?: string;
  error?: string;
  redirect?: string;
  bytes?: number;
  ms?: number;
  cached?: boolean;
  startedAt?: number;
  mock?: "mocked" | "delayed";
  messageCount?: number;
  closed?: string;
};

export type MockUse = {
  glob: string;
  matched: number;
};

/** As an `Excerpt`, with how many requests for `static` files and `blocked` sites are left out. */
export type RequestList = {
  rows: RequestRow[];
  matching: number;
  dropped: number;
  gaps: string[];
  static: number;
  blocked: number;
  mocks?: MockUse[];
};

/** One of `text`, `binary` (its media type) and `missing` (why there is none). */
export type Body = {
  text?: string;
  cut?: boolean;
  binary?: string;
  bytes?: number;
  missing?: string;
};

export type HttpMessage = {
  headers: [string, string][];
  body?: Body;
};

/** A WebSocket's or a server-sent one: its `text`, or the `bytes` of a binary one. `at` is in ms since 1970. */
export type StreamMessage = {
  sent: boolean;
  at: number;
  text?: string;
  cut?: boolean;
  bytes?: number;
  event?: string;
};

export type RequestIdsArgs = {
  ids: number[];
};

export type SameSite = "Strict" | "Lax" | "None";

export type CookieFields = {
  name?: string;
  value?: string;
  domain?: string;
  path?: string;
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: SameSite;
  partitioned?: boolean;
};

export type CookiesArgs = {
  name?: string;
  value?: string;
  domain?: string;
  path?: string;
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: SameSite;
  partitioned?: boolean;
  action: "get" | "set" | "delete" | "clear";
  url?: string;
};

export type CookieRow = {
  name?: string;
  value?: string;
  domain?: string;
  path?: string;
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: SameSite;
  partitioned?: boolean;
  topLevelSite?: string;
};

export type DeletedCookies = {
  deleted: number;
};

export type DownloadsArgs = {
  wait: boolean;
  tabId: number | null;
};

export type DownloadRow = {
  url: string;
  path: string | null;
  state: string;
  bytes: number;
  error?: string;
  waitingFor?: string;
};

export type EmulateArgs = {
  change: Emulation;
  reset: boolean;
};

export type PdfArgs = {
  landscape: boolean;
};

export type PdfFrameArgs = {
  frameId: number;
};

export type StartTraceArgs = {
  saveTo: string | null;
};

export type Stream = {
  stream: string;
  saveTo?: string | null;
};

/** `mainFrame` is the tab's, by the id that the trace has for it. */
export type TraceStream = {
  stream: string;
  saveTo?: string | null;
  mainFrame?: string;
};

/** A node's `text` is its backend id. */
export type TracedText = {
  kind: "url" | "function" | "element" | "node";
  text: string;
};

export type RedactTracedArgs = {
  texts: TracedText[];
};

/** `data` is base64 unless `isText`. */
export type StreamPiece = {
  data: string;
  isText: boolean;
  eof: boolean;
};

export type Topic = "console" | "dialog" | "dialogClosed" | "load" | "network";

/** `listener` tells one script's topics from another's in the same session. With no topics it is removed. */
export type SetListenerArgs = {
  listener: string;
  topics: Topic[];
};

export type RemoveListenersArgs = {
  tabId: number;
};

export type HandleDialogArgs = {
  id: number;
  accept: boolean;
  text: string | null;
};

export type AbortReason = "aborted" | "accessdenied" | "addressunreachable" | "blockedbyclient" | "blockedbyresponse" | "connectionaborted" | "connectionclosed" | "connectionfailed" | "connectionrefused" | "connectionreset" | "internetdisconnected" | "namenotresolved" | "timedout" | "failed";

/**
 * Sends the request, with any of its parts replaced. `body` is base64.
 *
 * A "fallback" that replaces nothing leaves the request to the tab's earlier routers.
 */
export type Continuation = {
  action: "continue" | "fallback";
  url?: string;
  method?: string;
  headers?: [string, string][];
  body?: string;
};

/** Answers in the server's place. `body` is base64. */
export type Fulfilment = {
  action: "fulfill";
  status: number;
  headers: [string, string][];
  body: string;
};

export type Abortion = {
  action: "abort";
  reason: AbortReason;
};

export type RequestDecision = Continuation | Fulfilment | Abortion;

export type RouterArgs = {
  router: string;
};

/** A request is held if its URL, as redacted, contains one of `urlParts`. With none, the router ends. */
export type SetRoutesArgs = {
  router: string;
  urlParts: string[];
};

export type DecideRequestArgs = {
  router: string;
  hold: number;
  decision: RequestDecision;
};

/** Redacted as in the network log, where it has the number `id`, or 0 if it is not there. */
export type RoutedRequest = {
  hold: number;
  id: number;
  method: string;
  url: string;
  type: string;
  request: HttpMessage;
};

/** `pattern` is the regular expression for `glob`. Without a `decision`, a request is only delayed. */
export type Mock = {
  glob: string;
  pattern: string;
  method: string | null;
  delayMs: number;
  decision: Fulfilment | Abortion | null;
};

export type SetMocksArgs = {
  mocks: Mock[];
};

export type PageFulfilment = {
  action: "fulfill";
  status: number;
  headers: [string, string][];
  body: string;
  method: string;
  url: string;
};

export type FailureCode = Code | "elsewhere" | "moving";

export type Opener = {
  name: string;
  origin: string;
  url?: string;
};

/**
 * The popup's and the session's settings for a tab.
 *
 * `hooks`: the page hooks do the debugger's work. `emulatesFocus`: they also tell the page that it is visible and
 * has the focus. `leavesDialogs`: dialogs are the person's to answer. `personActive`: the person has used the page
 * since an agent last acted in it. `opener` is set in a tab that was opened for a page's `window.open`.
 * `preventsPrompts`, `preventsPopups`: the browser's own are kept off the screen. `postedUrls`: the pages of this tab
 * that answered a POST.
 */
export type PageConfig = {
  cursor: boolean;
  filmed: boolean;
  isMac: boolean;
  hooks: boolean;
  emulatesFocus: boolean;
  leavesDialogs: boolean;
  personActive: boolean;
  picking: boolean;
  preventsPrompts: boolean;
  preventsPopups: boolean;
  postedUrls: string[];
  mayHoldPersonsWork: boolean;
  emulation?: Emulation;
  opener?: Opener;
  dialogPolicy: DialogAnswer;
  nextDialog?: DialogAnswer;
  dialogUrl?: string;
};

/** An `id` of 0 is outside any command. `targetDeadline` is the deadline for finding a target. */
export type CallInfo = {
  id: number;
  session?: string;
  deadline: number;
  targetDeadline?: number;
};

/** `onScreen`: its tab is the selected one of its window. */
export type ActionInfo = {
  id: number;
  quiet: boolean;
  onScreen: boolean;
};

/** The tab's next ref. Those from `confirmed` on were never seen in an answer, so the frame must forget them. */
export type RefCounter = {
  next: number;
  confirmed: number;
};

/** Without an `id` it gets no answer. */
export type OperationRequest = {
  id?: number;
  operation: string;
  args: unknown;
  call: CallInfo;
  action?: ActionInfo;
  refs?: RefCounter;
  sentAt?: number;
};

/** `cancel`, `endInterception` and `endAction` each name a call. `blockKeysUntil` is a time, or 0 for no longer. */
export type FrameInstruction = {
  config?: PageConfig;
  cancel?: number;
  endInterception?: number;
  endAction?: number;
  blockKeysUntil?: number;
};

export type EventAnswer = {
  question: number;
  value: unknown;
};

/** The rest of a target, which lies in a child frame. There is no `frameId` if that frame does not answer. */
export type ChildTarget = {
  frameId?: number;
  target: Target;
};

/** `detail` is the stack of an `internal` error. */
export type OperationError = {
  code: FailureCode;
  message: string;
  detail?: string;
  descend?: ChildTarget;
};

/** The element that a target with this `report` led to. It travels with the frame's next message. */
export type TargetReport = {
  report: string;
  role: string;
  name: string;
  fingerprint?: Fingerprint;
};

export type OperationAnswer = {
  id: number;
  result?: unknown;
  error?: OperationError;
  nextRef: number;
  page?: PageInfo;
  found?: TargetReport[];
};

/** With `question`, an `EventAnswer` is awaited. */
export type FrameEventMessage = {
  event: string;
  data: unknown;
  question?: number;
  found?: TargetReport[];
};

export type ToFrame = OperationRequest | FrameInstruction | EventAnswer;

export type FromFrame = OperationAnswer | FrameEventMessage;

export type SnapshotMode = "full" | "interactive" | "surface";

export type InspectAction = "query" | "html" | "text" | "attributes" | "styles" | "rect" | "count";

export type LocatorRead = "count" | "allTextContents" | "allInnerTexts" | "visible" | "hidden" | "attached" | "detached" | "innerText" | "textContent" | "inputValue" | "getAttribute" | "isEnabled" | "isChecked" | "options" | "innerHTML" | "content" | "isEditable" | "boundingBox";

/** The background adds the `target` of the command `page`. */
export type Scoped = {
  target?: Target;
};

/** The background adds `frameId` to the result of an operation that had a target. */
export type InFrame = {
  frameId?: number;
};

export type Edges = {
  left: number;
  top: number;
  right: number;
  bottom: number;
};

/** Where a frame is in the tab's viewport, and which part of it shows, in its own coordinates. */
export type FramePlace = {
  x: number;
  y: number;
  shown: Edges;
};

/** With `baseline`, the session's next diff starts from this snapshot. */
export type SnapshotOptions = {
  target?: Target;
  mode: SnapshotMode;
  find?: string;
  baseline: boolean;
};

export type SnapshotArgs = {
  target?: Target;
  mode: SnapshotMode;
  find?: string;
  baseline: boolean;
  chars: number;
  place?: FramePlace | null;
};

/** The line of a frame element. A frame that does not answer has no id. */
export type FrameLine = {
  line: string;
  frameId: number | null;
};

export type SnapshotFrame = {
  line: string;
  frameId: number | null;
  indent: number;
  place?: FramePlace;
};

/**
 * `walk` continues the snapshot, and is null at its end. `loading`: the document has not all arrived.
 *
 * `unsearched` names what `find` could not look through. `pageTools` counts the frame's WebMCP tools.
 */
export type SnapshotBatch = {
  frameId?: number;
  parts: (string | SnapshotFrame)[];
  walk: number | null;
  document: string;
  loading?: boolean;
  unsearched?: string[];
  pageTools?: number;
};

export type ContinueSnapshotArgs = {
  walk: number;
  document: string;
  chars: number;
};

export type SnapshotChanges = {
  changes: FrameChanges | null;
  frames: FrameLine[];
  document: string;
};

export type RenderedHtmlArgs = {
  target?: Target;
  main: boolean;
  inParts?: boolean;
  visibleOnly?: boolean;
};

export type HtmlFrame = {
  frameId: number | null;
};

/** A place where the HTML can be converted in parts. It names the table or list, if any, that goes on after it. */
export type HtmlSplit = {
  split: string;
};

export type HtmlPart = string | HtmlFrame | HtmlSplit;

/** `marked`: the page says itself which part is the main one. `note` counts what `visibleOnly` left out. */
export type RenderedHtml = {
  frameId?: number;
  parts: HtmlPart[];
  marked?: boolean;
  note?: string;
  document: string;
};

/** With `walk`, it goes on where that answer ended. */
export type CollectRowsArgs = {
  target?: Target;
  chars: number;
  walk?: number;
};

/** `walk` continues the list, and is null at its end. `total` is how many rows the page says that there are. */
export type Rows = {
  frameId?: number;
  header: string[] | null;
  rows: string[][];
  total: number | null;
  walk: number | null;
  document: string;
};

export type InspectArgs = {
  target?: Target;
  action: InspectAction;
  properties: string[] | null;
  limit: number | null;
  chars: number;
};

export type Inspection = {
  count: number;
  items: Record<string, unknown>[];
};

export type OptionQuery = {
  value?: string;
  label?: string;
  index?: number;
};

export type ReadLocatorArgs = {
  target?: Target;
  read: LocatorRead;
  attribute: string;
  options: (string | OptionQuery)[];
};

export type Aspect = "attached" | "visible" | "enabled" | "editable" | "focused" | "checked" | "indeterminate" | "empty" | "viewportRatio" | "text" | "innerText" | "value" | "values" | "attribute" | "class" | "css" | "role" | "name";

/** `name` is the attribute's or the CSS property's. With `strict`, several matches are an error. */
export type ReadAspectArgs = {
  target?: Target;
  aspect: Aspect;
  name: string;
  strict: boolean;
};

export type LocatorValue = {
  value: unknown;
};

export type ReadLocationArgs = {
  pattern: Pattern | null;
};

export type PageLocation = {
  url: string;
  title: string;
  matches: boolean | null;
  timeOrigin?: number;
};

/** `params` give, for each parameter, the value that the person used. An upload's `files` are only names. */
export type Recording = {
  id: string;
  name: string;
  steps: RecordedStep[];
  params: Record<string, string>;
};

/** `name` is the one that was free. With `error` the extension keeps the recording, and sends it again later. */
export type KeptRecording = {
  id: string;
  name: string;
  error?: string;
};

/** `index` is its place among the `siblings` windows of `parent.frames`, and -1 for a frame in a shadow root. */
export type FramePosition = {
  index: number;
  siblings: number;
  origin: string;
};

/** Between a popup and its opener. It comes from a page, so nothing in it can be trusted. */
export type WindowMessage = {
  kind: string;
  to?: string;
  url?: string;
  name?: string;
  linked?: boolean;
  noReferrer?: boolean;
  targetOrigin?: string;
  title?: string;
  readyState?: string;
  data?: unknown;
};

export type TargetArgs = {
  target: Target;
};

export type FrameIdArgs = {
  frameId: number;
};

export type PlaceFrameArgs = {
  frameId: number;
  scroll: boolean;
};

export type RefArgs = {
  ref: number;
};

export type AnnounceFrameArgs = {
  signal?: string;
};

/** Empty if the target is in no link that leads to a web page. */
export type LinkAddress = {
  url?: string;
  newTab?: boolean;
};

export type HandleArgs = {
  handle: string;
};

export type OfferedMatches = {
  handle: string;
  count: number;
};

export type RunInPageArgs = {
  source: string;
  handle?: string;
};

export type Evaluation = {
  value?: unknown;
  thrown?: unknown;
};

/** With `lenient`, a load that does not end gives false in place of an error. */
export type LoadStateArgs = {
  state: "domcontentloaded" | "load";
  lenient: boolean;
};

export type TraverseArgs = {
  delta: number;
};

export type PresenceArgs = {
  target?: Target;
  text?: string;
  state: ElementState;
  until: number;
  reveal?: boolean;
};

/** `seen` says what is there instead. */
export type Presence = {
  met: boolean;
  seen?: string;
};

export type UntilArgs = {
  until: number;
};

/** `changed`: the frame's content did while it was watched. `busy`: it shows a busy indicator. */
export type Activity = {
  changed: boolean;
  busy: boolean;
};

/** `posted`: the page is the answer to a form. */
export type AwaitContentArgs = {
  until: number;
  posted: boolean;
};

/**
 * `mayCome`: it is empty or shows only a placeholder, and has scripts that may yet draw more.
 *
 * `message`: the text of its first alert or error.
 */
export type Content = {
  empty: boolean;
  busy: boolean;
  mayCome: boolean;
  message?: string;
};

export type FromWindowArgs = {
  from: string;
  message: WindowMessage;
  origin?: string;
  toBlankPopup?: boolean;
};

export type ExpectedEvent = "navigation" | "chooser" | "tab" | "download";

export type PressOutcome = "arrived" | "missed" | "unseen" | "dropped";

/** With `waitForChange`, it waits a moment for a change if nothing is new. */
export type SettleArgs = {
  waitForChange: boolean;
};

/**
 * `busy`: a busy indicator has appeared since the action began, and still shows.
 *
 * `searching`: the focus is in a search field, and a timer that an edit has set has yet to run.
 * `undoMs`: the delay of a timer that a button such as Delete has set.
 */
export type Settled = {
  changes: FrameChanges | null;
  expected: ExpectedEvent[];
  busy?: boolean;
  searching?: boolean;
  undoMs?: number;
  notes: Note[];
};

/** What a target must be before it is acted on. `enabled` and `visible` are needed unless false. */
export type ActionabilityChecks = {
  position?: Point;
  force?: boolean;
  pointer?: boolean;
  editable?: boolean;
  enabled?: boolean;
  visible?: boolean;
};

export type DomPointerInput = {
  move?: boolean;
  button?: MouseButton;
  clickCount?: number;
  modifiers?: Modifier[];
  holdMs?: number;
};

/**
 * `intercept` watches for the trusted input that follows.
 *
 * `domInput` is dispatched at once in the top frame, and in another only with `now`, once the frames around it have
 * been checked for covers.
 */
export type PreparePointerArgs = {
  target: Target;
  checks: ActionabilityChecks;
  intercept?: "press" | "move";
  domInput?: DomPointerInput;
  now?: boolean;
};

/** `done`: the DOM input was dispatched. `probe`: one has to go before the press. */
export type PreparedPointer = {
  ref: number;
  point: Point;
  done: boolean;
  hasFrames: boolean;
  probe: boolean;
};

export type PointInParentArgs = {
  frameId: number;
  point: Point;
  pointer?: boolean;
  intercept: boolean;
};

export type ProbeArgs = {
  last: boolean;
};

export type DragStepArgs = {
  type: MouseEventType;
  point: MouseInput;
};

/** `target` finds it again if the press has made the page redraw it. */
export type DropPointArgs = {
  ref: number;
  target: Target;
  position?: Point;
};

export type ElementActionOperationArgs = {
  target: Target;
  request: ElementRequest;
};

/**
 * `started`: as an HTML5 drag. `reacted`: the page has shown some sign of following the pointer.
 *
 * `moved`: the element that was watched has another place among its siblings, or another parent.
 */
export type DragOutcome = {
  started: boolean;
  reacted: boolean;
  moved: boolean;
  dropped?: boolean;
};

export type ScrollOperationArgs = {
  target: Target;
  motion: ScrollMotion;
  trusted: boolean;
};

/** Without a target, it goes on with the same list. At its end it waits `growMs` for more. */
export type ScrollOnwardArgs = {
  target?: Target;
  motion: ScrollMotion;
  growMs: number;
};

export type ListPosition = {
  moved: boolean;
  line: string;
};

export type WheelDeltas = {
  deltaX: number;
  deltaY: number;
};

/** Either `line` reports a finished scroll, or the background is to turn the real wheel at `point`. */
export type ScrollStep = {
  line?: string;
  point?: Point;
  deltas?: WheelDeltas;
};

export type TabDestination = number | "parent";

/**
 * `text`: the keys are text, and not one key for the page to interpret. `releases`: a key only goes up.
 *
 * `enters`: the first key is Enter.
 */
export type PrepareKeysArgs = {
  target: Target;
  text: boolean;
  clear?: boolean;
  trusted: boolean;
  releases?: boolean;
  enters?: boolean;
};

export type FocusedControl = {
  found: boolean;
};

export type PreparedKeys = {
  probe: boolean;
};

/** `expectsText`: by now the field should have taken some of the text. `compare`: it should hold all of it. */
export type KeyArgs = {
  stroke: Keystroke;
  compare: boolean;
  expectsText: boolean;
  last: boolean;
};

/** `refocus`: the focus may have gone to another frame. `tabTo`: where a synthetic Tab goes on. */
export type KeyResult = {
  refocus: boolean;
  copied?: Record<string, string>;
  tabTo?: TabDestination;
};

export type ContinueTabArgs = {
  from?: number;
  backwards: boolean;
};

export type PasteOperationArgs = {
  target: Target;
  content: Record<string, string>;
};

export type SelectTextOperationArgs = {
  target: Target;
  passage: TextSelection;
};

export type CatchChoosersArgs = {
  wanted: boolean;
};

export type KeepFilePieceArgs = {
  upload: string;
  count: number;
  file: number;
  data: string;
  target: Target;
};

export type GiveFilesArgs = {
  target: Target;
  files: FileContent[];
  upload: string;
  lastResort?: boolean;
};

/** Without `way`, nothing was given, and `ref` should be clicked for a chooser. */
export type GivenFiles = {
  way?: string;
  ref?: number;
};

/** `ratio` is the devicePixelRatio, and `view` the viewport within the document. */
export type PageMetrics = {
  ratio: number;
  view: Box;
  width: number;
  height: number;
};

/** Where a frame's content starts in the viewport around it, and by how much it is scaled. */
export type FrameOrigin = {
  x: number;
  y: number;
  scale: number;
};

export type MarkedFrame = {
  x: number;
  y: number;
  scale: number;
  frameId?: number;
};

export type ControlBox = {
  ref: number;
  line: string;
  box: Box;
  frame?: MarkedFrame;
};

export type ControlBoxesArgs = {
  wholePage: boolean;
};

export type MenuTargetArgs = {
  targetElementId: number;
};

/** The last two are the page's own word. */
export type PageTool = {
  name: string;
  description: string;
  inputSchema?: unknown;
  readOnly: boolean;
  consequential: boolean;
};

export type PageToolCall = {
  name: string;
  input: Record<string, unknown>;
};

export type CallPageToolArgs = {
  name: string;
  input: Record<string, unknown>;
  frameId: number;
  quiet: boolean;
  until: Until | null;
};

/** `filled`: the tool is a form that waits to be submitted. */
export type PageToolResult = {
  status: "returned" | "failed" | "filled";
  text?: string;
};

export type ControlState = "checked" | "number";

export type StateValue = boolean | string | number;

/** `next` is the form's next field. `submits`: the form is sent after its last one. */
export type Leaving = {
  next?: Target;
  submits: boolean;
};

/** `watch`: a later result tells if the page takes the value back. `leave`: it is read once the focus is gone. */
export type FillOperationArgs = {
  target: Target;
  value: FieldValue;
  trusted: boolean;
  watch: boolean;
  leave?: Leaving;
};

/**
 * `next` is what the background is to do to `ref`, after which a fill that has a `fillId` is continued.
 *
 * `note` tells of a value that came out otherwise. `partial`: the step enters a part of the value, and not the last.
 * `point` is where in the frame to click.
 */
export type FillStep = {
  ref: number;
  partial?: boolean;
  next?: "check" | "choose" | "suggest" | "insert" | "type" | "click";
  checked?: boolean;
  choice?: OptionChoice;
  strokes?: Keystroke[];
  clickCount?: number;
  point?: Point;
  fillId?: number;
  note?: ControlNote;
  settled?: Settled;
};

/** With `settle`, the last step also says what the action has changed. */
export type ContinueFillArgs = {
  fillId: number;
  settle: boolean;
};

export type FieldRefs = {
  refs: number[];
};

/** `leave` first moves the focus as the press on the submit button will. */
export type ReviewFieldsArgs = {
  refs: number[];
  leave: boolean;
};

export type UndoneField = {
  ref: number;
  message: string;
};

/** A form is sent by a click on `button` or by Enter in `field`; with neither, it has been sent already. */
export type Submission = {
  button?: number;
  field?: number;
  leaving?: boolean;
};

/** `mayAdd` allows an option that offers to add the text as a new one. */
export type SelectOperationArgs = {
  target: Target;
  choice: OptionChoice;
  mayAdd?: boolean;
};

/** `custom` is what remains to be chosen in a control that is no native select. */
export type SelectStep = {
  custom?: OptionChoice;
};

export type WantedOption = {
  by: OptionKey;
  wanted: string | number;
};

export type FindOptionArgs = {
  by: OptionKey;
  wanted: string | number;
  way: "look" | "search" | "scroll" | "unfilter";
};

/** `opener` is what to click, as the list is closed. */
export type FoundOption = {
  option?: number;
  chosen?: boolean;
  opener?: number;
};

export type OptionOutcome = "taken" | "dropped" | "ignored";

/**
 * `mayClear` allows taking out every option, where one alone cannot be.
 *
 * `missed`: what was to be pressed last had gone before the press.
 */
export type FindSurplusArgs = {
  missed: boolean;
  mayOpen: boolean;
  mayClear: boolean;
};

/** What to click to see or to take out an option that was not asked for, or that all were taken out. */
export type Surplus = {
  opener?: number;
  press?: number;
  cleared?: boolean;
};

export type AwaitSuggestionArgs = {
  ms: number;
};

export type FinishChoiceArgs = {
  leave?: Leaving;
};

export type TextOutcome = {
  choose: boolean;
  note?: ControlNote;
};

export type ReadStateArgs = {
  target: Target;
  state: ControlState;
};

/** `face` is what to click for a checkbox, which may itself be tiny or covered. */
export type ControlReading = {
  ref: number;
  face?: number;
  value: StateValue;
  role: string;
};

/** `label` is its own text, as opposed to that of its children. `caret` is the icon that may be its toggle. */
export type Expandable = {
  ref: number;
  line: string;
  expanded: boolean;
  label: number;
  caret?: number;
  takesArrows: boolean;
};

export type AwaitExpandedArgs = {
  expanded: boolean;
  ms: number;
};

export type ConfirmStateArgs = {
  ref: number;
  state: ControlState;
  from: StateValue;
};

export type FindSecretFieldArgs = {
  target: Target;
  isCode: boolean;
};

export type SecretField = {
  ref: number;
  isSecureContext: boolean;
};

/** Without `clear`, it goes after what the field holds. */
export type EnterSecretArgs = {
  ref: number;
  value: string;
  isCode: boolean;
  byKeys: boolean;
  clear: boolean;
  delayMs: number;
  leave?: Leaving;
};

export type ConcealSecretsArgs = {
  values: string[];
};

/** Why the call `id` cannot act yet, which is the true cause if it then times out. */
export type Waiting = {
  id: number;
  code: Code;
  message: string;
};

/** With `socket`, `id` is a WebSocket's, which is pending from a message that it sends to the next that it gets. */
export type RequestProgress = {
  id: number;
  pending: boolean;
  socket?: boolean;
};

/** With neither a `message` nor `closed`, the WebSocket `id` has opened. */
export type SocketEvent = {
  id: number;
  url: string;
  message?: StreamMessage;
  closed?: string;
};

export type AnsweredDialog = {
  type: string;
  message: string;
  defaultText: string;
  state: DialogState;
};

/** `texts` are the arguments, each described. `hasFormat`: the first was a string. */
export type ConsoleMessage = {
  level: string;
  texts: string[];
  hasFormat: boolean;
  uncaught: boolean;
  url?: string;
  line?: number;
  timestamp: number;
};

export type ConsoleBatch = {
  messages: ConsoleMessage[];
  dropped: number;
  droppedErrors: number;
};

/** `field` is a random name that stays with the field. */
export type EnteredSecret = {
  field: string;
  value: string;
};

export type HoverStyles = {
  css: string;
  remove?: boolean;
};

/** What decides a link's referrer. `responseUrl` is the document's `url` before any change of its history entry. */
export type LinkSource = {
  url: string;
  responseUrl: string;
  linkPolicy: string;
  metaPolicies: string[];
};

/** With `postsTo`, `url` is that of a page which posts a form there. */
export type OpenTab = {
  url: string;
  postsTo?: string;
  source: LinkSource;
};

/**
 * All but `message` comes from the content script, not from the page.
 *
 * `source` is set if the message may open a tab. `blankUrl` leads to a blank page of the sender's origin.
 */
export type ToWindow = {
  message: WindowMessage;
  origin: string;
  url: string;
  source?: LinkSource;
  blankUrl?: string;
};

/** With these, only the child with the id `only` is asked, and it also sends its parent the signal of that name. */
export type PairFramesArgs = {
  only?: number;
  signal?: string;
};

export type ChildFrame = {
  index: number;
  siblings: number;
  origin: string;
  frameId: number;
};

/** `saveTo` is only handed back at the stop. */
export type StartVideoArgs = {
  saveTo: string | null;
  maxWidth: number;
};

/** With `orOnly`, the session's only video stands in where that tab has none. */
export type StopVideoArgs = {
  tabId: number | null;
  orOnly: boolean;
};

/** `hidden` says that a part was not filmed, as the rules kept it from the session. */
export type StoppedVideo = {
  saveTo: string | null;
  maxWidth: number;
  video: string;
  frames: number;
  hidden: boolean;
  endedBy: "stop" | "length" | "tab";
};

export type VideoPieceArgs = {
  video: string;
  offset: number;
};

/** `data` is in base64, and empty for a part that was not filmed. `isStep`: it shows what an action did. */
export type VideoFrame = {
  data: string;
  ms: number;
  isStep: boolean;
};

export type MaskArgs = {
  masked: boolean;
};

export interface Commands {
  sentRequests: { args: SinceArgs; result: SentRequest[] };
  /** Opens a blank tab, if `url` may be visited, and gives its id. */
  open: { args: OpenArgs; result: number };
  checkAccess: { args: TabIdArgs; result: void };
  listTabs: { args: NoArgs; result: TabRow[] };
  listWindows: { args: NoArgs; result: WindowRow[] };
  listFrames: { args: NoArgs; result: FrameRow[] };
  duplicateTab: { args: NoArgs; result: TabRow };
  pinTab: { args: NoArgs; result: TabRow };
  unpinTab: { args: NoArgs; result: TabRow };
  muteTab: { args: NoArgs; result: TabRow };
  unmuteTab: { args: NoArgs; result: TabRow };
  releaseTab: { args: NoArgs; result: TabRow };
  closeTab: { args: CloseTabArgs; result: void };
  focusTab: { args: NoArgs; result: void };
  markTab: { args: MarkTabArgs; result: void };
  releaseSession: { args: ReleaseSessionArgs; result: void };
  /** True if there is a new page to show. */
  navigate: { args: NavigateArgs; result: boolean | Unmet };
  click: { args: ClickArgs; result: ActionResult<void> };
  /** The outcome tells if there was nothing to do. */
  expand: { args: ExpandArgs; result: ActionResult<string | null | undefined> };
  /** One part of a click or a drag. */
  mouse: { args: MouseArgs; result: ActionResult<void> };
  elementAction: { args: ElementActionArgs; result: ActionResult<void> };
  hover: { args: HoverArgs; result: ActionResult<void> };
  /** The outcome tells of a value that came out otherwise. */
  fill: { args: FillArgs; result: ActionResult<PlainNote | ValueNote | ChoiceUnconfirmedNote | string | null | undefined> };
  fillForm: { args: FillFormArgs; result: ActionResult<void> };
  /** The outcome is a remark on the choice. */
  select: { args: SelectArgs; result: ActionResult<PlainNote | ValueNote | ChoiceUnconfirmedNote | string | null | undefined> };
  setChecked: { args: SetCheckedArgs; result: ActionResult<void> };
  secondaryAction: { args: SecondaryActionArgs; result: ActionResult<void> };
  type: { args: TypeArgs; result: ActionResult<void> };
  /** The outcome is what the key copied. */
  press: { args: PressArgs; result: ActionResult<Record<string, string> | null | undefined> };
  paste: { args: PasteArgs; result: ActionResult<void> };
  selectText: { args: SelectTextArgs; result: ActionResult<void> };
  /** The outcome tells the position. */
  scroll: { args: ScrollArgs; result: ActionResult<string> };
  drag: { args: DragArgs; result: ActionResult<void> };
  /** The outcome is how the page got the files. */
  upload: { args: UploadArgs; result: ActionResult<string | null | undefined> };
  uploadPiece: { args: UploadPieceArgs; result: void };
  /** Forgets the last file chooser. */
  awaitChooser: { args: NoArgs; result: void };
  chooserStatus: { args: NoArgs; result: Chooser | null | undefined };
  dialogStatus: { args: NoArgs; result: DialogStatus };
  setDialogPolicy: { args: SetDialogPolicyArgs; result: DialogStatus };
  /** With no dialog open, the answer is kept for the next one and the result is null. */
  answerDialog: { args: AnswerDialogArgs; result: ActionResult<void> | null | undefined };
  /** The result is the answer, if the person has given one already. */
  askInTab: { args: AskArgs; result: string | null | undefined };
  awaitAnswer: { args: TabIdArgs; result: HumanAnswer };
  /** What the person pointed at. */
  pickedElement: { args: NoArgs; result: PickedElement | null | undefined };
  /** The person has answered in the MCP host. */
  answerRequests: { args: AnswerRequestsArgs; result: void };
  page: { args: PageArgs; result: unknown };
  evaluate: { args: EvaluateArgs; result: unknown };
  /** In the tab's viewport. */
  boundingBox: { args: BoundingBoxArgs; result: Box | null | undefined };
  wait: { args: WaitArgs; result: void };
  screenshot: { args: ScreenshotArgs; result: Screenshot };
  accessibility: { args: AccessibilityArgs; result: AccessibilityTree };
  /** True if capture started without a lease. Older extensions give null. */
  startCapture: { args: NoArgs; result: boolean | null | undefined };
  consoleOfTab: { args: ConsoleArgs; result: Excerpt<ConsoleRow> };
  requestsOfTab: { args: RequestsArgs; result: RequestList };
  requestOfTab: { args: RequestIdArgs; result: RequestDetails };
  /** Those that the log no longer has are left out. */
  requestsInFull: { args: RequestIdsArgs; result: RequestDetails[] };
  /** Without a tab it uses the profile's ordinary store. */
  cookiesOfTab: { args: CookiesArgs; result: CookieRow[] | CookieRow | DeletedCookies };
  downloads: { args: DownloadsArgs; result: DownloadRow[] };
  emulateTab: { args: EmulateArgs; result: Emulation };
  /** The result is why the debugger is not attached, or null. */
  debuggerOfTab: { args: NoArgs; result: string | null | undefined };
  /** The result is why the debugger is not attached, or null. */
  attachDebugger: { args: NoArgs; result: string | null | undefined };
  /** The result is why the debugger is not attached, or null. */
  detachDebuggerOfTab: { args: NoArgs; result: string | null | undefined };
  vitals: { args: NoArgs; result: Vitals };
  printToPdf: { args: PdfArgs; result: Stream };
  /** Null unless the frame shows a PDF. */
  pdfUrl: { args: PdfFrameArgs; result: string | null | undefined };
  /** The PDF that the frame shows, in base64. */
  fetchPdf: { args: PdfFrameArgs; result: string };
  startTrace: { args: StartTraceArgs; result: void };
  stopTraceOfTab: { args: NoArgs; result: TraceStream };
  /** Null stands for a blocked site's URL, and for a node that is gone. */
  redactTraced: { args: RedactTracedArgs; result: (string | null)[] };
  readStreamOfTab: { args: Stream; result: StreamPiece };
  setListener: { args: SetListenerArgs; result: void };
  /** All that the session has. */
  removeListeners: { args: RemoveListenersArgs; result: void };
  /** Answers the dialog of a `DialogEvent`, and no other. */
  handleDialog: { args: HandleDialogArgs; result: void };
  /** Replaces the tab's mocks. The first that matches a request applies. */
  setMocks: { args: SetMocksArgs; result: void };
  setRoutes: { args: SetRoutesArgs; result: void };
  /** Waits for held requests; null once the router has ended. Cancelling it ends the router. */
  takeRequests: { args: RouterArgs; result: RoutedRequest[] | null | undefined };
  decideRequest: { args: DecideRequestArgs; result: void };
  callPageTool: { args: CallPageToolArgs; result: ActionResult<PageToolResult> };
  /** Without a tab, it films whichever one the session has last acted in. */
  startVideo: { args: StartVideoArgs; result: void };
  stopVideo: { args: StopVideoArgs; result: StoppedVideo };
  /** The frames from `offset` on. Asking past the last one forgets the video. */
  readVideo: { args: VideoPieceArgs; result: VideoFrame[] };
}

export interface Operations {
  /** Answers each query. */
  candidates: { args: CandidatesArgs; result: Candidates[] };
  /** Gives the hooks the response for a request that is about to fail. False if it is not theirs. */
  fulfilInPage: { args: PageFulfilment; result: boolean };
  snapshot: { args: SnapshotArgs; result: SnapshotBatch };
  continueSnapshot: { args: ContinueSnapshotArgs; result: SnapshotBatch };
  /** The changes since the session's last snapshot; null if there was none. */
  snapshotChanges: { args: NoArgs; result: SnapshotChanges | null | undefined };
  describePicked: { args: NoArgs; result: PickedElement | null | undefined };
  /** Tells this document from every other. */
  documentToken: { args: NoArgs; result: string };
  renderedHtml: { args: RenderedHtmlArgs; result: RenderedHtml };
  /** Scrolls through a list, and back to where it was. */
  collectRows: { args: CollectRowsArgs; result: Rows };
  inspect: { args: InspectArgs; result: Inspection };
  readLocator: { args: ReadLocatorArgs; result: LocatorValue };
  readAspect: { args: ReadAspectArgs; result: LocatorValue };
  readLocation: { args: ReadLocationArgs; result: PageLocation };
  framePosition: { args: AnnounceFrameArgs; result: FramePosition };
  /** How well this frame matches, lower being better. */
  rankTarget: { args: TargetArgs; result: number | null | undefined };
  describeMatches: { args: TargetArgs; result: string[] };
  /** A handle by which code outside the content script gets it. */
  holdDocument: { args: NoArgs; result: string };
  holdTarget: { args: TargetArgs; result: HandleArgs };
  offerMatches: { args: TargetArgs; result: OfferedMatches };
  linkAddress: { args: TargetArgs; result: LinkAddress };
  /** Chrome only. */
  offerHeld: { args: HandleArgs; result: void };
  /** Firefox only. */
  runInPage: { args: RunInPageArgs; result: Evaluation };
  reachLoadState: { args: LoadStateArgs; result: boolean };
  responseStatus: { args: NoArgs; result: number | null | undefined };
  stopLoading: { args: NoArgs; result: void };
  traverseHistory: { args: TraverseArgs; result: void };
  /** The role and name of a few fields that hold text. */
  filledFields: { args: NoArgs; result: string[] };
  awaitPresence: { args: PresenceArgs; result: Presence };
  watchActivity: { args: UntilArgs; result: Activity };
  /** Answers as soon as no more content is to be waited for. */
  awaitContent: { args: AwaitContentArgs; result: Content };
  showsFrame: { args: FrameIdArgs; result: boolean };
  allowOnePopup: { args: NoArgs; result: void };
  fromWindow: { args: FromWindowArgs; result: void };
  /** What the action has changed and set off so far. */
  settle: { args: SettleArgs; result: Settled };
  elementAction: { args: ElementActionOperationArgs; result: void };
  preparePointer: { args: PreparePointerArgs; result: PreparedPointer };
  /** Carries a point from a child frame into this one. */
  pointInParent: { args: PointInParentArgs; result: Point };
  moveOutcome: { args: NoArgs; result: boolean };
  pressOutcome: { args: NoArgs; result: PressOutcome };
  probeOutcome: { args: ProbeArgs; result: boolean };
  watchDrag: { args: RefArgs; result: void };
  dragPressOutcome: { args: NoArgs; result: PressOutcome };
  domDragStep: { args: DragStepArgs; result: void };
  /** Fails if the destination is wrong. True while it would refuse the drop. */
  checkDrop: { args: NoArgs; result: boolean };
  dropPoint: { args: DropPointArgs; result: Point };
  dragOutcome: { args: NoArgs; result: DragOutcome };
  scroll: { args: ScrollOperationArgs; result: ScrollStep };
  /** One step of a scroll with `until`. */
  scrollOnward: { args: ScrollOnwardArgs; result: ListPosition };
  confirmScroll: { args: NoArgs; result: string };
  hasFocusedControl: { args: TargetArgs; result: FocusedControl };
  prepareKeys: { args: PrepareKeysArgs; result: PreparedKeys };
  confirmKey: { args: KeyArgs; result: KeyResult };
  pressDomKey: { args: KeyArgs; result: KeyResult };
  continueTab: { args: ContinueTabArgs; result: number | "parent" | null | undefined };
  paste: { args: PasteOperationArgs; result: void };
  selectText: { args: SelectTextOperationArgs; result: void };
  catchChoosers: { args: CatchChoosersArgs; result: void };
  describeChooser: { args: NoArgs; result: Chooser | null | undefined };
  keepFilePiece: { args: KeepFilePieceArgs; result: void };
  giveFiles: { args: GiveFilesArgs; result: GivenFiles };
  measurePage: { args: NoArgs; result: PageMetrics };
  hideCursor: { args: NoArgs; result: void };
  elementClip: { args: TargetArgs; result: Box };
  placeFrame: { args: PlaceFrameArgs; result: FrameOrigin };
  controlBoxes: { args: ControlBoxesArgs; result: ControlBox[] };
  shareEmulation: { args: NoArgs; result: void };
  findSecrets: { args: NoArgs; result: void };
  secretValues: { args: NoArgs; result: string[] };
  /** The file that the document shows, in base64. */
  fetchOwnPdf: { args: NoArgs; result: string };
  vitals: { args: NoArgs; result: Vitals };
  /** Keeps the element for `describePicked`. */
  pickTarget: { args: TargetArgs; result: NoArgs };
  /** The same for that of a context menu, if it is known. */
  pickMenuTarget: { args: MenuTargetArgs; result: boolean };
  listPageTools: { args: NoArgs; result: PageTool[] };
  callPageTool: { args: PageToolCall; result: PageToolResult };
  fill: { args: FillOperationArgs; result: FillStep };
  continueFill: { args: ContinueFillArgs; result: FillStep };
  followRedrawnFields: { args: FieldRefs; result: void };
  reviewFields: { args: ReviewFieldsArgs; result: UndoneField[] };
  prepareSubmit: { args: FieldRefs; result: Submission };
  select: { args: SelectOperationArgs; result: SelectStep };
  findOption: { args: FindOptionArgs; result: FoundOption };
  /** Always fails. */
  explainMissingOption: { args: WantedOption; result: void };
  findExpandable: { args: TargetArgs; result: Expandable };
  /** Of what `findExpandable` last found. */
  awaitExpanded: { args: AwaitExpandedArgs; result: boolean };
  confirmOption: { args: NoArgs; result: OptionOutcome };
  abandonChoice: { args: NoArgs; result: void };
  awaitList: { args: NoArgs; result: void };
  highlightOption: { args: NoArgs; result: boolean };
  /** Always fails. */
  rejectOption: { args: NoArgs; result: void };
  findSurplus: { args: FindSurplusArgs; result: Surplus };
  finishChoice: { args: FinishChoiceArgs; result: PlainNote | ValueNote | ChoiceUnconfirmedNote | null | undefined };
  awaitSuggestion: { args: AwaitSuggestionArgs; result: boolean };
  textOutcome: { args: NoArgs; result: TextOutcome };
  readState: { args: ReadStateArgs; result: ControlReading };
  /** The new state; null if the page has replaced the control. */
  confirmStateChange: { args: ConfirmStateArgs; result: boolean | string | number | null | undefined };
  /** Fails for any other kind of field. */
  findSecretField: { args: FindSecretFieldArgs; result: SecretField };
  enterSecret: { args: EnterSecretArgs; result: void };
  /** The frame keeps the values that it had. */
  concealSecrets: { args: ConcealSecretsArgs; result: void };
  /** The result says whether a secret could be seen since it was last asked. */
  maskSecretFields: { args: MaskArgs; result: boolean };
}

export interface FrameEvents {
  /** The frame takes part in the action with this id. */
  began: { args: number; result: void };
  /** Input of the action with this id is reaching the target. */
  arrived: { args: number | null | undefined; result: void };
  /** The page has seen a release of the action with this id. */
  buttonUp: { args: number | null | undefined; result: void };
  waiting: { args: Waiting; result: void };
  note: { args: Note; result: void };
  request: { args: RequestProgress; result: void };
  /** Whether timers that the page set on an edit have yet to run. */
  editTimers: { args: boolean; result: void };
  socket: { args: SocketEvent; result: void };
  dialog: { args: AnsweredDialog; result: void };
  prompt: { args: Prompt; result: void };
  chooser: { args: void; result: void };
  /** The page starts a download from this URL. */
  download: { args: string; result: void };
  /** Answered once a download would open no panel. */
  beforeDownload: { args: void; result: void };
  openTab: { args: OpenTab; result: void };
  toWindow: { args: ToWindow; result: void };
  personActed: { args: void; result: void };
  /** The person pressed here while picking. Answered with the element's frame. */
  pickAt: { args: Point; result: number };
  /** With the frame of the element, if one was picked. */
  pickingEnded: { args: number | null | undefined; result: void };
  console: { args: ConsoleBatch; result: void };
  secret: { args: EnteredSecret; result: void };
  /** Asks for the hidden tab to be drawn. */
  requestPaint: { args: void; result: void };
  /** Answered after this many ms, by a timer that is not clamped. */
  sleep: { args: number; result: void };
  /** Answered with the children that answer. */
  pairFrames: { args: PairFramesArgs; result: ChildFrame[] };
  styleSheetText: { args: string; result: string };
  hoverStyles: { args: HoverStyles; result: void };
}
