"""One of a run's tabs, and the ways in which a step can fail in it."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from bridge.protocol.fingerprints import Candidate
from bridge.shared.reply import Reply
from mcp_client.routines.progress import Session

SETTLING_MS = 10_000
FIRST_PAUSE_SECONDS = 0.02
LONGEST_PAUSE_SECONDS = 0.2


class StepFailed(Exception):
    def __init__(self, reason: str, candidates: Sequence[Candidate] = ()) -> None:
        super().__init__(reason)
        self.reason, self.candidates = reason, candidates


@dataclass(frozen=True)
class Page:
    session: Session
    browser: str | None
    # None for the step that opens it.
    tab_id: int | None

    async def call(self, tool: str, **args: Any) -> Reply:
        where = {"browser": self.browser, "tabId": self.tab_id}
        return await self.session.call(tool, {key: value for key, value in (where | args).items() if value is not None})

    async def json(self, tool: str, **args: Any) -> Any:
        return json.loads((await self.call(tool, **args)).or_raise().text)

    async def settle(self, limit_ms: int = SETTLING_MS) -> None:
        """A page that never rests is taken as it is by then."""
        await self.call("wait", settled=True, timeoutMs=limit_ms)


async def attempts(seconds: float) -> AsyncIterator[None]:
    """At once, and then after ever longer pauses until the time is up."""
    end, pause = time.monotonic() + seconds, FIRST_PAUSE_SECONDS
    yield
    while time.monotonic() < end:
        await asyncio.sleep(pause)
        pause = min(pause * 1.3, LONGEST_PAUSE_SECONDS)
        yield
