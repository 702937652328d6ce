"""The values that several messages carry."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

InputMode = Literal["auto", "trusted", "dom"]
MouseButton = Literal["left", "middle", "right"]
Modifier = Literal["Alt", "Control", "Meta", "Shift"]
ScrollDirection = Literal["up", "down", "left", "right"]
LoadState = Literal["domcontentloaded", "load", "networkidle"]
ElementState = Literal["visible", "hidden", "attached", "detached"]
DialogPolicy = Literal["ask", "accept", "dismiss"]
# `text` is an insertion without key events.
KeystrokePart = Literal["down", "up", "text"]
ElementAction = Literal["focus", "blur", "selectText", "scrollIntoViewIfNeeded", "dispatchEvent"]
MouseEventType = Literal["mousePressed", "mouseMoved", "mouseReleased"]
OptionKey = Literal["value", "label", "index"]
# Data by media type.
ClipboardContent = dict[str, str]
FieldValue = str | bool | list[str]
KeyedLine = tuple[int, str]


class NoArgs(TypedDict):
    pass


class Point(TypedDict):
    x: float
    y: float


class Box(Point):
    width: float
    height: float


class Aim(TypedDict, total=False):
    """Where on a target the pointer goes. With `force` it goes there even if that is disabled or covered."""

    position: Point
    force: bool


class Pattern(TypedDict):
    """A JavaScript regular expression."""

    source: str
    flags: str


TextMatcher = str | Pattern


class CssStep(TypedDict):
    """`chain` holds each compound selector after the combinator that leads to it."""

    kind: Literal["css"]
    chain: list[tuple[str, str]]


class XPathStep(TypedDict):
    kind: Literal["xpath"]
    expression: str


class RoleStep(TypedDict):
    kind: Literal["role"]
    role: str
    name: NotRequired[TextMatcher]
    exact: NotRequired[bool]
    includeHidden: NotRequired[bool]
    checked: NotRequired[bool]
    disabled: NotRequired[bool]
    pressed: NotRequired[bool]
    selected: NotRequired[bool]
    expanded: NotRequired[bool]
    level: NotRequired[int]


class TextStep(TypedDict):
    """With `direct`, only an element's own text nodes count."""

    kind: Literal["text", "ownText", "label", "placeholder", "testId", "altText", "title"]
    text: TextMatcher
    exact: NotRequired[bool]
    direct: NotRequired[bool]


class AnyStep(TypedDict):
    kind: Literal["any"]
    choices: list[list[LocatorStep]]


class FilterStep(TypedDict):
    kind: Literal["filter"]
    hasText: NotRequired[TextMatcher]
    hasNotText: NotRequired[TextMatcher]
    has: NotRequired[list[LocatorStep]]
    hasNot: NotRequired[list[LocatorStep]]
    visible: NotRequired[bool]


class CombineStep(TypedDict):
    """Combines the matches so far with those of `other`, which is followed from the same start."""

    kind: Literal["and", "or", "except"]
    other: list[LocatorStep]


LayoutRelation = Literal["right-of", "left-of", "above", "below", "near"]


class LayoutStep(TypedDict):
    """Keeps the matches that lie so to one of `other`, the nearest first."""

    kind: Literal["layout"]
    relation: LayoutRelation
    other: list[LocatorStep]
    maxDistance: float | None


class NthStep(TypedDict):
    kind: Literal["nth"]
    index: int


class FrameStep(TypedDict):
    kind: Literal["frame"]


LocatorStep = (
    CssStep | XPathStep | RoleStep | TextStep | AnyStep | FilterStep | CombineStep | LayoutStep | NthStep | FrameStep
)


class Target(TypedDict, total=False):
    """One way to name an element. `focused` is the one with the focus, and `page` the frame's main scroller.

    `within` is a text of the row or group that holds it. Without `frameId`, its frame has not been looked for yet.
    With `report`, the frame tells the background what it found, and with `fingerprint` that too.
    """

    ref: int
    selector: str
    name: str
    role: str
    within: str
    locator: list[LocatorStep]
    x: float
    y: float
    focused: bool
    page: bool
    frameId: int
    report: str
    fingerprint: bool


class PickedElement(TypedDict):
    """`line` is as in a snapshot."""

    ref: int
    line: str


class Condition(TypedDict):
    """What can be waited for. `body` is that of an async function. `reveal` scrolls to what is found."""

    state: ElementState
    text: NotRequired[str]
    selector: NotRequired[str]
    url: NotRequired[str]
    loadState: NotRequired[LoadState]
    body: NotRequired[str]
    isFunction: NotRequired[bool]
    settled: NotRequired[bool]
    frameId: NotRequired[int]
    reveal: NotRequired[bool]


class Until(Condition):
    """The outcome that a call waits for. In a sentence, `subject` is to be `goal`."""

    subject: str
    goal: str


class Key(TypedDict):
    key: str
    code: str
    keyCode: int
    text: str
    location: int


class Keystroke(Key):
    """One key, pressed while `held` are down. `command` is what it does to text, by its macOS name.

    The first `alreadyHeld` of `held` are down from an earlier call, and stay down.
    """

    held: list[Key]
    command: str
    needsCommand: NotRequired[bool]
    alreadyHeld: NotRequired[int]
    only: NotRequired[KeystrokePart]
    repeat: NotRequired[bool]
    clipboard: NotRequired[ClipboardContent | None]


class ElementRequest(TypedDict):
    """`type` and `init` are those of the event to dispatch."""

    action: ElementAction
    type: str
    init: dict[str, object]


class MouseState(TypedDict, total=False):
    """In a move, `button` is the one that is down."""

    button: MouseButton
    clickCount: int
    modifiers: list[Modifier]


class MouseInput(Point, MouseState):
    pass


class OptionChoice(TypedDict):
    by: OptionKey
    wanted: list[str | int]


class TextSelection(TypedDict):
    text: str
    prefix: str
    suffix: str
    selectionType: Literal["text", "cursor_before", "cursor_after"]


class ScrollMotion(TypedDict):
    direction: ScrollDirection
    pixels: float | None
    pages: float
    to: Literal["top", "bottom", "element"] | None


class FileContent(TypedDict):
    """`data` is the end of the file in base64; anything before that came as pieces."""

    name: str
    type: str
    lastModified: NotRequired[int]
    size: int
    data: str


class FilePiece(TypedDict):
    """Part of file number `file`, of the `count` files in the upload with the id `upload`."""

    upload: str
    count: int
    file: int
    data: str


class FrameChanges(TypedDict):
    """A frame's lines before and after a change. Lines of one element have one key."""

    before: list[KeyedLine]
    after: list[KeyedLine]
    altered: list[str]
    more: bool


class Emulation(TypedDict, total=False):
    width: int
    height: int
    deviceScaleFactor: float
    mobile: bool
    userAgent: str
    latitude: float
    longitude: float
    colorScheme: Literal["light", "dark"]
    timezone: str
    offline: bool
    latencyMs: float
    downloadKbps: float


class DialogAnswer(TypedDict):
    policy: DialogPolicy
    text: NotRequired[str | None]


class Chooser(TypedDict):
    ref: int
    multiple: bool


class Mark(TypedDict):
    """A control to draw on a screenshot."""

    ref: int
    line: str
    box: Box


class LongTasks(TypedDict):
    count: int
    ms: float
    longest: float


class ResourceTiming(TypedDict):
    url: str
    ms: float


class Vitals(TypedDict):
    """`unmeasured` names the figures that this browser lacks. `hidden`: the tab was hidden as the page loaded."""

    ttfb: NotRequired[float]
    domContentLoaded: NotRequired[float]
    load: NotRequired[float]
    fcp: NotRequired[float]
    lcp: NotRequired[float]
    cls: NotRequired[float]
    longTasks: LongTasks
    resources: int
    slowest: list[ResourceTiming]
    unmeasured: list[str]
    hidden: bool


class NamedSecret(TypedDict):
    """`value` is a password or, with `isCode`, the current one-time code. `user` is for HTTP authentication."""

    name: str
    value: str
    sites: list[str]
    isCode: bool
    user: NotRequired[str]
