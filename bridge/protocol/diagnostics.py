"""The commands for a tab's logs, cookies, downloads, emulation and recordings."""

from typing import Generic, Literal, NotRequired, TypedDict, TypeVar

from bridge.protocol.declaration import Command
from bridge.protocol.values import (
    Emulation,
    NoArgs,
    Vitals,
)

Row = TypeVar("Row")

# Console and network

ConsoleLevel = Literal["debug", "info", "warning", "error"]


class LogSelection(TypedDict):
    filter: str | None
    limit: int
    clear: bool


class ConsoleArgs(LogSelection):
    level: ConsoleLevel


class RequestsArgs(LogSelection):
    includeStatic: bool


class RequestIdArgs(TypedDict):
    id: int


class Excerpt(TypedDict, Generic[Row]):
    """The latest of the `matching` rows. `gaps` say when nothing could be captured."""

    rows: list[Row]
    matching: int
    dropped: int
    gaps: list[str]


class ConsoleRow(TypedDict):
    level: str
    message: str
    url: str | None
    line: int | None
    timestamp: int


class RequestRow(TypedDict):
    """Without `ms` it is pending. `redirect` is empty for a blocked site. `startedAt` is in ms since 1970.

    `mock` says what a mock or a route did to it. A socket that has `closed` has there its code and reason, if known.
    """

    id: int
    method: str
    url: str
    type: str
    status: NotRequired[int]
    statusText: NotRequired[str]
    error: NotRequired[str]
    redirect: NotRequired[str]
    bytes: NotRequired[int]
    ms: NotRequired[float]
    cached: NotRequired[bool]
    startedAt: NotRequired[float]
    mock: NotRequired[Literal["mocked", "delayed"]]
    messageCount: NotRequired[int]
    closed: NotRequired[str]


class MockUse(TypedDict):
    glob: str
    matched: int


class RequestList(TypedDict):
    """As an `Excerpt`, with how many requests for `static` files and `blocked` sites are left out."""

    rows: list[RequestRow]
    matching: int
    dropped: int
    gaps: list[str]
    static: int
    blocked: int
    mocks: NotRequired[list[MockUse]]


class Body(TypedDict, total=False):
    """One of `text`, `binary` (its media type) and `missing` (why there is none)."""

    text: str
    cut: bool
    binary: str
    bytes: int
    missing: str


class HttpMessage(TypedDict):
    headers: list[tuple[str, str]]
    body: NotRequired[Body]


class StreamMessage(TypedDict):
    """A WebSocket's or a server-sent one: its `text`, or the `bytes` of a binary one. `at` is in ms since 1970."""

    sent: bool
    at: float
    text: NotRequired[str]
    cut: NotRequired[bool]
    bytes: NotRequired[int]
    event: NotRequired[str]


class RequestDetails(RequestRow):
    """`messages` are the latest."""

    request: HttpMessage
    response: HttpMessage
    messages: NotRequired[list[StreamMessage]]


class RequestIdsArgs(TypedDict):
    ids: list[int]


START_CAPTURE = Command[NoArgs, bool | None](
    "startCapture", "True if capture started without a lease. Older extensions give null.", read_only=True
)
CONSOLE_OF_TAB = Command[ConsoleArgs, Excerpt[ConsoleRow]]("consoleOfTab")
REQUESTS_OF_TAB = Command[RequestsArgs, RequestList]("requestsOfTab")
REQUEST_OF_TAB = Command[RequestIdArgs, RequestDetails]("requestOfTab", read_only=True)
REQUESTS_IN_FULL = Command[RequestIdsArgs, list[RequestDetails]](
    "requestsInFull", "Those that the log no longer has are left out.", read_only=True
)

# Cookies and downloads

SameSite = Literal["Strict", "Lax", "None"]


class CookieFields(TypedDict, total=False):
    name: str
    value: str
    domain: str
    path: str
    expires: float
    httpOnly: bool
    secure: bool
    sameSite: SameSite
    partitioned: bool


class CookiesArgs(CookieFields):
    action: Literal["get", "set", "delete", "clear"]
    url: NotRequired[str]


class CookieRow(CookieFields):
    topLevelSite: NotRequired[str]


class DeletedCookies(TypedDict):
    deleted: int


class DownloadsArgs(TypedDict):
    wait: bool
    tabId: int | None


class DownloadRow(TypedDict):
    url: str
    path: str | None
    state: str
    bytes: int
    error: NotRequired[str]
    waitingFor: NotRequired[str]


COOKIES_OF_TAB = Command[CookiesArgs, list[CookieRow] | CookieRow | DeletedCookies](
    "cookiesOfTab", "Without a tab it uses the profile's ordinary store."
)
DOWNLOADS = Command[DownloadsArgs, list[DownloadRow]]("downloads", read_only=True)

# Emulation, the debugger and recordings


class EmulateArgs(TypedDict):
    change: Emulation
    reset: bool


class PdfArgs(TypedDict):
    landscape: bool


class PdfFrameArgs(TypedDict):
    frameId: int


class StartTraceArgs(TypedDict):
    saveTo: str | None


class Stream(TypedDict):
    stream: str
    saveTo: NotRequired[str | None]


class TraceStream(Stream):
    """`mainFrame` is the tab's, by the id that the trace has for it."""

    mainFrame: NotRequired[str]


class TracedText(TypedDict):
    """A node's `text` is its backend id."""

    kind: Literal["url", "function", "element", "node"]
    text: str


class RedactTracedArgs(TypedDict):
    texts: list[TracedText]


class StreamPiece(TypedDict):
    """`data` is base64 unless `isText`."""

    data: str
    isText: bool
    eof: bool


_WHY_DETACHED = "The result is why the debugger is not attached, or null."

EMULATE_TAB = Command[EmulateArgs, Emulation]("emulateTab")
DEBUGGER_OF_TAB = Command[NoArgs, str | None]("debuggerOfTab", _WHY_DETACHED, read_only=True)
ATTACH_DEBUGGER = Command[NoArgs, str | None]("attachDebugger", _WHY_DETACHED)
DETACH_DEBUGGER_OF_TAB = Command[NoArgs, str | None]("detachDebuggerOfTab", _WHY_DETACHED)
VITALS = Command[NoArgs, Vitals]("vitals", read_only=True)
PRINT_TO_PDF = Command[PdfArgs, Stream]("printToPdf", read_only=True)
PDF_URL = Command[PdfFrameArgs, str | None]("pdfUrl", "Null unless the frame shows a PDF.", read_only=True)
FETCH_PDF = Command[PdfFrameArgs, str]("fetchPdf", "The PDF that the frame shows, in base64.", read_only=True)
START_TRACE = Command[StartTraceArgs, None]("startTrace")
STOP_TRACE_OF_TAB = Command[NoArgs, TraceStream]("stopTraceOfTab")
REDACT_TRACED = Command[RedactTracedArgs, list[str | None]](
    "redactTraced", "Null stands for a blocked site's URL, and for a node that is gone.", read_only=True
)
READ_STREAM_OF_TAB = Command[Stream, StreamPiece]("readStreamOfTab", read_only=True)
