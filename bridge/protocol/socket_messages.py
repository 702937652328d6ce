"""What travels on the WebSocket between the bridge and an extension's background."""

from typing import Literal, NotRequired

# pydantic, which checks a `Profile`, needs this one before Python 3.12.
from typing_extensions import TypedDict

from bridge.protocol.events import ExtensionEvent, Notice
from bridge.protocol.fingerprints import Fingerprint, SentRequest
from bridge.protocol.recording import KeptMessage, RecordingMessage
from bridge.protocol.steps import FoundTarget, StepSummary
from bridge.shared.errors import Code
from bridge.shared.families import Family

Capability = Literal[
    "trustedInput", "heldDialogs", "accessibility", "debugger", "pdf", "trace",
    "viewport", "userAgent", "location", "colorScheme", "timezone", "offline", "throttling",
]  # fmt: skip


class Profile(TypedDict):
    """What an extension says about itself.

    Tab ids mean something only within one `run` of the browser. `owners` are the sessions that own tabs there.
    `capabilities` are each a `Capability`, but a newer extension may name more. `store` marks a store build.
    """

    id: str
    name: str
    family: Family
    version: str
    extensionVersion: str
    capabilities: list[str]
    paused: bool
    run: str
    owners: list[str]
    store: NotRequired[bool]


class Hello(TypedDict):
    """The extension's first message. It speaks every version from `protocol` to `newestProtocol`."""

    protocol: int
    newestProtocol: NotRequired[int]
    nonce: str


class Challenge(TypedDict):
    """`protocol` is the newest version that both speak. If there is none, it is the bridge's newest."""

    protocol: int
    nonce: str
    proof: str


class ChallengeAnswer(TypedDict):
    proof: str
    profile: Profile


class SiteLimit(TypedDict):
    """The site patterns to which a host's configuration narrows its session, and whether its code may run in pages."""

    sites: list[str]
    readSites: list[str]
    evaluate: bool


class Request(TypedDict):
    """One command. Times are on the wall clock, in ms.

    `began` is when the bridge got the call, which may since have waited for its turn. `patience` is the target
    deadline, under the name that released extensions read. With `acts` it leases a user's tab;
    with `bare` its title and URL are not looked up anew, and a released extension sends neither them nor notices.
    With `mayOvertake` it was sent out of turn, and runs once no action in the tab does more than wait for its target.
    Each of `limits` has to permit the command.
    """

    id: NotRequired[int]
    command: str
    args: object
    session: str
    label: NotRequired[str]
    tool: NotRequired[str]
    began: NotRequired[float]
    deadline: float
    patience: NotRequired[float]
    tabId: NotRequired[int]
    acts: NotRequired[bool]
    bare: NotRequired[bool]
    mayOvertake: NotRequired[bool]
    limits: NotRequired[list[SiteLimit]]


class Cancel(TypedDict):
    cancel: int


class Ping(TypedDict):
    ping: Literal[True]


class Ready(TypedDict):
    ready: Literal[True]


class LatestSteps(TypedDict):
    """For the popup of an extension that has the capability `steps`."""

    steps: list[StepSummary]


class CommandError(TypedDict):
    """`detail` is the stack of an `internal` error, for the bridge's log."""

    code: Code
    message: str
    detail: NotRequired[str]


class PageInfo(TypedDict):
    title: str
    url: str


class Answer(TypedDict):
    """`admitted` is there if the command passed the tab's access check, and is true while that tab is open.

    `loadingFrames` are the inner frames that wait for a document. `secrets` are the values that have been entered in
    secret fields of open tabs, by a key for each field; the bridge masks them and passes them on to nobody.
    The named secrets that have been used are among them, with keys that start with `named:`.
    `site` is where the tab was as the command began, and `targets` are the elements that its targets led to.
    `fingerprints` are theirs, by each target's index in the arguments. An action tells where the tab was `before` it,
    whether its input may have been `sent`, and the `requests` that began meanwhile.
    """

    id: int
    result: NotRequired[object]
    error: NotRequired[CommandError]
    admitted: NotRequired[bool]
    tab: NotRequired[PageInfo]
    notices: NotRequired[list[Notice]]
    loadingFrames: NotRequired[list[int]]
    site: NotRequired[str]
    targets: NotRequired[list[FoundTarget]]
    fingerprints: NotRequired[dict[str, Fingerprint]]
    before: NotRequired[PageInfo]
    sent: NotRequired[bool]
    requests: NotRequired[list[SentRequest]]
    secrets: NotRequired[dict[str, str]]


class Pong(TypedDict):
    pong: Literal[True]


class ProfileChange(TypedDict):
    profile: Profile


class EventMessage(TypedDict):
    """`secrets` are as in an `Answer`."""

    event: ExtensionEvent
    secrets: NotRequired[dict[str, str]]


ToExtension = Request | Cancel | Ping | Ready | LatestSteps | KeptMessage
FromExtension = Answer | Pong | ProfileChange | EventMessage | RecordingMessage
