"""The operations that only the background asks of a frame. It is built with the content script, so these may change."""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.declaration import Operation
from bridge.protocol.frame_events import FramePosition, WindowMessage
from bridge.protocol.notes import Note
from bridge.protocol.values import (
    Aim,
    Box,
    Chooser,
    ClipboardContent,
    ElementRequest,
    ElementState,
    FileContent,
    FilePiece,
    FrameChanges,
    Keystroke,
    Mark,
    Modifier,
    MouseButton,
    MouseEventType,
    MouseInput,
    NoArgs,
    Point,
    ScrollMotion,
    Target,
    TextSelection,
    Vitals,
)


class TargetArgs(TypedDict):
    target: Target


class FrameIdArgs(TypedDict):
    frameId: int


class PlaceFrameArgs(FrameIdArgs):
    scroll: bool


class RefArgs(TypedDict):
    ref: int


# Frames, targets and loading


class AnnounceFrameArgs(TypedDict):
    signal: NotRequired[str]


class LinkAddress(TypedDict, total=False):
    """Empty if the target is in no link that leads to a web page."""

    url: str
    newTab: bool


class HandleArgs(TypedDict):
    handle: str


class OfferedMatches(HandleArgs):
    count: int


class RunInPageArgs(TypedDict):
    source: str
    handle: NotRequired[str]


class Evaluation(TypedDict, total=False):
    value: object
    thrown: object


class LoadStateArgs(TypedDict):
    """With `lenient`, a load that does not end gives false in place of an error."""

    state: Literal["domcontentloaded", "load"]
    lenient: bool


class TraverseArgs(TypedDict):
    delta: int


class PresenceArgs(TypedDict):
    target: NotRequired[Target]
    text: NotRequired[str]
    state: ElementState
    until: float
    reveal: NotRequired[bool]


class Presence(TypedDict):
    """`seen` says what is there instead."""

    met: bool
    seen: NotRequired[str]


class UntilArgs(TypedDict):
    until: float


class Activity(TypedDict):
    """`changed`: the frame's content did while it was watched. `busy`: it shows a busy indicator."""

    changed: bool
    busy: bool


class AwaitContentArgs(UntilArgs):
    """`posted`: the page is the answer to a form."""

    posted: bool


class Content(TypedDict):
    """`mayCome`: it is empty or shows only a placeholder, and has scripts that may yet draw more.

    `message`: the text of its first alert or error.
    """

    empty: bool
    busy: bool
    mayCome: bool
    message: NotRequired[str]


# `toBlankPopup`: the tab was opened for what the sender wrote into its popup, and has loaded no page since.
FromWindowArgs = TypedDict(
    "FromWindowArgs",
    {"from": str, "message": WindowMessage, "origin": NotRequired[str], "toBlankPopup": NotRequired[bool]},
)


FRAME_POSITION = Operation[AnnounceFrameArgs, FramePosition]("framePosition")
RANK_TARGET = Operation[TargetArgs, int | None]("rankTarget", "How well this frame matches, lower being better.")
DESCRIBE_MATCHES = Operation[TargetArgs, list[str]]("describeMatches")
HOLD_DOCUMENT = Operation[NoArgs, str]("holdDocument", "A handle by which code outside the content script gets it.")
HOLD_TARGET = Operation[TargetArgs, HandleArgs]("holdTarget")
OFFER_MATCHES = Operation[TargetArgs, OfferedMatches]("offerMatches")
LINK_ADDRESS = Operation[TargetArgs, LinkAddress]("linkAddress")
OFFER_HELD = Operation[HandleArgs, None]("offerHeld", "Chrome only.")
RUN_IN_PAGE = Operation[RunInPageArgs, Evaluation]("runInPage", "Firefox only.")
REACH_LOAD_STATE = Operation[LoadStateArgs, bool]("reachLoadState")
RESPONSE_STATUS = Operation[NoArgs, int | None]("responseStatus")
STOP_LOADING = Operation[NoArgs, None]("stopLoading")
TRAVERSE_HISTORY = Operation[TraverseArgs, None]("traverseHistory")
FILLED_FIELDS = Operation[NoArgs, list[str]]("filledFields", "The role and name of a few fields that hold text.")
AWAIT_PRESENCE = Operation[PresenceArgs, Presence]("awaitPresence")
WATCH_ACTIVITY = Operation[UntilArgs, Activity]("watchActivity")
AWAIT_CONTENT = Operation[AwaitContentArgs, Content](
    "awaitContent", "Answers as soon as no more content is to be waited for."
)
SHOWS_FRAME = Operation[FrameIdArgs, bool]("showsFrame")
ALLOW_ONE_POPUP = Operation[NoArgs, None]("allowOnePopup")
FROM_WINDOW = Operation[FromWindowArgs, None]("fromWindow")

# The pointer

ExpectedEvent = Literal["navigation", "chooser", "tab", "download"]
# "unseen": the page may have kept the press from us. "dropped": the browser never delivered it.
PressOutcome = Literal["arrived", "missed", "unseen", "dropped"]


class SettleArgs(TypedDict):
    """With `waitForChange`, it waits a moment for a change if nothing is new."""

    waitForChange: bool


class Settled(TypedDict):
    """`busy`: a busy indicator has appeared since the action began, and still shows.

    `searching`: the focus is in a search field, and a timer that an edit has set has yet to run.
    `undoMs`: the delay of a timer that a button such as Delete has set.
    """

    changes: FrameChanges | None
    expected: list[ExpectedEvent]
    busy: NotRequired[bool]
    searching: NotRequired[bool]
    undoMs: NotRequired[float]
    notes: list[Note]


class ActionabilityChecks(Aim, total=False):
    """What a target must be before it is acted on. `enabled` and `visible` are needed unless false."""

    pointer: bool
    editable: bool
    enabled: bool
    visible: bool


class DomPointerInput(TypedDict, total=False):
    move: bool
    button: MouseButton
    clickCount: int
    modifiers: list[Modifier]
    holdMs: int


class PreparePointerArgs(TargetArgs):
    """`intercept` watches for the trusted input that follows.

    `domInput` is dispatched at once in the top frame, and in another only with `now`, once the frames around it have
    been checked for covers.
    """

    checks: ActionabilityChecks
    intercept: NotRequired[Literal["press", "move"]]
    domInput: NotRequired[DomPointerInput]
    now: NotRequired[bool]


class PreparedPointer(TypedDict):
    """`done`: the DOM input was dispatched. `probe`: one has to go before the press."""

    ref: int
    point: Point
    done: bool
    hasFrames: bool
    probe: bool


class PointInParentArgs(FrameIdArgs):
    point: Point
    pointer: NotRequired[bool]
    intercept: bool


class ProbeArgs(TypedDict):
    last: bool


class DragStepArgs(TypedDict):
    type: MouseEventType
    point: MouseInput


class DropPointArgs(RefArgs, TargetArgs):
    """`target` finds it again if the press has made the page redraw it."""

    position: NotRequired[Point]


class ElementActionOperationArgs(TargetArgs):
    request: ElementRequest


class DragOutcome(TypedDict):
    """`started`: as an HTML5 drag. `reacted`: the page has shown some sign of following the pointer.

    `moved`: the element that was watched has another place among its siblings, or another parent.
    """

    started: bool
    reacted: bool
    moved: bool
    dropped: NotRequired[bool]


class ScrollOperationArgs(TargetArgs):
    motion: ScrollMotion
    trusted: bool


class ScrollOnwardArgs(TypedDict):
    """Without a target, it goes on with the same list. At its end it waits `growMs` for more."""

    target: NotRequired[Target]
    motion: ScrollMotion
    growMs: float


class ListPosition(TypedDict):
    moved: bool
    line: str


class WheelDeltas(TypedDict):
    deltaX: float
    deltaY: float


class ScrollStep(TypedDict, total=False):
    """Either `line` reports a finished scroll, or the background is to turn the real wheel at `point`."""

    line: str
    point: Point
    deltas: WheelDeltas


SETTLE = Operation[SettleArgs, Settled]("settle", "What the action has changed and set off so far.")
ELEMENT_ACTION = Operation[ElementActionOperationArgs, None]("elementAction")
PREPARE_POINTER = Operation[PreparePointerArgs, PreparedPointer]("preparePointer")
POINT_IN_PARENT = Operation[PointInParentArgs, Point](
    "pointInParent", "Carries a point from a child frame into this one."
)
MOVE_OUTCOME = Operation[NoArgs, bool]("moveOutcome")
PRESS_OUTCOME = Operation[NoArgs, PressOutcome]("pressOutcome")
PROBE_OUTCOME = Operation[ProbeArgs, bool]("probeOutcome")
WATCH_DRAG = Operation[RefArgs, None]("watchDrag")
DRAG_PRESS_OUTCOME = Operation[NoArgs, PressOutcome]("dragPressOutcome")
DOM_DRAG_STEP = Operation[DragStepArgs, None]("domDragStep")
CHECK_DROP = Operation[NoArgs, bool](
    "checkDrop", "Fails if the destination is wrong. True while it would refuse the drop."
)
DROP_POINT = Operation[DropPointArgs, Point]("dropPoint")
DRAG_OUTCOME = Operation[NoArgs, DragOutcome]("dragOutcome")
SCROLL = Operation[ScrollOperationArgs, ScrollStep]("scroll")
SCROLL_ONWARD = Operation[ScrollOnwardArgs, ListPosition]("scrollOnward", "One step of a scroll with `until`.")
CONFIRM_SCROLL = Operation[NoArgs, str]("confirmScroll")

# Keys

# A child frame's id, or the parent.
TabDestination = int | Literal["parent"]


class PrepareKeysArgs(TargetArgs):
    """`text`: the keys are text, and not one key for the page to interpret. `releases`: a key only goes up.

    `enters`: the first key is Enter.
    """

    text: bool
    clear: NotRequired[bool]
    trusted: bool
    releases: NotRequired[bool]
    enters: NotRequired[bool]


class FocusedControl(TypedDict):
    found: bool


class PreparedKeys(TypedDict):
    probe: bool


class KeyArgs(TypedDict):
    """`expectsText`: by now the field should have taken some of the text. `compare`: it should hold all of it."""

    stroke: Keystroke
    compare: bool
    expectsText: bool
    last: bool


class KeyResult(TypedDict):
    """`refocus`: the focus may have gone to another frame. `tabTo`: where a synthetic Tab goes on."""

    refocus: bool
    copied: NotRequired[ClipboardContent]
    tabTo: NotRequired[TabDestination]


# The Tab comes from the child frame `from`, or without one from the parent.
ContinueTabArgs = TypedDict("ContinueTabArgs", {"from": NotRequired[int], "backwards": bool})


class PasteOperationArgs(TargetArgs):
    content: ClipboardContent


class SelectTextOperationArgs(TargetArgs):
    passage: TextSelection


HAS_FOCUSED_CONTROL = Operation[TargetArgs, FocusedControl]("hasFocusedControl")
PREPARE_KEYS = Operation[PrepareKeysArgs, PreparedKeys]("prepareKeys")
CONFIRM_KEY = Operation[KeyArgs, KeyResult]("confirmKey")
PRESS_DOM_KEY = Operation[KeyArgs, KeyResult]("pressDomKey")
CONTINUE_TAB = Operation[ContinueTabArgs, TabDestination | None]("continueTab")
PASTE = Operation[PasteOperationArgs, None]("paste")
SELECT_TEXT = Operation[SelectTextOperationArgs, None]("selectText")

# Files


class CatchChoosersArgs(TypedDict):
    wanted: bool


class KeepFilePieceArgs(FilePiece, TargetArgs):
    pass


class GiveFilesArgs(TargetArgs):
    files: list[FileContent]
    upload: str
    lastResort: NotRequired[bool]


class GivenFiles(TypedDict, total=False):
    """Without `way`, nothing was given, and `ref` should be clicked for a chooser."""

    way: str
    ref: int


CATCH_CHOOSERS = Operation[CatchChoosersArgs, None]("catchChoosers")
DESCRIBE_CHOOSER = Operation[NoArgs, Chooser | None]("describeChooser")
KEEP_FILE_PIECE = Operation[KeepFilePieceArgs, None]("keepFilePiece")
GIVE_FILES = Operation[GiveFilesArgs, GivenFiles]("giveFiles")

# Screenshots and capture


class PageMetrics(TypedDict):
    """`ratio` is the devicePixelRatio, and `view` the viewport within the document."""

    ratio: float
    view: Box
    width: float
    height: float


class FrameOrigin(Point):
    """Where a frame's content starts in the viewport around it, and by how much it is scaled."""

    scale: float


class MarkedFrame(FrameOrigin):
    frameId: NotRequired[int]


class ControlBox(Mark):
    frame: NotRequired[MarkedFrame]


class ControlBoxesArgs(TypedDict):
    wholePage: bool


MEASURE_PAGE = Operation[NoArgs, PageMetrics]("measurePage")
HIDE_CURSOR = Operation[NoArgs, None]("hideCursor")
ELEMENT_CLIP = Operation[TargetArgs, Box]("elementClip")
PLACE_FRAME = Operation[PlaceFrameArgs, FrameOrigin]("placeFrame")
CONTROL_BOXES = Operation[ControlBoxesArgs, list[ControlBox]]("controlBoxes")
SHARE_EMULATION = Operation[NoArgs, None]("shareEmulation")
FIND_SECRETS = Operation[NoArgs, None]("findSecrets")
SECRET_VALUES = Operation[NoArgs, list[str]]("secretValues")
FETCH_OWN_PDF = Operation[NoArgs, str]("fetchOwnPdf", "The file that the document shows, in base64.")
VITALS = Operation[NoArgs, Vitals]("vitals")


# The person's pointing


class MenuTargetArgs(TypedDict):
    targetElementId: int


PICK_TARGET = Operation[TargetArgs, NoArgs]("pickTarget", "Keeps the element for `describePicked`.")
PICK_MENU_TARGET = Operation[MenuTargetArgs, bool](
    "pickMenuTarget", "The same for that of a context menu, if it is known."
)
