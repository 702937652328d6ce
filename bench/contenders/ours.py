"""This product: the unmodified build with default settings, in a tab that is not selected."""

import json
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager

import psutil

from bench.browsers import running_bridge, running_browser
from bench.contenders.base import Contender
from bench.failure import expect_equal
from bench.link import Link, Server, connect
from bench.pages import Page
from bridge.shared.limits import RESULT_CHARS
from bridge.shared.reply import to_json
from bridge.shared.version import VERSION
from tests.support.home import Home

FAMILIES = ("chrome", "firefox")


def stdio_server(home: Home, *flags: str, passing: bool = False) -> Server:
    """A `passing` client takes its tabs with it, so that they do not weigh on the next measurement."""
    env = home.env | ({"BROWSER_BRIDGE_CLOSE_ON_EXIT": "true"} if passing else {})
    return Server(home.command("mcp", *flags), env, home.path)


def bridge_process(home: Home) -> psutil.Process:
    return psutil.Process(home.status()["pid"])


async def open_tab(link: Link, family: str, page: Page) -> int:
    return int((await link.call("browser_open", browser=family, url=page.url)).split()[1])


class Ours(Contender):
    """Its name is its browser's family."""

    ref_pattern = r"\[(\d+)\]"
    ours = True
    default_snapshot_is_whole = False
    _has_routine = False

    def launch(self, stack: AsyncExitStack, *, headless: bool) -> None:
        self.home = stack.enter_context(running_bridge(self.folder))
        self.browser = stack.enter_context(running_browser(self.name, self.home, headless=headless))

    def version(self) -> str:
        (profile,) = self.home.status()["browsers"]
        return f"browser-bridge {VERSION} in {profile['name']} {profile['version']}"

    def server(self) -> Server:
        return stdio_server(self.home)

    def daemons(self) -> list[psutil.Process]:
        return [bridge_process(self.home)]

    async def attach(self, stack: AsyncExitStack) -> None:
        self.link = await stack.enter_async_context(connect(self.server()))
        self.page = self.pages.new()
        self.tab = await open_tab(self.link, self.name, self.page)
        await self.expect_background()

    async def expect_background(self) -> None:
        tabs = json.loads(await self.link.call("browser_tabs"))
        expect_equal([tab["active"] for tab in tabs if tab["tabId"] == self.tab], [False], "our tab's being selected")

    async def navigate(self, url: str) -> str:
        return await self.link.call("browser_navigate", url=url)

    async def snapshot(self) -> str:
        return await self.link.call("browser_snapshot")

    async def navigate_and_look(self, url: str) -> str:
        return await self.navigate(url)

    async def whole_snapshot(self) -> str:
        parts = [await self.link.call("browser_snapshot", maxChars=RESULT_CHARS)]
        while cut := re.search(r'\ncut: cursor="([\w-]+)"$', parts[-1][-200:]):
            parts.append(await self.link.call("browser_snapshot", maxChars=RESULT_CHARS, cursor=cut[1]))
        return "\n".join(parts)

    async def click(self, ref: str) -> str:
        return await self.link.call("browser_click", ref=int(ref))

    async def fill(self, ref: str, value: str) -> str:
        return await self.link.call("browser_fill", ref=int(ref), text=value)

    async def evaluate(self, expression: str) -> str:
        return await self.link.call("browser_evaluate", expression=expression)

    async def screenshot(self) -> str:
        return await self.link.call("browser_screenshot")

    async def send_form(self, fields: dict[str, str], submit: str) -> str:
        return await self.link.call("browser_fill_form", fields=_listed(fields), submit=True)

    async def script_form(self, fields: dict[str, str]) -> str:
        code = f"""globalThis.page ??= (await cua.getTab("{self.tab}", {{emit: false}})).playwright;
            for (const [selector, value] of Object.entries({to_json(fields)})) await page.locator(selector).fill(value);
            await page.locator("#submit").click();
            await page.locator("#result").textContent()"""
        return await self.link.call("browser_run", code=code)

    @asynccontextmanager
    async def saved_form(self, page: Page, fields: dict[str, str]) -> AsyncIterator[Awaitable[str]]:
        values = {selector.removeprefix("#"): value for selector, value in fields.items()}
        if not self._has_routine:
            first = self.pages.new().url
            await self.form_task(first, list(values.values()))
            await self.link.call("browser_read", selector="#result")
            await self.link.call("browser_routine", action="save", name="form", params={"url": first, **values})
            await self.link.call("browser_close")
            self._has_routine = True
        before, self.page = self.page, page
        yield self.link.call("browser_routine", action="run", name="form", args={"url": page.url, **values})
        # The run has opened a tab, and made it the current one.
        await self.link.call("browser_close")
        await self.link.call("browser_snapshot", tabId=self.tab)
        self.page = before

    async def form_task(self, url: str, values: list[str]) -> str:
        return await self.send_form(*self.form_refs(await self.link.call("browser_open", url=url), values))

    async def form_task_by_dispatch(self, url: str, values: list[str]) -> str:
        fields, _ = self.form_refs(await self.link.call("browser_dispatch", action="open", args={"url": url}), values)
        form = {"fields": _listed(fields), "submit": True}
        return await self.link.call("browser_dispatch", action="fill_form", args=form)

    async def form_task_by_script(self, url: str, values: list[str]) -> str:
        opening = f'const tab = await cua.createBrowserTab("{self.name}", {to_json(url)})'
        fields, submit = self.form_refs(await self.link.call("browser_run", code=opening), values)
        steps = [f"await tab.setValue({ref}, {to_json(value)});" for ref, value in fields.items()]
        steps += [f"await tab.click({submit});", "await tab.getAXState();"]
        return await self.link.call("browser_run", code="\n".join(steps))


def _listed(fields: dict[str, str]) -> list[dict[str, object]]:
    return [{"ref": int(ref), "value": value} for ref, value in fields.items()]
