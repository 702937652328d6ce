"""agent-browser's native program, started without npm's launcher."""

import platform
import sys
from contextlib import AsyncExitStack, suppress

import psutil

from bench.contenders.peer import MODULES, Peer
from bench.link import Server


class AgentBrowser(Peer):
    package = "agent-browser"
    ref_pattern = r"ref=(\w+)"
    # It leaves out the page's text unless asked.
    default_snapshot_is_whole = False

    def launch(self, stack: AsyncExitStack, *, headless: bool) -> None:
        super().launch(stack, headless=headless)
        stack.callback(self._end_daemons)

    def server(self) -> Server:
        # `batch`, its fastest way through a form, is not among the default tools.
        return self.default_server("--tools", "core,debug")

    def default_server(self, *flags: str) -> Server:
        architecture = "arm64" if platform.machine() in ("aarch64", "arm64") else "x64"
        return self._server(
            MODULES / self.package / f"bin/agent-browser-{sys.platform}-{architecture}",
            "mcp",
            *flags,
            AGENT_BROWSER_CDP=str(self.port),
            AGENT_BROWSER_SOCKET_DIR=str(self.folder),
            AGENT_BROWSER_NO_VERSION_CHECK="1",
        )

    def daemons(self) -> list[psutil.Process]:
        return [psutil.Process(int(file.read_text())) for file in self.folder.glob("*.pid")]

    def _end_daemons(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for daemon in self.daemons():
                daemon.kill()

    async def _call(self, tool: str, **arguments: object) -> str:
        return await self.link.call(f"agent_browser_{tool}", **arguments)

    async def navigate(self, url: str) -> str:
        return await self._call("open", url=url)

    async def snapshot(self) -> str:
        return await self._call("snapshot")

    async def whole_snapshot(self) -> str:
        return await self._call("snapshot", interactive=False)

    async def click(self, ref: str) -> str:
        return await self._call("click", selector=f"@{ref}")

    async def fill(self, ref: str, value: str) -> str:
        return await self._call("fill", selector=f"@{ref}", text=value)

    async def evaluate(self, expression: str) -> str:
        return await self._call("eval", script=expression)

    async def screenshot(self) -> str:
        return await self._call("screenshot")

    async def send_form(self, fields: dict[str, str], submit: str) -> str:
        return await self.script_form({f"@{ref}": value for ref, value in fields.items()}, f"@{submit}")

    async def script_form(self, fields: dict[str, str], submit: str = "#submit") -> str:
        steps = [*(["fill", *field] for field in fields.items()), ["click", submit], ["get", "text", "#result"]]
        return await self._call("batch", commands=steps, bail=True)

    async def form_task(self, url: str, values: list[str]) -> str:
        await self.navigate(url)
        fields, submit = self.form_refs(await self.snapshot(), values)
        for ref, value in fields.items():
            await self.fill(ref, value)
        await self.click(submit)
        return await self._call("get_text", selector="#result")
