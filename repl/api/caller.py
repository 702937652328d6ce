"""How the `cua` objects reach the client: to call tools, to have paths checked, to print and to warn."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_args

from bridge.protocol.values import Modifier, MouseButton
from bridge.shared.reply import CallWarning, Reply, to_json
from repl.api.callbacks import run_in_background
from repl.api.event_feed import EventFeed, Subscribe
from repl.api.secret import with_secret_names

Call = Callable[[str, dict[str, Any]], Awaitable[Reply]]
CheckPath = Callable[[str], Awaitable[str]]
"""Gives the real path behind one that a script named. Raises if the client's tools would refuse it."""
Show = Callable[[dict[str, str]], None]
Warn = Callable[[CallWarning], None]
T = TypeVar("T")


TabKey = tuple[str, int]


@dataclass
class TabState:
    """What a script remembers of a tab, for all of its objects that stand for that tab."""

    url: str = "about:blank"
    timeout_ms: int | None = None
    navigation_timeout_ms: int | None = None
    actions_running: list[bool] = field(default_factory=list)
    """For each, whether it has a locator to wait for."""
    keys_down: list[str] = field(default_factory=list)
    buttons_down: list[MouseButton] = field(default_factory=list)
    emitter: Any = None
    """That of repl.api.emitter, once the script has listened."""
    # Of repl.api.routing, which imports this module.
    router: Any = None

    @property
    def modifiers(self) -> list[Modifier]:
        return [name for name in get_args(Modifier) if name in self.keys_down]


class ToolCaller:
    def __init__(
        self,
        call: Call,
        check_path: CheckPath,
        show: Show | None,
        warn: Warn | None = None,
        subscribe: Subscribe | None = None,
    ) -> None:
        self.events = EventFeed(subscribe)
        self._call = call
        self.check_path = check_path
        self._show = show
        self._warn = warn
        self._shown: object = None
        self.tabs: defaultdict[TabKey, TabState] = defaultdict(TabState)
        self.on_url: Callable[[TabKey, str], None] | None = None
        self._preparations: set[asyncio.Task[Any]] = set()

    async def reply(self, tool: str, args: dict[str, Any], *, emit: bool = False) -> Reply:
        """Raises a tool's error, and passes its warnings on. Arguments that are None are left out.

        `emit`: the reply's text is going to be emitted, and holds the warnings.
        """
        if self._preparations and asyncio.current_task() not in self._preparations:
            await asyncio.wait(self._preparations)
        if self._warn and not (emit and self._show):
            args = {**args, "warnings": True}
        args = {**args, "withUrl": True}
        given = {name: value for name, value in args.items() if value is not None}
        reply = await self._call(tool, with_secret_names(given))
        if reply.tab:
            self.note_url((reply.tab["browser"], reply.tab["tabId"]), reply.tab["url"])
        for warning in reply.warnings:
            self.warn(warning)
        return reply.or_raise()

    def note_url(self, tab: TabKey, url: str) -> None:
        """Sets what `page.url()` answers."""
        if url != self.tabs[tab].url:
            self.tabs[tab].url = url
            if self.on_url:
                self.on_url(tab, url)

    def warn(self, warning: CallWarning) -> None:
        if self._warn:
            self._warn(warning)

    async def json(self, tool: str, args: dict[str, Any]) -> Any:
        return json.loads((await self.reply(tool, args)).text)

    def before_next_call(self, preparation: Coroutine[Any, Any, T], *, in_background: bool = False) -> asyncio.Task[T]:
        """Later calls wait for this, so a listener is in place before the click that follows it."""
        task = run_in_background(preparation) if in_background else asyncio.create_task(preparation)
        self._preparations.add(task)
        task.add_done_callback(self._preparations.discard)
        return task

    def emit(self, value: T, enabled: bool, parts: list[dict[str, str]] | None = None) -> T:
        """Returns `value`. If `enabled`, also prints it, as `parts` or else as JSON."""
        if enabled and self._show:
            for part in [{"type": "text", "text": to_json(value)}] if parts is None else parts:
                self._show(part)
            self._shown = value
        return value

    def take_shown(self, value: object) -> bool:
        """Whether `emit` has just printed `value`, so that it need not be printed again as the cell's result."""
        shown, self._shown = self._shown, None
        return value is not None and value is shown


@dataclass(frozen=True)
class TabCaller:
    """Names its browser and tab in every call, so the session's current tab never matters."""

    caller: ToolCaller
    browser: str
    tab_id: int

    @property
    def key(self) -> TabKey:
        return self.browser, self.tab_id

    @property
    def state(self) -> TabState:
        return self.caller.tabs[self.key]

    async def reply(self, tool: str, *, emit: bool = False, **args: Any) -> Reply:
        return await self.caller.reply(tool, {"browser": self.browser, "tabId": self.tab_id, **args}, emit=emit)

    async def json(self, tool: str, **args: Any) -> Any:
        return json.loads((await self.reply(tool, **args)).text)

    async def act(self, tool: str, **args: Any) -> None:
        self.state.actions_running.append("locator" in args)
        try:
            await self.reply(tool, quiet=True, **args)
        finally:
            self.state.actions_running.remove("locator" in args)

    async def query(self, tool: str, **args: Any) -> Any:
        """Like `json`, but need not wait for an action that still waits for its target. Behind several it does."""
        return await self.json(tool, mayOvertake=self.state.actions_running == [True] or None, **args)
