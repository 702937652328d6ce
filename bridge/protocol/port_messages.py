"""What travels on the port between the background and one frame's content script."""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.fingerprints import Fingerprint
from bridge.protocol.socket_messages import PageInfo
from bridge.protocol.values import DialogAnswer, Emulation, Target
from bridge.shared.errors import Code

# These two never leave the extension. "elsewhere": search all frames. "moving": the target is not still yet.
FailureCode = Code | Literal["elsewhere", "moving"]


class Opener(TypedDict):
    name: str
    origin: str
    url: NotRequired[str]


class PageConfig(TypedDict):
    """The popup's and the session's settings for a tab.

    `hooks`: the page hooks do the debugger's work. `emulatesFocus`: they also tell the page that it is visible and
    has the focus. `leavesDialogs`: dialogs are the person's to answer. `personActive`: the person has used the page
    since an agent last acted in it. `opener` is set in a tab that was opened for a page's `window.open`.
    `preventsPrompts`, `preventsPopups`: the browser's own are kept off the screen. `postedUrls`: the pages of this tab
    that answered a POST.
    """

    cursor: bool
    filmed: bool
    isMac: bool
    hooks: bool
    emulatesFocus: bool
    leavesDialogs: bool
    personActive: bool
    picking: bool
    preventsPrompts: bool
    preventsPopups: bool
    postedUrls: list[str]
    mayHoldPersonsWork: bool
    emulation: NotRequired[Emulation]
    opener: NotRequired[Opener]
    dialogPolicy: DialogAnswer
    nextDialog: NotRequired[DialogAnswer]
    # Where to ask for the answer of a script's handler.
    dialogUrl: NotRequired[str]


class CallInfo(TypedDict):
    """An `id` of 0 is outside any command. `targetDeadline` is the deadline for finding a target."""

    id: int
    session: NotRequired[str]
    deadline: float
    targetDeadline: NotRequired[float]


class ActionInfo(TypedDict):
    """`onScreen`: its tab is the selected one of its window."""

    id: int
    quiet: bool
    onScreen: bool


class RefCounter(TypedDict):
    """The tab's next ref. Those from `confirmed` on were never seen in an answer, so the frame must forget them."""

    next: int
    confirmed: int


class OperationRequest(TypedDict):
    """Without an `id` it gets no answer."""

    id: NotRequired[int]
    operation: str
    args: object
    call: CallInfo
    action: NotRequired[ActionInfo]
    refs: NotRequired[RefCounter]
    sentAt: NotRequired[float]


class FrameInstruction(TypedDict, total=False):
    """`cancel`, `endInterception` and `endAction` each name a call. `blockKeysUntil` is a time, or 0 for no longer."""

    config: PageConfig
    cancel: int
    endInterception: int
    endAction: int
    blockKeysUntil: float


class EventAnswer(TypedDict):
    question: int
    value: object


class ChildTarget(TypedDict):
    """The rest of a target, which lies in a child frame. There is no `frameId` if that frame does not answer."""

    frameId: NotRequired[int]
    target: Target


class OperationError(TypedDict):
    """`detail` is the stack of an `internal` error."""

    code: FailureCode
    message: str
    detail: NotRequired[str]
    descend: NotRequired[ChildTarget]


class TargetReport(TypedDict):
    """The element that a target with this `report` led to. It travels with the frame's next message."""

    report: str
    role: str
    name: str
    fingerprint: NotRequired[Fingerprint]


class OperationAnswer(TypedDict):
    id: int
    result: NotRequired[object]
    error: NotRequired[OperationError]
    nextRef: int
    page: NotRequired[PageInfo]
    found: NotRequired[list[TargetReport]]


class FrameEventMessage(TypedDict):
    """With `question`, an `EventAnswer` is awaited."""

    event: str
    data: object
    question: NotRequired[int]
    found: NotRequired[list[TargetReport]]


ToFrame = OperationRequest | FrameInstruction | EventAnswer
FromFrame = OperationAnswer | FrameEventMessage
