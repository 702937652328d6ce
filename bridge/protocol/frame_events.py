"""What a frame's content script tells or asks the background."""

from typing import NotRequired, TypedDict

from bridge.protocol.declaration import FrameEvent
from bridge.protocol.diagnostics import StreamMessage
from bridge.protocol.events import DialogState
from bridge.protocol.notes import Note, Prompt
from bridge.protocol.values import Point
from bridge.shared.errors import Code


class Waiting(TypedDict):
    """Why the call `id` cannot act yet, which is the true cause if it then times out."""

    id: int
    code: Code
    message: str


class RequestProgress(TypedDict):
    """With `socket`, `id` is a WebSocket's, which is pending from a message that it sends to the next that it gets."""

    id: int
    pending: bool
    socket: NotRequired[bool]


class SocketEvent(TypedDict):
    """With neither a `message` nor `closed`, the WebSocket `id` has opened."""

    id: int
    url: str
    message: NotRequired[StreamMessage]
    closed: NotRequired[str]


class AnsweredDialog(TypedDict):
    type: str
    message: str
    defaultText: str
    state: DialogState


class ConsoleMessage(TypedDict):
    """`texts` are the arguments, each described. `hasFormat`: the first was a string."""

    level: str
    texts: list[str]
    hasFormat: bool
    uncaught: bool
    url: NotRequired[str]
    line: NotRequired[int]
    timestamp: float


class ConsoleBatch(TypedDict):
    messages: list[ConsoleMessage]
    dropped: int
    droppedErrors: int


class EnteredSecret(TypedDict):
    """`field` is a random name that stays with the field."""

    field: str
    value: str


class HoverStyles(TypedDict):
    css: str
    remove: NotRequired[bool]


class WindowMessage(TypedDict):
    """Between a popup and its opener. It comes from a page, so nothing in it can be trusted."""

    kind: str
    to: NotRequired[str]
    url: NotRequired[str]
    name: NotRequired[str]
    linked: NotRequired[bool]
    noReferrer: NotRequired[bool]
    targetOrigin: NotRequired[str]
    title: NotRequired[str]
    readyState: NotRequired[str]
    data: NotRequired[object]


class LinkSource(TypedDict):
    """What decides a link's referrer. `responseUrl` is the document's `url` before any change of its history entry."""

    url: str
    responseUrl: str
    linkPolicy: str
    metaPolicies: list[str]


class OpenTab(TypedDict):
    """With `postsTo`, `url` is that of a page which posts a form there."""

    url: str
    postsTo: NotRequired[str]
    source: LinkSource


class ToWindow(TypedDict):
    """All but `message` comes from the content script, not from the page.

    `source` is set if the message may open a tab. `blankUrl` leads to a blank page of the sender's origin.
    """

    message: WindowMessage
    origin: str
    url: str
    source: NotRequired[LinkSource]
    blankUrl: NotRequired[str]


class PairFramesArgs(TypedDict, total=False):
    """With these, only the child with the id `only` is asked, and it also sends its parent the signal of that name."""

    only: int
    signal: str


class FramePosition(TypedDict):
    """`index` is its place among the `siblings` windows of `parent.frames`, and -1 for a frame in a shadow root."""

    index: int
    siblings: int
    origin: str


class ChildFrame(FramePosition):
    frameId: int


BEGAN = FrameEvent[int, None]("began", "The frame takes part in the action with this id.")
ARRIVED = FrameEvent[int | None, None]("arrived", "Input of the action with this id is reaching the target.")
BUTTON_UP = FrameEvent[int | None, None]("buttonUp", "The page has seen a release of the action with this id.")
WAITING = FrameEvent[Waiting, None]("waiting")
NOTE = FrameEvent[Note, None]("note")
REQUEST = FrameEvent[RequestProgress, None]("request")
EDIT_TIMERS = FrameEvent[bool, None]("editTimers", "Whether timers that the page set on an edit have yet to run.")
SOCKET = FrameEvent[SocketEvent, None]("socket")
DIALOG = FrameEvent[AnsweredDialog, None]("dialog")
PROMPT = FrameEvent[Prompt, None]("prompt")
CHOOSER = FrameEvent[None, None]("chooser")
DOWNLOAD = FrameEvent[str, None]("download", "The page starts a download from this URL.")
BEFORE_DOWNLOAD = FrameEvent[None, None]("beforeDownload", "Answered once a download would open no panel.")
OPEN_TAB = FrameEvent[OpenTab, None]("openTab")
TO_WINDOW = FrameEvent[ToWindow, None]("toWindow")
PERSON_ACTED = FrameEvent[None, None]("personActed")
PICK_AT = FrameEvent[Point, int]("pickAt", "The person pressed here while picking. Answered with the element's frame.")
PICKING_ENDED = FrameEvent[int | None, None]("pickingEnded", "With the frame of the element, if one was picked.")
CONSOLE = FrameEvent[ConsoleBatch, None]("console")
SECRET = FrameEvent[EnteredSecret, None]("secret")
REQUEST_PAINT = FrameEvent[None, None]("requestPaint", "Asks for the hidden tab to be drawn.")
SLEEP = FrameEvent[float, None]("sleep", "Answered after this many ms, by a timer that is not clamped.")
PAIR_FRAMES = FrameEvent[PairFramesArgs, list[ChildFrame]]("pairFrames", "Answered with the children that answer.")
STYLE_SHEET_TEXT = FrameEvent[str, str]("styleSheetText")
HOVER_STYLES = FrameEvent[HoverStyles, None]("hoverStyles")
