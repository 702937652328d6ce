"""What routines are made from: the steps that were done, and what each keeps of its target."""

from typing import NotRequired

from typing_extensions import TypedDict

from bridge.protocol.declaration import Command, Operation
from bridge.protocol.values import Target

# Of each session, in the bridge's memory.
KEPT_STEPS = 500
# The tools that a routine can hold, besides `wait`.
ACTIONS = frozenset(
    {"open", "navigate", "close", "click", "hover", "drag", "scroll", "mouse", "element_action", "upload", "evaluate"}
    | {"fill", "fill_form", "select", "set_checked", "secondary_action", "type", "press", "paste", "select_text"}
    | {"request_human", "emulate"}
)
READS = frozenset({"read", "snapshot", "dom", "locator", "downloads"})
# A `locator` step that reads one of these waits for it.
STATES = ("visible", "hidden", "attached", "detached")


class Fingerprint(TypedDict):
    """What an element is, in enough ways to find it in a later version of its page. Empty fields are left out.

    `row` holds the texts of its row or card in order, and `distinct` the indexes of those that the rows beside it lack.
    `ancestors` are the dialogs and named groups around it, innermost first, each as `role: name`.
    `neighbours` are the texts nearest to it. `box` is x, y, width and height in its document.
    `place` is its index among the elements that look the same, and their number, if there are several.
    `value` is what a text field holds, unless that is `secret`. `frame` is an inner frame's URL, without its query.
    A table cell has its `column` among its `attributes`.
    `offset` is where in the element a target that was given as a point lay.
    """

    role: str
    name: str
    tag: str
    row: NotRequired[list[str]]
    distinct: NotRequired[list[int]]
    ancestors: NotRequired[list[str]]
    attributes: NotRequired[dict[str, str]]
    neighbours: NotRequired[list[str]]
    box: NotRequired[tuple[int, int, int, int]]
    place: NotRequired[tuple[int, int]]
    value: NotRequired[str]
    secret: NotRequired[bool]
    frame: NotRequired[str]
    offset: NotRequired[tuple[int, int]]


class Candidate(Fingerprint):
    ref: int


class CandidateQuery(TypedDict, total=False):
    """Narrows a frame's elements to those with `role` and all `words` in their name, near each of `texts`.

    `tag` and `className` narrow only those without a role, and one with both may have gained or lost its role.
    A `target` finds them as the tools do instead. With neither that nor a role, every control is a candidate.
    """

    role: str
    tag: str
    className: str
    target: Target
    words: list[str]
    texts: list[str]


class Candidates(TypedDict):
    """`more`: there were too many to list."""

    candidates: list[Candidate]
    more: bool


class CandidatesArgs(TypedDict):
    queries: list[CandidateQuery]


class SinceArgs(TypedDict):
    """A time on the wall clock, in ms."""

    since: float


class SentRequest(TypedDict):
    """A request that may change something on a server. `status` is missing until it is answered, and 0 if it failed."""

    method: str
    url: str
    status: NotRequired[int]


class AnsweredWith(TypedDict):
    """A JavaScript dialog, and its answer."""

    type: str
    message: str
    accept: bool
    text: NotRequired[str]


class RecordedStep(TypedDict):
    """One thing that an agent or a person did, as a tool call.

    `args` are the tool's, in camel case; any that name the target are ignored where there are `targets`.
    `targets` has the target, then a drag's destination; for `fill_form`, one for each field.
    Nothing that was typed into a `secret` target is in `args`.
    `tab` is any number that tells the tabs apart. What followed: `url` and `status` if the tab went elsewhere,
    `openedTab` if it opened another, a `download`, a `dialog`, the `requests`, and the `texts` that appeared, of which
    `alerts` were in an alert or a status. `urlBefore` is where the tab was.

    The bridge adds its `browser` and the `time` at which it began. One that `failed`, with this code, is there only if
    its input was `sent`; for a `fill_form`, `fieldsSet` then has the indexes of the fields that it did set.
    """

    tool: str
    args: dict[str, object]
    tab: NotRequired[int]
    targets: NotRequired[list[Fingerprint]]
    url: NotRequired[str]
    status: NotRequired[int]
    openedTab: NotRequired[int]
    download: NotRequired[bool]
    dialog: NotRequired[AnsweredWith]
    requests: NotRequired[list[SentRequest]]
    texts: NotRequired[list[str]]
    alerts: NotRequired[list[str]]
    urlBefore: NotRequired[str]
    browser: NotRequired[str]
    time: NotRequired[float]
    failed: NotRequired[str]
    sent: NotRequired[bool]
    fieldsSet: NotRequired[list[int]]


CANDIDATES = Operation[CandidatesArgs, list[Candidates]]("candidates", "Answers each query.")
SENT_REQUESTS = Command[SinceArgs, list[SentRequest]]("sentRequests")
