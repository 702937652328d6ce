"""What the bridge can ask of an extension's background. diagnostics.py has the rest."""

from typing import Generic, Literal, NotRequired, TypedDict, TypeVar

from bridge.protocol.declaration import Command
from bridge.protocol.events import DialogNotice
from bridge.protocol.notes import ControlNote
from bridge.protocol.values import (
    Aim,
    Box,
    Chooser,
    ClipboardContent,
    Condition,
    DialogPolicy,
    ElementRequest,
    FieldValue,
    FileContent,
    FilePiece,
    FrameChanges,
    InputMode,
    Keystroke,
    LoadState,
    Mark,
    Modifier,
    MouseButton,
    MouseEventType,
    MouseState,
    NamedSecret,
    NoArgs,
    OptionChoice,
    PickedElement,
    Point,
    ScrollMotion,
    Target,
    TextSelection,
    Until,
)

Outcome = TypeVar("Outcome")

# Tabs and sessions

TabMark = Literal["deliverable", "handoff", "none"]


class OpenArgs(TypedDict):
    url: str
    sessionName: str | None
    active: bool


class TabIdArgs(TypedDict):
    tabId: int


class TabRow(TypedDict):
    tabId: int
    title: str
    url: str
    blocked: NotRequired[bool]
    needsApproval: NotRequired[bool]
    readOnly: NotRequired[bool]
    active: bool
    owner: Literal["you", "user"]
    pinned: NotRequired[bool]
    muted: NotRequired[bool]
    mark: NotRequired[TabMark]
    shown: NotRequired[bool]


class WindowRow(TypedDict):
    windowId: int
    type: str
    state: str
    focused: bool
    tabIds: list[int]


class FrameRow(TypedDict):
    frameId: int
    parentFrameId: NotRequired[int]
    url: str


class MarkTabArgs(TypedDict):
    mark: TabMark


class ReleaseSessionArgs(TypedDict):
    """With `continues`, its client is still there, so the person's answers to Ask still hold."""

    close: bool
    continues: NotRequired[bool]


class NavigateArgs(TypedDict):
    secret: NotRequired[NamedSecret]
    url: NotRequired[str]
    action: NotRequired[Literal["back", "forward", "reload", "stop"]]
    resubmit: NotRequired[bool]
    waitUntil: Literal["none", "commit"] | LoadState | None
    until: NotRequired[Until | None]
    discard: NotRequired[bool]


class CloseTabArgs(TypedDict):
    discard: NotRequired[bool]


class Unmet(TypedDict):
    """Says that `until` does not hold, and what was seen instead."""

    unmet: str


OPEN = Command[OpenArgs, int]("open", "Opens a blank tab, if `url` may be visited, and gives its id.")
CHECK_ACCESS = Command[TabIdArgs, None]("checkAccess", read_only=True)
LIST_TABS = Command[NoArgs, list[TabRow]]("listTabs", read_only=True)
LIST_WINDOWS = Command[NoArgs, list[WindowRow]]("listWindows", read_only=True)
LIST_FRAMES = Command[NoArgs, list[FrameRow]]("listFrames", read_only=True)
DUPLICATE_TAB = Command[NoArgs, TabRow]("duplicateTab")
PIN_TAB = Command[NoArgs, TabRow]("pinTab")
UNPIN_TAB = Command[NoArgs, TabRow]("unpinTab")
MUTE_TAB = Command[NoArgs, TabRow]("muteTab")
UNMUTE_TAB = Command[NoArgs, TabRow]("unmuteTab")
RELEASE_TAB = Command[NoArgs, TabRow]("releaseTab")
CLOSE_TAB = Command[CloseTabArgs, None]("closeTab")
FOCUS_TAB = Command[NoArgs, None]("focusTab")
MARK_TAB = Command[MarkTabArgs, None]("markTab")
RELEASE_SESSION = Command[ReleaseSessionArgs, None]("releaseSession")
NAVIGATE = Command[NavigateArgs, bool | Unmet]("navigate", "True if there is a new page to show.")

# Actions


class ActionOptions(TypedDict):
    """With `quiet`, the changed lines are not worked out."""

    inputMode: InputMode
    quiet: bool
    until: NotRequired[Until | None]


class TargetAction(ActionOptions):
    target: Target


class FocusAction(ActionOptions):
    """Without a target, it is done to the focused element."""

    target: Target | None


class ActionResult(TypedDict, Generic[Outcome]):
    """There is no `outcome` if a dialog or a navigation cut the action short. `eventful`: it caused a notice.

    `unmet` says that `until` does not hold, and what was seen instead. `message` is the first alert or error of the
    new page.
    """

    outcome: NotRequired[Outcome]
    changes: list[FrameChanges]
    navigated: bool
    eventful: bool
    unmet: NotRequired[str]
    message: NotRequired[str]


class HoverArgs(TargetAction):
    """With `trial`, it only waits until it could act."""

    modifiers: NotRequired[list[Modifier]]
    aim: NotRequired[Aim]
    trial: NotRequired[bool]


class ClickArgs(HoverArgs):
    button: MouseButton
    clickCount: int
    holdMs: NotRequired[int]


class ExpandArgs(TargetAction):
    expanded: bool


class FillArgs(TargetAction):
    """A `secret` takes the place of `value`, here and in a form's field."""

    value: str
    secret: NotRequired[NamedSecret | None]


class FormField(TypedDict):
    target: Target
    value: FieldValue
    secret: NotRequired[NamedSecret | None]


class FillFormArgs(ActionOptions):
    fields: list[FormField]
    submit: bool


class SelectArgs(TargetAction):
    choice: OptionChoice


class SetCheckedArgs(TargetAction):
    checked: bool


class SecondaryActionArgs(TargetAction):
    action: Literal["Expand", "Collapse", "Increment", "Decrement"]


class TypeArgs(FocusAction):
    """A `secret` is typed before the `strokes`."""

    secret: NotRequired[NamedSecret | None]
    strokes: list[Keystroke]
    clear: bool
    delayMs: int


class PressArgs(FocusAction):
    stroke: Keystroke


class PasteArgs(FocusAction):
    content: ClipboardContent


class SelectTextArgs(TargetAction):
    passage: TextSelection


class ScrollArgs(ActionOptions):
    target: Target | None
    frameId: int | None
    motion: ScrollMotion


class DragArgs(TargetAction):
    destination: Target
    holdMs: NotRequired[int]
    aim: NotRequired[Aim]
    destinationAim: NotRequired[Aim]
    trial: NotRequired[bool]


class MouseArgs(ActionOptions):
    """A move goes `to` a point in `steps`, and the wheel turns by `delta`."""

    type: MouseEventType | Literal["mouseWheel"]
    to: Point
    steps: int
    delta: Point
    state: MouseState


class ElementActionArgs(TargetAction):
    request: ElementRequest


class UploadArgs(ActionOptions):
    """Without a target, the files go to the open file chooser."""

    target: Target | None
    files: list[FileContent]
    upload: str


class UploadPieceArgs(FilePiece):
    target: Target | None


CLICK = Command[ClickArgs, ActionResult[None]]("click")
EXPAND = Command[ExpandArgs, ActionResult[str | None]]("expand", "The outcome tells if there was nothing to do.")
MOUSE = Command[MouseArgs, ActionResult[None]]("mouse", "One part of a click or a drag.")
ELEMENT_ACTION = Command[ElementActionArgs, ActionResult[None]]("elementAction")
HOVER = Command[HoverArgs, ActionResult[None]]("hover")
FILL = Command[FillArgs, ActionResult[ControlNote | str | None]](
    "fill", "The outcome tells of a value that came out otherwise."
)
FILL_FORM = Command[FillFormArgs, ActionResult[None]]("fillForm")
SELECT = Command[SelectArgs, ActionResult[ControlNote | str | None]]("select", "The outcome is a remark on the choice.")
SET_CHECKED = Command[SetCheckedArgs, ActionResult[None]]("setChecked")
SECONDARY_ACTION = Command[SecondaryActionArgs, ActionResult[None]]("secondaryAction")
TYPE = Command[TypeArgs, ActionResult[None]]("type")
PRESS = Command[PressArgs, ActionResult[ClipboardContent | None]]("press", "The outcome is what the key copied.")
PASTE = Command[PasteArgs, ActionResult[None]]("paste")
SELECT_TEXT = Command[SelectTextArgs, ActionResult[None]]("selectText")
SCROLL = Command[ScrollArgs, ActionResult[str]]("scroll", "The outcome tells the position.")
DRAG = Command[DragArgs, ActionResult[None]]("drag")
UPLOAD = Command[UploadArgs, ActionResult[str | None]]("upload", "The outcome is how the page got the files.")
UPLOAD_PIECE = Command[UploadPieceArgs, None]("uploadPiece")
AWAIT_CHOOSER = Command[NoArgs, None]("awaitChooser", "Forgets the last file chooser.")
CHOOSER_STATUS = Command[NoArgs, Chooser | None]("chooserStatus", read_only=True)

# Dialogs, and asking the person

HumanAnswer = Literal["done", "declined", "waiting"]


class DialogStatus(TypedDict):
    last: DialogNotice | None
    policy: DialogPolicy


class SetDialogPolicyArgs(TypedDict, total=False):
    """Without `policy`, the tab goes back to the person's setting."""

    policy: DialogPolicy
    text: str | None


class AnswerDialogArgs(TypedDict):
    accept: bool
    text: str | None


class AskArgs(TypedDict):
    message: str
    headless: bool
    pick: NotRequired[bool]


class AnswerRequestsArgs(TypedDict):
    done: bool
    message: str


DIALOG_STATUS = Command[NoArgs, DialogStatus]("dialogStatus", read_only=True)
SET_DIALOG_POLICY = Command[SetDialogPolicyArgs, DialogStatus]("setDialogPolicy")
ANSWER_DIALOG = Command[AnswerDialogArgs, ActionResult[None] | None](
    "answerDialog", "With no dialog open, the answer is kept for the next one and the result is null."
)
ASK_IN_TAB = Command[AskArgs, str | None]("askInTab", "The result is the answer, if the person has given one already.")
AWAIT_ANSWER = Command[TabIdArgs, HumanAnswer]("awaitAnswer", read_only=True)
PICKED_ELEMENT = Command[NoArgs, PickedElement | None]("pickedElement", "What the person pointed at.", read_only=True)
ANSWER_REQUESTS = Command[AnswerRequestsArgs, None]("answerRequests", "The person has answered in the MCP host.")

# Reading the page


class PageArgs(TypedDict):
    """An operation that only reads. Those that hand out refs (`refs`) must run one at a time in a tab."""

    operation: str
    args: object
    frameId: int | None
    target: Target | None
    refs: bool


class EvaluateArgs(TypedDict):
    """`body` is that of an async function, and `arg` is JSON text. `allMatches` passes a list of the target's."""

    body: str
    arg: str | None
    frameId: int
    target: Target | None
    maxChars: int
    allMatches: NotRequired[bool]


class BoundingBoxArgs(TypedDict):
    target: Target


class WaitArgs(Condition):
    """`failure` starts the message of a timeout."""

    failure: str


class ScreenshotArgs(TypedDict):
    target: Target | None
    fullPage: bool
    annotate: bool
    format: Literal["jpeg", "png"]
    quality: int
    maxSide: int
    maxHeight: int


class Screenshot(TypedDict):
    """`area` is what the image shows, and `keep` the part that is wanted, both in CSS pixels of the viewport."""

    data: str
    marks: list[Mark]
    area: NotRequired[Box]
    keep: NotRequired[Box]
    fullHeight: NotRequired[float]


class AccessibilityArgs(TypedDict):
    target: Target | None
    frameId: int
    limit: int


class AccessibilityRow(TypedDict):
    """A `value` of null is a secret."""

    depth: int
    role: str
    name: str
    value: str | None
    states: list[str]


class AccessibilityTree(TypedDict):
    rows: list[AccessibilityRow]
    more: bool
    frameId: int
    document: str


PAGE = Command[PageArgs, object]("page", read_only=True)
EVALUATE = Command[EvaluateArgs, object]("evaluate")
BOUNDING_BOX = Command[BoundingBoxArgs, Box | None]("boundingBox", "In the tab's viewport.", read_only=True)
WAIT = Command[WaitArgs, None]("wait")
SCREENSHOT = Command[ScreenshotArgs, Screenshot]("screenshot", read_only=True)
ACCESSIBILITY = Command[AccessibilityArgs, AccessibilityTree]("accessibility", read_only=True)
