"""What is told of a call to the person: in the journal, and in the popup."""

from typing import NotRequired

# pydantic, which checks the journal's lines, needs this one before Python 3.12.
from typing_extensions import TypedDict


class FoundTarget(TypedDict):
    """The element that a target led to, as it was before any input. `site` is that of its frame."""

    role: str
    name: str
    site: NotRequired[str]


class StepSummary(TypedDict):
    """A step without its arguments. It holds no typed text, no address beyond a site, and no error message.

    `time` is when the call began, in UTC. `session` is the start of the session's key, and `host` the application
    that called. `site` is a host with any port: where the call acted, or where it was sent. `landed` is where its tab
    ended up, if that is another. `outcome` is `ok`, an error's code, `cancelled` or `unfinished`.
    """

    id: str
    time: str
    session: str
    host: str
    site: str
    tool: str
    action: NotRequired[str]
    targets: list[FoundTarget]
    landed: NotRequired[str]
    outcome: str
    ms: NotRequired[int]
