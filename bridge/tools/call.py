"""One tool call, as a tool sees it: its deadline, its session's state, and the way to a browser."""

import time
from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypedDict, cast

from bridge.journal.step import Step
from bridge.protocol.declaration import Message, Result
from bridge.protocol.events import Notice
from bridge.protocol.socket_messages import Answer, Profile
from bridge.protocol.values import ClipboardContent
from bridge.results.history import History
from bridge.results.masking import Secrets
from bridge.results.notices import PendingNotices, TabKey, is_warning, notice_text
from bridge.results.paging import Pager
from bridge.results.trace_events import Trace
from bridge.shared.errors import BridgeError, internal_error
from bridge.shared.reply import CallWarning

TARGET_WAIT_SECONDS = 5
# The extension gives up this much sooner than the bridge, so that its more exact error is the one seen.
MARGIN_SECONDS = 0.2


class Browser(Protocol):
    """A connected browser profile."""

    id: str
    profile: Profile


class TabUse(TypedDict):
    """The fields of a `Request` that concern its tab."""

    tabId: int
    acts: bool


@dataclass
class SessionState:
    """What tools keep between a session's calls."""

    pagers: dict[str, Pager[Any]] = field(default_factory=dict)
    clipboard: ClipboardContent = field(default_factory=dict)
    # By tab, the lines of the navigation bars in its latest navigation result.
    bars: dict[TabKey, set[str]] = field(default_factory=dict)
    # By tab, the site that it was last seen on.
    sites: dict[TabKey, str] = field(default_factory=dict)
    # By tab, the stream of its latest trace and what has been read of it.
    traces: dict[TabKey, tuple[str, Trace]] = field(default_factory=dict)
    notices: PendingNotices = field(default_factory=PendingNotices)
    secrets: Secrets = field(default_factory=Secrets)
    history: History = field(default_factory=History)


class Call(ABC):
    """bridge/server/call.py implements it."""

    step: Step

    def __init__(self, tool_name: str, state: SessionState, timeout_ms: int, *, acts: bool, bare: bool) -> None:
        self.tool_name, self.state, self.timeout_ms = tool_name, state, timeout_ms
        # The tool may change a page.
        self.acts = acts
        # A JSON or quiet result has no room for notices, so they stay for the next one that has.
        self.bare = bare
        # The tab that the call works in, once its turn has come.
        self.tab_key: TabKey | None = None
        # That tab's URL at the latest answer.
        self.url: str | None = None
        # The notices that the result has taken from the session's pending ones.
        self.notices: list[Notice] = []
        self._deadline = time.monotonic() + timeout_ms / 1000 - min(MARGIN_SECONDS, timeout_ms / 10_000)

    def seconds_left(self) -> float:
        """For work in the browser."""
        return self._deadline - time.monotonic()

    def take_warnings(self) -> list[CallWarning]:
        """Those among the result's notices, and those that it had no room for."""
        if self.tab_key is None:
            return []
        self.notices += self.state.notices.take(self.tab_key, is_warning)
        browser, tab_id = self.tab_key
        return [
            CallWarning(browser=browser, tabId=tab_id, notice=notice, text=notice_text(notice))
            for notice in self.notices
            if is_warning(notice)
        ]

    async def send(self, browser: Browser, command: Message[Result]) -> Result:
        """Runs a command that concerns no particular tab."""
        return result_of(command, await self.request(browser, command))

    @abstractmethod
    async def request(
        self,
        browser: Browser,
        command: Message[Any],
        *,
        timeout: float | None = None,
        use: TabUse | None = None,
    ) -> Answer:
        """Sends one command with the deadline, and returns the whole answer, which may hold an error."""

    @abstractmethod
    async def browsers(self) -> list[Browser]:
        """Every connected profile."""

    @abstractmethod
    async def browser(self, wanted: str | None, tab_id: int | None = None) -> Browser:
        """The profile that the caller means."""

    @abstractmethod
    async def relaunch(self, wanted: str | None) -> Browser | None:
        """Starts the managed browser that the caller means again, if it has exited."""

    @abstractmethod
    def turn(
        self, wanted: str | None, tab_id: int | None, max_wait: float | None
    ) -> AbstractAsyncContextManager[tuple[Browser, int]]:
        """The named tab or the current one, once the calls ahead are done or `max_wait` seconds have passed."""

    @abstractmethod
    def current_tab(self, browser: Browser) -> int | None: ...

    @abstractmethod
    def make_current(self, browser: Browser, tab_id: int) -> None: ...

    @abstractmethod
    def forget_tab(self, browser: Browser, tab_id: int) -> None: ...

    @abstractmethod
    def was_restarted(self, browser: Browser) -> bool:
        """Whether the session's tabs there belong to an earlier run of the browser."""

    @abstractmethod
    def forget_earlier_run(self, browser: Browser) -> None: ...


def result_of(_command: Message[Result], answer: Answer) -> Result:
    """The result in an extension's answer, with its command's type. Raises the error in it."""
    if error := answer.get("error"):
        if error["code"] == "internal":
            raise internal_error(error.get("detail", ""), error["message"])
        raise BridgeError(error["code"], error["message"])
    return cast(Result, answer.get("result"))
