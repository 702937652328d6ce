"""What happens in a tab: notices for its next result, and events that a client can listen to."""

from typing import Literal, NotRequired, TypedDict, final

from bridge.protocol.diagnostics import ConsoleRow, RequestDetails
from bridge.protocol.notes import Note

# "unheld": dismissed only because the browser cannot keep it open for an answer.
DialogState = Literal["open", "accepted", "dismissed", "unheld"]


class NavigationNotice(TypedDict):
    kind: Literal["navigation"]
    frameId: int
    url: str
    status: NotRequired[int]


class NoContentNotice(TypedDict):
    """A navigation was answered without a page."""

    kind: Literal["stayed"]
    url: str
    status: NotRequired[int]


class DialogNotice(TypedDict):
    """`handled`: a script's handler answered it."""

    kind: Literal["dialog"]
    type: str
    message: str
    state: DialogState
    handled: NotRequired[bool]


class NewTabNotice(TypedDict):
    kind: Literal["tab"]
    tabId: int
    url: str


class DownloadNotice(TypedDict):
    kind: Literal["download"]
    name: str


class ErrorsNotice(TypedDict):
    kind: Literal["errors"]
    count: int


@final
class NoteNotice(TypedDict):
    kind: Literal["note"]
    note: Note


@final
class TextNotice(TypedDict):
    """The extension's own words, with any page text in them already quoted. Released ones send every note so."""

    kind: Literal["note", "chooser"]
    text: str


Notice = (
    NavigationNotice
    | NoContentNotice
    | DialogNotice
    | NewTabNotice
    | DownloadNotice
    | ErrorsNotice
    | NoteNotice
    | TextNotice
)


class TabEvent(TypedDict):
    """`session` is the key of the tab's owner, which alone gets the event. The bridge adds `browser`."""

    session: str
    tabId: int
    browser: NotRequired[str]


class NoticeEvent(TabEvent):
    kind: Literal["notice"]
    notice: Notice


class TabClosedEvent(TabEvent):
    kind: Literal["tabClosed"]


class TabReleasedEvent(TabEvent):
    kind: Literal["tabReleased"]


class ConsoleEvent(TabEvent):
    kind: Literal["console"]
    entry: ConsoleRow
    uncaught: bool


class DialogDetails(TypedDict):
    id: int
    type: str
    message: str
    defaultValue: str
    state: DialogState


class DialogEvent(TabEvent):
    """One dialog may have several, as it opens and as it is answered."""

    kind: Literal["dialog"]
    dialog: DialogDetails


class LoadEvent(TabEvent):
    kind: Literal["load"]
    state: Literal["domcontentloaded", "load"]


RequestStage = Literal["request", "response", "requestfinished", "requestfailed"]


class RequestEvent(TabEvent):
    """`details` are without the response's body."""

    kind: Literal["request"]
    stage: RequestStage
    details: RequestDetails


# These are sent only to a session that has asked for them (listening.py), which may be one that reads a user's tab.
PageEvent = ConsoleEvent | DialogEvent | LoadEvent | RequestEvent


class DroppedEvent(TypedDict):
    """From the bridge, in place of the events that a client was too slow to read."""

    kind: Literal["dropped"]
    count: int


ExtensionEvent = NoticeEvent | TabClosedEvent | TabReleasedEvent | PageEvent
Event = ExtensionEvent | DroppedEvent
