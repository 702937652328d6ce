"""How the `cua` objects reach tools and print."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from bridge.reply import Reply, to_json

Call = Callable[[str, dict[str, Any]], Awaitable[Reply]]
Show = Callable[[dict[str, str]], None]
T = TypeVar("T")


class Link:
    def __init__(self, call: Call, show: Show | None) -> None:
        self._call = call
        self._show = show
        self._shown: object = None
        self._preparations: set[asyncio.Task[Any]] = set()

    async def reply(self, tool: str, args: dict[str, Any]) -> Reply:
        """Raises a tool's error. Arguments that are None are left out."""
        if self._preparations and asyncio.current_task() not in self._preparations:
            await asyncio.wait(self._preparations)
        reply = await self._call(tool, {name: value for name, value in args.items() if value is not None})
        return reply.or_raise()

    async def json(self, tool: str, args: dict[str, Any]) -> Any:
        return json.loads((await self.reply(tool, args)).text)

    def before_next_call(self, preparation: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Later calls wait for this, so a listener is in place before the click that follows it."""
        task = asyncio.create_task(preparation)
        self._preparations.add(task)
        task.add_done_callback(self._preparations.discard)
        return task

    def observed(self, value: T, emit: bool, parts: list[dict[str, str]] | None = None) -> T:
        """Prints an observation, as `parts` or else as JSON."""
        if emit and self._show:
            for part in [{"type": "text", "text": to_json(value)}] if parts is None else parts:
                self._show(part)
            self._shown = value
        return value

    def take_shown(self, value: object) -> bool:
        """Whether `value` is the observation that was printed last."""
        shown, self._shown = self._shown, None
        return value is not None and value is shown


@dataclass(frozen=True)
class TabLink:
    """Names its browser and tab in every call, so the session's current tab never matters."""

    link: Link
    browser: str
    tab_id: int

    async def reply(self, tool: str, **args: Any) -> Reply:
        return await self.link.reply(tool, {"browser": self.browser, "tabId": self.tab_id, **args})

    async def json(self, tool: str, **args: Any) -> Any:
        return json.loads((await self.reply(tool, **args)).text)

    async def act(self, tool: str, **args: Any) -> None:
        await self.reply(tool, quiet=True, **args)
