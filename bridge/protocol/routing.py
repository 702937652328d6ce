"""The commands by which a script or a mock decides what becomes of a tab's requests.

A router is one script's set of routes in one tab, under an id that the script chooses. Only `setRoutes` enters the tab.
The others must get through while a call in that tab waits for the very request that they concern.
"""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.declaration import Command, Operation
from bridge.protocol.diagnostics import HttpMessage

AbortReason = Literal[
    "aborted", "accessdenied", "addressunreachable", "blockedbyclient", "blockedbyresponse", "connectionaborted",
    "connectionclosed", "connectionfailed", "connectionrefused", "connectionreset", "internetdisconnected",
    "namenotresolved", "timedout", "failed",
]  # fmt: skip


class Continuation(TypedDict):
    """Sends the request, with any of its parts replaced. `body` is base64.

    A "fallback" that replaces nothing leaves the request to the tab's earlier routers.
    """

    action: Literal["continue", "fallback"]
    url: NotRequired[str]
    method: NotRequired[str]
    headers: NotRequired[list[tuple[str, str]]]
    body: NotRequired[str]


class Fulfilment(TypedDict):
    """Answers in the server's place. `body` is base64."""

    action: Literal["fulfill"]
    status: int
    headers: list[tuple[str, str]]
    body: str


class Abortion(TypedDict):
    action: Literal["abort"]
    reason: AbortReason


RequestDecision = Continuation | Fulfilment | Abortion


class RouterArgs(TypedDict):
    router: str


class SetRoutesArgs(RouterArgs):
    """A request is held if its URL, as redacted, contains one of `urlParts`. With none, the router ends."""

    urlParts: list[str]


class DecideRequestArgs(RouterArgs):
    hold: int
    decision: RequestDecision


class RoutedRequest(TypedDict):
    """Redacted as in the network log, where it has the number `id`, or 0 if it is not there."""

    hold: int
    id: int
    method: str
    url: str
    type: str
    request: HttpMessage


class Mock(TypedDict):
    """`pattern` is the regular expression for `glob`. Without a `decision`, a request is only delayed."""

    glob: str
    pattern: str
    method: str | None
    delayMs: int
    decision: Fulfilment | Abortion | None


class SetMocksArgs(TypedDict):
    mocks: list[Mock]


class PageFulfilment(Fulfilment):
    method: str
    url: str


SET_MOCKS = Command[SetMocksArgs, None](
    "setMocks", "Replaces the tab's mocks. The first that matches a request applies."
)
FULFIL_IN_PAGE = Operation[PageFulfilment, bool](
    "fulfilInPage",
    "Gives the hooks the response for a request that is about to fail. False if it is not theirs.",
)
SET_ROUTES = Command[SetRoutesArgs, None]("setRoutes")
TAKE_REQUESTS = Command[RouterArgs, list[RoutedRequest] | None](
    "takeRequests", "Waits for held requests; null once the router has ended. Cancelling it ends the router.", True
)
DECIDE_REQUEST = Command[DecideRequestArgs, None]("decideRequest")
