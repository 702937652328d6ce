"""A scripted agent that does not know the page: it may name a control only once a result has shown it."""

import asyncio
import re
from abc import ABC, abstractmethod

from bench.failure import Unconfirmed
from bench.link import Link
from bench.tasks.steps import Choose, Click, Control, Fill, Step

# For an application to load and to answer, on a busy machine too.
WAIT_MS = 60_000
# A model takes longer than this to read a view. Without it, a click can come while a menu is still sliding in.
READING_SECONDS = 1


class Agent(ABC):
    """Puts steps off until it has to see the page, so that a contender can do them all in one call."""

    def __init__(self, link: Link, *, batches: bool) -> None:
        self.link = link
        # Whether it uses the contender's tool for several steps in one call.
        self.batches = batches
        self._views: list[list[str]] = []
        self._pending: list[Step] = []

    @abstractmethod
    async def perform(self, steps: list[Step], *, look: bool) -> str:
        """Does the steps in the fewest calls. With `look`, returns the shortest view of the page that follows."""

    @abstractmethod
    def handle_at(self, lines: list[str], index: int, control: Control) -> str:
        """What the contender's tools take for the control on that line of a view."""

    def shows(self, control: Control) -> bool:
        return any(control.line_in(lines) is not None for lines in self._views)

    def handle(self, control: Control) -> str:
        for lines in reversed(self._views):
            if (index := control.line_in(lines)) is not None:
                return self.handle_at(lines, index, control)
        raise Unconfirmed(f"no result shows {control}")

    async def do(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Click | Fill | Choose):
                await self._look_for(step.control)
            self._pending.append(step)
        await self.perform(self._pending, look=False)

    async def _look_for(self, control: Control) -> None:
        # What an action's own result shows may lack the control; the second look is a snapshot.
        for _ in range(2):
            if not self.shows(control):
                steps, self._pending = self._pending, []
                self._views.append((await self.perform(steps, look=True)).splitlines())
                await asyncio.sleep(READING_SECONDS)


def ref_in(line: str, pattern: str) -> str:
    if found := re.search(pattern, line):
        return found[1]
    raise Unconfirmed(f"this line has no ref: {line!r}")
