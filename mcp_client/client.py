"""One session with the bridge. Every front end (MCP, shell, library, scripts) calls tools through this."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote, urlencode

import httpx

from bridge.journal.files import Journal
from bridge.journal.step import UNKNOWN_TOOL, Step, session_key
from bridge.protocol.events import Event
from bridge.shared import limits
from bridge.shared.errors import BridgeError, RelayedError
from bridge.shared.reply import Reply
from bridge.shared.settings import Settings
from bridge.tools.registry import PREFIX, all_tools, find_tool
from bridge.tools.routines import RoutineArgs
from bridge.tools.scripts import SCRIPT_TOOLS, RunArgs
from mcp_client.files.paths import permitted_path
from mcp_client.files.tools import FILE_TOOLS
from mcp_client.log import as_bridge_error, warn_of_unknown_settings
from mcp_client.transport.connection import CONNECTION_LOST, BridgeNotRunningError
from mcp_client.transport.pool import ANSWER_SECONDS, ConnectionPool, bridge_too_old

if TYPE_CHECKING:
    from mcp_client.transport.session_socket import SessionSocket
    from repl.host import Scripts

# The bridge answers by the deadline; one that is this much later is taken to be frozen.
OVERDUE_SECONDS = 2
PRESENCE_RETRY_SECONDS = 0.5


class Client:
    """A named session outlives this process. An unnamed one is released when the client closes or is killed."""

    def __init__(self, settings: Settings, session: str | None = None, label: str = "") -> None:
        self.settings = settings
        warn_of_unknown_settings(settings)
        query = {"label": label, "close": json.dumps(settings.close_on_exit), "launch": settings.auto_launch or ""}
        if not settings.journal:
            query["journal"] = "false"
        if settings.limits_sites:
            limit = {
                "sites": settings.sites or [],
                "readSites": settings.read_sites or [],
                "evaluate": settings.runs_scripts,
            }
            query |= {name: json.dumps(value, separators=(",", ":")) for name, value in limit.items()}
        self._label, self._journal = label, Journal()
        self._query = urlencode(query, errors="replace")
        self._named = session is not None
        self._headers = {
            "browser-session": quote(session, errors="replace") if session is not None else secrets.token_hex(16),
            "browser-timeout-ms": str(settings.timeout_ms),
        }
        self._pool = ConnectionPool(settings)
        self._presence: asyncio.Task[None] | None = None
        self._scripts: Scripts | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def key(self) -> str:
        """Stands for the session where its id must not be seen."""
        return session_key(self._headers["browser-session"])

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Run a tool, named without its prefix. An error is a reply, not an exception."""
        try:
            if tool in SCRIPT_TOOLS or tool == "routine":
                return await self._client_step(tool, arguments)
            if handle_files := FILE_TOOLS.get(tool):
                return await handle_files(self, tool, arguments)
            return await self.forward(tool, arguments)
        except Exception as error:
            failure = as_bridge_error(error)
            if not isinstance(failure, RelayedError):
                self._record(self._new_step(tool), failure.code)
            return Reply.of_error(failure)

    async def forward(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Send a call as it is to the bridge, where `call` in bridge/server/routes.py serves it."""
        name = find_tool(tool).name
        self._check_site_guards()
        body = _request_body(arguments)
        seconds = self._timeout_ms(arguments) / 1000 + OVERDUE_SECONDS
        await self._start_presence()
        with _transport_errors("An action may have happened, so look before repeating it."):
            # Over HTTP each call looks again whether an outdated bridge can be replaced.
            if (socket := await self._socket()) and not socket.bridge_is_outdated:
                return await socket.call(name, body, seconds)
            path = f"/v1/tools/{PREFIX}{name}?{self._query}"
            answer = await self._pool.fetch("POST", path, self._headers, body, start=True, seconds=seconds)
        return Reply.from_wire(answer)

    @asynccontextmanager
    async def events(self) -> AsyncIterator[AsyncIterator[Event]]:
        """What happens in this session's tabs, from entering the block until leaving it.

        Iterating raises `disconnected` if the bridge stops or is replaced.
        """
        await self._start_presence()
        async with AsyncExitStack() as stack:
            with _transport_errors("Try again."):
                if not (socket := await self._socket()):
                    raise bridge_too_old()
                events = await stack.enter_async_context(socket.listen(ANSWER_SECONDS))
            yield events

    def scripts(self) -> "Scripts":
        """The session's kernels, which end when the client closes."""
        self.settings.check_guard("scripts")
        if not self.settings.scripts:
            raise BridgeError("unsupported", "scripts are switched off by the `scripts` setting. Use the other tools.")
        self._check_site_guards()
        if not self.settings.runs_scripts:
            cause = "scripts are off in a session that SITES or READ_SITES limits. Use the other tools."
            remedy = "The user can turn them on with BROWSER_BRIDGE_SCRIPTS=true in this host's configuration."
            raise BridgeError("unsupported", f"{cause} {remedy}")
        from repl.host import Scripts

        self._scripts = self._scripts or Scripts(self.call, self.check_path, self.settings.node, self.events)
        return self._scripts

    async def check_path(self, path: str) -> str:
        """For a file that `cua` writes itself: the real path, if the tools may write there."""
        return str(permitted_path(self.settings, path))

    async def ensure_bridge(self) -> dict[str, Any]:
        """Starts the bridge, or replaces an outdated one that is idle. Returns its status."""
        with _transport_errors("Nothing was done."):
            return dict(await self._pool.fetch("GET", "/v1/status", {}, start=True))

    async def status(self) -> dict[str, Any] | None:
        """What the bridge says of itself; None when none runs."""
        with suppress(BridgeNotRunningError, httpx.TransportError):
            return dict(await self._pool.fetch("GET", "/v1/status", {}, start=False))
        return None

    async def new_pairing_code(self) -> dict[str, Any]:
        with _transport_errors("Ask again."):
            return dict(await self._pool.fetch("POST", "/v1/pairing-code", {}, start=True))

    async def stop_bridge(self) -> bool:
        return await self._pool.stop_bridge()

    async def release(self) -> None:
        """Give up the session's tabs. The session can be used again afterwards."""
        await self._send_if_running("DELETE", "/v1/session")

    async def answer_request(self, message: str, *, done: bool) -> None:
        """Pass on the person's answer to `request_human`."""
        body = json.dumps({"message": message, "done": done}).encode()
        with _transport_errors("Ask again."):
            await self._pool.fetch("POST", "/v1/session/answer", self._headers, body, start=True)

    async def close(self) -> None:
        if self._scripts:
            await self._scripts.close()
        if self._presence:
            self._presence.cancel()
            await asyncio.wait([self._presence])
            self._presence = None
            await self.release()
        self._pool.close()

    def _check_site_guards(self) -> None:
        self.settings.check_guard("sites")
        self.settings.check_guard("read_sites")

    def _timeout_ms(self, arguments: dict[str, Any]) -> float:
        """At least the bridge's own timeout for these arguments. Validating them is left to the bridge."""
        try:
            wanted = float(arguments.get("timeoutMs") or arguments.get("deadlineMs") or self.settings.timeout_ms)
        except (TypeError, ValueError, OverflowError):
            return self.settings.timeout_ms
        return min(max(1, wanted), limits.TIMEOUT_MS)

    async def _socket(self) -> "SessionSocket | None":
        return await self._pool.session_socket(f"/v1/session/socket?{self._query}", self._headers)

    async def _start_presence(self) -> None:
        if self._presence is None and not self._named:
            await self.ensure_bridge()
            self._presence = self._presence or asyncio.create_task(self._hold_presence())

    async def _hold_presence(self) -> None:
        """Keeps one request open. When it drops for good, the bridge releases the session's tabs."""
        while True:
            await self._send_if_running("GET", "/v1/session/presence", seconds=None)
            await asyncio.sleep(PRESENCE_RETRY_SECONDS)

    async def _send_if_running(self, method: str, route: str, seconds: float | None = 5) -> None:
        with suppress(BridgeNotRunningError, BridgeError, httpx.TransportError):
            await self._pool.fetch(method, f"{route}?{self._query}", self._headers, start=False, seconds=seconds)

    def _new_step(self, tool: str) -> Step:
        name = tool if tool in all_tools() else UNKNOWN_TOOL
        return Step(self.key, self._label, name)

    def _record(self, step: Step, outcome: str | None = None) -> None:
        """For the calls that never reach the bridge."""
        if outcome:
            step.end(outcome)
        if self.settings.journal:
            self._journal.append(step.summary())

    async def _client_step(self, tool: str, arguments: dict[str, Any]) -> Reply:
        step = self._new_step(tool)
        self._record(step)
        try:
            reply = await self._client_tool(tool, arguments)
        except Exception as error:
            reply = Reply.of_error(as_bridge_error(error))
        except BaseException:
            self._record(step, "cancelled")
            raise
        self._record(step, reply.error_code or "ok")
        return reply

    async def _client_tool(self, tool: str, arguments: dict[str, Any]) -> Reply:
        args = find_tool(tool).parse(arguments)
        if isinstance(args, RoutineArgs):
            from mcp_client.routines.tool import routine_tool

            return await routine_tool(self, args)
        scripts = self.scripts()
        from repl.reference import api_reference

        if tool == "api":
            return Reply.of_text(api_reference())
        if isinstance(args, RunArgs):
            return await scripts.run(args.code, args.language, args.timeout_ms or self.settings.timeout_ms)
        return await scripts.reset()


def _request_body(arguments: dict[str, Any]) -> bytes:
    try:
        body = json.dumps(arguments, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BridgeError("invalid_argument", f"the arguments are not JSON ({error}). Pass plain data.") from None
    if len(body) > limits.REQUEST_BYTES:
        raise BridgeError("too_large", f"the arguments are over {limits.REQUEST_BYTES} bytes. Send less at a time.")
    return body


@contextmanager
def _transport_errors(outcome: str) -> Iterator[None]:
    try:
        yield
    except (httpx.TimeoutException, TimeoutError):
        raise RelayedError("timeout", f"the bridge does not answer. {outcome} Run `browser-bridge doctor`.") from None
    except CONNECTION_LOST:
        raise RelayedError("disconnected", f"the bridge went away during the call. {outcome}") from None
