"""What every contender can do. Each method takes the fewest calls that the contender allows."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import psutil

from bench.failure import Unconfirmed
from bench.link import Link, Server, connect
from bench.pages import LABELS, Page, Pages
from tests.support.browser import Browser


class Contender(ABC):
    # Finds the ref in a snapshot's line.
    ref_pattern: str
    # Only this product is held to reporting, in the same call, what a click brought.
    ours = False
    # It differs from another contender in its actions alone.
    variant = False
    default_snapshot_is_whole = True
    scripts_give_real_input = True

    browser: Browser
    link: Link
    page: Page

    def __init__(self, name: str, folder: Path, pages: Pages) -> None:
        self.name, self.folder, self.pages = name, folder / name, pages

    @abstractmethod
    def launch(self, stack: AsyncExitStack, *, headless: bool) -> None:
        """Starts its browser and whatever else its server needs. Blocks."""

    @abstractmethod
    def version(self) -> str: ...

    @abstractmethod
    def server(self) -> Server:
        """As it is timed."""

    def default_server(self) -> Server:
        """With the tools that it lists unless told otherwise."""
        return self.server()

    def daemons(self) -> list[psutil.Process]:
        """Its processes that are not its server's children, the browser aside."""
        return []

    async def attach(self, stack: AsyncExitStack) -> None:
        self.link = await stack.enter_async_context(connect(self.server()))
        await self.load()

    async def load(self, rows: int = 0) -> Page:
        """Goes to a fresh form or table, and waits until it has been laid out."""
        self.page = self.pages.new(rows)
        await self.navigate(self.page.url)
        await self.page.ask("document.body.offsetHeight")
        return self.page

    def ref(self, snapshot: str, role: str, name: str) -> str:
        line = next((line for line in snapshot.splitlines() if f'{role} "{name}"' in line), "")
        if found := re.search(self.ref_pattern, line):
            return found[1]
        raise Unconfirmed(f"the snapshot has no ref for the {role} {name!r}: {snapshot[:300]!r}")

    def form_refs(self, snapshot: str, values: list[str]) -> tuple[dict[str, str], str]:
        """The values by their fields' refs, and the submit button's ref."""
        fields = {self.ref(snapshot, "textbox", label): value for label, value in zip(LABELS, values, strict=True)}
        return fields, self.ref(snapshot, "button", "Submit")

    @abstractmethod
    async def navigate(self, url: str) -> str: ...

    @abstractmethod
    async def snapshot(self) -> str: ...

    async def navigate_and_look(self, url: str) -> str:
        """Returns the new page's snapshot."""
        await self.navigate(url)
        return await self.snapshot()

    async def whole_snapshot(self) -> str:
        return await self.snapshot()

    @abstractmethod
    async def click(self, ref: str) -> str: ...

    @abstractmethod
    async def fill(self, ref: str, value: str) -> str: ...

    @abstractmethod
    async def evaluate(self, expression: str) -> str: ...

    @abstractmethod
    async def screenshot(self) -> str: ...

    @abstractmethod
    async def send_form(self, fields: dict[str, str], submit: str) -> str:
        """Fills by ref and submits. Returns text that shows the page's answer."""

    @abstractmethod
    async def script_form(self, fields: dict[str, str]) -> str:
        """The same by selector, in one call."""

    @asynccontextmanager
    async def saved_form(self, page: Page, fields: dict[str, str]) -> AsyncIterator[Awaitable[str]]:
        """Gives the work of loading the form and sending it, with the steps known beforehand."""

        async def load_and_send() -> str:
            await self.navigate(page.url)
            return await self.script_form(fields)

        self.page = page
        yield load_and_send()

    async def form_task(self, url: str, values: list[str]) -> str:
        """The whole task from the address on, with the tools of `default_server`."""
        await self.navigate(url)
        return await self.send_form(*self.form_refs(await self.snapshot(), values))
