"""The operations that read a frame. The bridge may ask for these itself, through the command `page`."""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.declaration import Operation
from bridge.protocol.values import FrameChanges, NoArgs, Pattern, PickedElement, Target

SnapshotMode = Literal["full", "interactive", "surface"]
InspectAction = Literal["query", "html", "text", "attributes", "styles", "rect", "count"]
LocatorRead = Literal[
    "count", "allTextContents", "allInnerTexts",
    "visible", "hidden", "attached", "detached",
    "innerText", "textContent", "inputValue", "getAttribute", "isEnabled", "isChecked", "options",
    "innerHTML", "content", "isEditable", "boundingBox",
]  # fmt: skip


class Scoped(TypedDict):
    """The background adds the `target` of the command `page`."""

    target: NotRequired[Target]


class InFrame(TypedDict):
    """The background adds `frameId` to the result of an operation that had a target."""

    frameId: NotRequired[int]


class Edges(TypedDict):
    left: float
    top: float
    right: float
    bottom: float


class FramePlace(TypedDict):
    """Where a frame is in the tab's viewport, and which part of it shows, in its own coordinates."""

    x: float
    y: float
    shown: Edges


class SnapshotOptions(Scoped):
    """With `baseline`, the session's next diff starts from this snapshot."""

    mode: SnapshotMode
    find: NotRequired[str]
    baseline: bool


class SnapshotArgs(SnapshotOptions):
    chars: int
    place: NotRequired[FramePlace | None]


class FrameLine(TypedDict):
    """The line of a frame element. A frame that does not answer has no id."""

    line: str
    frameId: int | None


class SnapshotFrame(FrameLine):
    indent: int
    place: NotRequired[FramePlace]


class SnapshotBatch(InFrame):
    """`walk` continues the snapshot, and is null at its end. `loading`: the document has not all arrived.

    `unsearched` names what `find` could not look through. `pageTools` counts the frame's WebMCP tools.
    """

    parts: list[str | SnapshotFrame]
    walk: int | None
    document: str
    loading: NotRequired[bool]
    unsearched: NotRequired[list[str]]
    pageTools: NotRequired[int]


class ContinueSnapshotArgs(TypedDict):
    walk: int
    document: str
    chars: int


class SnapshotChanges(TypedDict):
    changes: FrameChanges | None
    frames: list[FrameLine]
    document: str


class RenderedHtmlArgs(Scoped):
    main: bool
    inParts: NotRequired[bool]
    visibleOnly: NotRequired[bool]


class HtmlFrame(TypedDict):
    frameId: int | None


class HtmlSplit(TypedDict):
    """A place where the HTML can be converted in parts. It names the table or list, if any, that goes on after it."""

    split: str


HtmlPart = str | HtmlFrame | HtmlSplit


class RenderedHtml(InFrame):
    """`marked`: the page says itself which part is the main one. `note` counts what `visibleOnly` left out."""

    parts: list[HtmlPart]
    marked: NotRequired[bool]
    note: NotRequired[str]
    document: str


class CollectRowsArgs(Scoped):
    """With `walk`, it goes on where that answer ended."""

    chars: int
    walk: NotRequired[int]


class Rows(InFrame):
    """`walk` continues the list, and is null at its end. `total` is how many rows the page says that there are."""

    header: list[str] | None
    rows: list[list[str]]
    total: int | None
    walk: int | None
    document: str


class InspectArgs(Scoped):
    action: InspectAction
    properties: list[str] | None
    limit: int | None
    chars: int


class Inspection(TypedDict):
    count: int
    items: list[dict[str, object]]


class OptionQuery(TypedDict, total=False):
    value: str
    label: str
    index: int


class ReadLocatorArgs(Scoped):
    read: LocatorRead
    attribute: str
    options: list[str | OptionQuery]


Aspect = Literal[
    "attached", "visible", "enabled", "editable", "focused", "checked", "indeterminate", "empty", "viewportRatio",
    "text", "innerText", "value", "values", "attribute", "class", "css", "role", "name",
]  # fmt: skip


class ReadAspectArgs(Scoped):
    """`name` is the attribute's or the CSS property's. With `strict`, several matches are an error."""

    aspect: Aspect
    name: str
    strict: bool


class LocatorValue(TypedDict):
    value: object


class ReadLocationArgs(TypedDict):
    pattern: Pattern | None


class PageLocation(TypedDict):
    url: str
    title: str
    matches: bool | None
    timeOrigin: NotRequired[float]


SNAPSHOT = Operation[SnapshotArgs, SnapshotBatch]("snapshot")
CONTINUE_SNAPSHOT = Operation[ContinueSnapshotArgs, SnapshotBatch]("continueSnapshot")
SNAPSHOT_CHANGES = Operation[NoArgs, SnapshotChanges | None](
    "snapshotChanges", "The changes since the session's last snapshot; null if there was none."
)
DESCRIBE_PICKED = Operation[NoArgs, PickedElement | None]("describePicked")
DOCUMENT_TOKEN = Operation[NoArgs, str]("documentToken", "Tells this document from every other.")
RENDERED_HTML = Operation[RenderedHtmlArgs, RenderedHtml]("renderedHtml")
COLLECT_ROWS = Operation[CollectRowsArgs, Rows]("collectRows", "Scrolls through a list, and back to where it was.")
INSPECT = Operation[InspectArgs, Inspection]("inspect")
READ_LOCATOR = Operation[ReadLocatorArgs, LocatorValue]("readLocator")
READ_ASPECT = Operation[ReadAspectArgs, LocatorValue]("readAspect")
READ_LOCATION = Operation[ReadLocationArgs, PageLocation]("readLocation")
