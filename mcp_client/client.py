"""One session with the bridge. Every front end (MCP, shell, library, scripts) calls tools through this."""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote, urlencode

import httpx

from bridge import limits
from bridge.errors import BridgeError
from bridge.reply import Reply
from bridge.settings import Settings
from bridge.tools.registry import PREFIX, find_tool
from bridge.tools.scripts import SCRIPT_TOOLS, RunArgs
from mcp_client.connection import Absent
from mcp_client.files import FILE_TOOLS
from mcp_client.gateway import Gateway

if TYPE_CHECKING:
    from repl.host import Scripts

# The bridge answers by the deadline; this much later it must be frozen.
OVERDUE_SECONDS = 2
PRESENCE_RETRY_SECONDS = 0.5


class Client:
    """A named session outlives this process. An unnamed one is released when the client closes or is killed."""

    def __init__(self, settings: Settings, session: str | None = None, label: str = "") -> None:
        self.settings = settings
        about = {"label": label, "close": json.dumps(settings.close_on_exit), "launch": settings.auto_launch or ""}
        self._about = urlencode(about, errors="replace")
        self._named = session is not None
        self._headers = {
            "browser-session": quote(session, errors="replace") if session is not None else secrets.token_hex(16),
            "browser-timeout-ms": str(settings.timeout_ms),
        }
        self._gateway = Gateway(settings)
        self._presence: asyncio.Task[None] | None = None
        self._scripts: Scripts | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Run a tool, named without its prefix. A tool's error is a reply, not an exception."""
        try:
            if tool in SCRIPT_TOOLS:
                return await self._script_tool(tool, arguments)
            if handle_files := FILE_TOOLS.get(tool):
                return await handle_files(self, tool, arguments)
            return await self.forward(tool, arguments)
        except BridgeError as error:
            return Reply.of_error(error)

    async def forward(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Send a call to the bridge as it is."""
        path = f"/v1/tools/{PREFIX}{find_tool(tool).name}?{self._about}"
        body = json.dumps(arguments, separators=(",", ":")).encode()
        if len(body) > limits.REQUEST_BYTES:
            raise BridgeError("too_large", f"the arguments are over {limits.REQUEST_BYTES} bytes. Send less at a time.")
        seconds = self._timeout_ms(arguments) / 1000 + OVERDUE_SECONDS
        try:
            if self._presence is None and not self._named:
                await self.ensure_bridge()
                self._presence = self._presence or asyncio.create_task(self._stay_present())
            answer = await self._gateway.fetch("POST", path, self._headers, body, start=True, seconds=seconds)
        except httpx.TimeoutException:
            message = "the bridge does not answer, and an action may have happened. Run `browser-bridge doctor`."
            raise BridgeError("timeout", message) from None
        except httpx.TransportError:
            message = "the bridge went away during the call, so an action may have happened. Look before repeating it."
            raise BridgeError("disconnected", message) from None
        return Reply(answer["content"], answer["isError"])

    def scripts(self) -> "Scripts":
        """The session's kernels, which end when the client closes."""
        if not self.settings.scripts:
            raise BridgeError("unsupported", "scripts are switched off by the `scripts` setting. Use the other tools.")
        from repl.host import Scripts

        self._scripts = self._scripts or Scripts(self.call, node=self.settings.node)
        return self._scripts

    async def ensure_bridge(self) -> None:
        await self._gateway.fetch("GET", "/v1/status", {}, start=True)

    async def status(self) -> dict[str, Any] | None:
        """What the bridge says of itself; None when none runs."""
        with suppress(Absent, httpx.TransportError):
            return dict(await self._gateway.fetch("GET", "/v1/status", {}, start=False))
        return None

    async def stop_bridge(self) -> bool:
        return await self._gateway.stop_bridge()

    async def release(self) -> None:
        """Give up the session's tabs. The session can be used again afterwards."""
        await self._tell_of_session("DELETE", "/v1/session")

    async def answer_request(self, message: str, *, done: bool) -> None:
        """Pass on the person's answer to `request_human`."""
        body = json.dumps({"message": message, "done": done}).encode()
        await self._gateway.fetch("POST", "/v1/session/answer", self._headers, body, start=True)

    async def close(self) -> None:
        if self._scripts:
            await self._scripts.close()
        if self._presence:
            self._presence.cancel()
            await asyncio.wait([self._presence])
            self._presence = None
            await self.release()
        self._gateway.close()

    def _timeout_ms(self, arguments: dict[str, Any]) -> float:
        """No sooner than the bridge's own deadline for these arguments, which it is the one to validate."""
        try:
            wanted = float(arguments.get("timeoutMs") or arguments.get("deadlineMs") or self.settings.timeout_ms)
        except (TypeError, ValueError, OverflowError):
            return self.settings.timeout_ms
        return min(max(1, wanted), limits.TIMEOUT_MS)

    async def _stay_present(self) -> None:
        while True:
            await self._tell_of_session("GET", "/v1/session/presence", seconds=None)
            await asyncio.sleep(PRESENCE_RETRY_SECONDS)

    async def _tell_of_session(self, method: str, route: str, seconds: float | None = 5) -> None:
        with suppress(Absent, BridgeError, httpx.TransportError):
            await self._gateway.fetch(method, f"{route}?{self._about}", self._headers, start=False, seconds=seconds)

    async def _script_tool(self, tool: str, arguments: dict[str, Any]) -> Reply:
        args = find_tool(tool).parse(arguments)
        scripts = self.scripts()
        from repl.reference import api_reference

        if tool == "api":
            return Reply.of_text(api_reference())
        if isinstance(args, RunArgs):
            return await scripts.run(args.code, args.language, args.timeout_ms or self.settings.timeout_ms)
        return await scripts.reset()
