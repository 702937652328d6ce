"""`tab.playwright`."""

import asyncio
import re
import time
from collections.abc import Coroutine
from typing import Any, Literal, overload

from bridge.limits import RESULT_CHARS
from repl.api import waiting
from repl.api.checking import checked, time_limit
from repl.api.events import Download, FileChooser, finished_download, list_downloads, opened_file_chooser
from repl.api.locator import Finders
from repl.api.steps import Text, matcher

LoadState = Literal["domcontentloaded", "load", "networkidle"]


@checked
class Page(Finders):
    async def evaluate(
        self, expression: str, arg: Any = None, *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> Any:
        """Evaluates JavaScript in the page. A function is called with `arg`."""
        limit = time_limit(timeout_ms, timeout)
        return await self._tab.json("evaluate", expression=expression, arg=arg, maxChars=RESULT_CHARS, timeoutMs=limit)

    async def dom_snapshot(self) -> str:
        """The whole snapshot, not printed."""
        return (await self._tab.reply("snapshot", maxChars=RESULT_CHARS)).text

    async def wait_for_url(
        self,
        url: Text,
        *,
        wait_until: Literal["commit"] | LoadState = "load",
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> None:
        """A string is the whole URL, in which `*` stands for part of a segment and `**` for anything."""
        pattern = {"source": _glob_source(url), "flags": ""} if isinstance(url, str) else matcher(url)
        limit = time_limit(timeout_ms, timeout)

        async def matches() -> bool:
            return bool((await self._tab.json("location", pattern=pattern))["matches"])

        started = time.monotonic()
        await waiting.wait_until(matches, limit, "the URL to match")
        if wait_until != "commit":
            spent_ms = (time.monotonic() - started) * 1000
            left_ms = limit and max(limit - spent_ms, waiting.LAST_ATTEMPT_SECONDS * 1000)
            await self.wait_for_load_state(wait_until, timeout_ms=left_ms)

    async def wait_for_load_state(
        self, state: LoadState = "load", *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> None:
        await self._tab.reply("wait", loadState=state, timeoutMs=time_limit(timeout_ms, timeout))

    async def wait_for_timeout(self, timeout_ms: float) -> None:
        await asyncio.sleep(timeout_ms / 1000)

    @overload
    def wait_for_event(
        self, event: Literal["download"], *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> Coroutine[Any, Any, Download]: ...

    @overload
    def wait_for_event(
        self, event: Literal["filechooser"], *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> Coroutine[Any, Any, FileChooser]: ...

    def wait_for_event(
        self,
        event: Literal["download", "filechooser"],
        *,
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> Coroutine[Any, Any, Download | FileChooser]:
        """Listens from the moment it is called: call it, act, then await it."""
        tab = self._tab
        limit = time_limit(timeout_ms, timeout)
        listening: asyncio.Task[Any] = tab.link.before_next_call(
            list_downloads(tab) if event == "download" else tab.reply("file_chooser", action="arm")
        )

        async def attempt() -> Download | FileChooser | None:
            earlier = await listening
            return await (finished_download(tab, earlier) if event == "download" else opened_file_chooser(tab))

        return waiting.wait_until(attempt, limit, f"a {event}")


def _glob_source(glob: str) -> str:
    wildcards = {"**": ".*", "*": "[^/]*"}

    def translate(found: re.Match[str]) -> str:
        if found[1] is not None:
            return "(?:" + "|".join(re.escape(choice) for choice in found[1].split(",")) + ")"
        return wildcards[found[0]] if found[0].startswith("*") else re.escape(found[0])

    return "^" + re.sub(r"\*\*?|\{([^{}]*)\}|.", translate, glob) + "/?$"
