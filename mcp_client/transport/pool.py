"""Keeps verified connections to the bridge. Starts the bridge when none runs, and replaces an outdated one."""

import asyncio
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import httpx

from bridge.detach import spawn_detached
from bridge.shared.errors import BridgeError
from bridge.shared.home import local_dir, make_private_dir
from bridge.shared.settings import ENV_PREFIX, SESSION_SETTINGS, Settings, load_settings, port_taken
from mcp_client.transport.connection import (
    CONNECTION_LOST,
    BridgeNotRunningError,
    Connection,
    StaleConnectionError,
    VerificationError,
)

if TYPE_CHECKING:
    from mcp_client.transport.session_socket import SessionSocket

START_SECONDS = 30
ANSWER_SECONDS = 5
POLL_SECONDS = 0.03


class ConnectionPool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Connection] = []
        self._socket: SessionSocket | None = None
        self._opening_socket = asyncio.Lock()

    async def fetch(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: bytes = b"",
        *,
        start: bool,
        seconds: float | None = ANSWER_SECONDS,
    ) -> Any:
        """Send once and return the JSON answer. Without `start`, raises BridgeNotRunningError when none runs."""
        while True:
            connection = await (self._acquire_or_start() if start else self._acquire())
            try:
                response = _successful(await connection.fetch(method, path, headers, body, seconds))
            except StaleConnectionError:
                connection.close()
                continue
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)
            return response.json()

    async def session_socket(self, path: str, headers: Mapping[str, str]) -> "SessionSocket | None":
        """The open one, or a new one. None if the running bridge is of a release that has none."""
        from mcp_client.transport.session_socket import SessionSocket

        async with self._opening_socket:
            while not (self._socket and await self._socket.is_open()):
                connection = await self._acquire_or_start()
                if not connection.has_session_socket:
                    self._idle.append(connection)
                    return None
                with suppress(StaleConnectionError):
                    upgraded = await connection.upgrade(path, headers)
                    self._socket = SessionSocket(upgraded, bridge_is_outdated=connection.bridge_is_outdated)
            return self._socket

    async def stop_bridge(self) -> bool:
        """Whether one was running. Returns once it has exited."""
        try:
            pid = (await self.fetch("POST", "/v1/stop", {}, start=False))["pid"]
        except BridgeNotRunningError:
            return False
        if not await _ends_within(pid, ANSWER_SECONDS):
            raise BridgeError("timeout", f"the bridge has not exited. End process {pid} by hand.")
        return True

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        while self._idle:
            self._idle.pop().close()

    async def _acquire(self) -> Connection:
        return self._idle.pop() if self._idle else await self._connect()

    async def _connect(self) -> Connection:
        connection = Connection(self._settings)
        try:
            await connection.open()
        except VerificationError:
            # The token or the port may have been changed since we read them.
            if (fresh := load_settings()).token != self._settings.token or fresh.port != self._settings.port:
                self._settings = fresh
                return await self._connect()
            raise port_taken(self._settings.port, "another program, or a bridge with another token") from None
        return connection

    async def _acquire_or_start(self) -> Connection:
        with suppress(BridgeNotRunningError):
            connection = await self._acquire()
            if not connection.bridge_is_outdated:
                return connection
            connection.close()
        from filelock import AsyncFileLock

        try:
            # Of the clients that get here at the same moment, the first starts the bridge and the others find it.
            async with AsyncFileLock(make_private_dir(local_dir()) / "bridge.lock"):
                self._settings = load_settings()
                return await self._keep_or_stop() or await self._start()
        except (OSError, CalledProcessError) as error:
            message = f"the bridge could not be started ({error}). Run `browser-bridge doctor`."
            raise BridgeError("disconnected", message) from None

    async def _keep_or_stop(self) -> Connection | None:
        """A connection to the running bridge, if it is to stay.

        An outdated bridge stays while it has calls in flight, which stopping it would fail. It serves this call too,
        and the next call looks again.
        """
        with suppress(BridgeNotRunningError, *CONNECTION_LOST):
            connection = await self._connect()
            if not connection.bridge_is_outdated:
                return connection
            self._idle.append(connection)
            status = await self.fetch("GET", "/v1/status", {}, start=False)
            if any(session["calls"] for session in status["sessions"]):
                return await self._acquire()
            await self.stop_bridge()
        self.close()
        return None

    async def _start(self) -> Connection:
        per_session = {ENV_PREFIX + name.upper() for name in SESSION_SETTINGS}
        env = {name: value for name, value in os.environ.items() if name not in per_session}
        pid = await asyncio.to_thread(spawn_detached, "bridge", env=env)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            ended = await _ends_within(pid, POLL_SECONDS)
            with suppress(BridgeNotRunningError):
                return await self._connect()
            if ended:
                break
        raise BridgeError("disconnected", "the bridge did not start. Run `browser-bridge serve` to see why.")


def bridge_too_old() -> BridgeError:
    return BridgeError("unsupported", "the running bridge is too old to do this. Run `browser-bridge doctor`.")


def _successful(response: httpx.Response) -> httpx.Response:
    if response.status_code == 200:
        return response
    if response.status_code == 404:
        raise bridge_too_old()
    if response.is_server_error:
        message = "the bridge failed, and an action may have happened. Report it, quoting the last entry of bridge.log."
        raise BridgeError("internal", message)
    raise BridgeError("invalid_argument", f"the bridge refused the request: {response.text}")


async def _ends_within(pid: int, seconds: float) -> bool:
    import psutil

    from bridge.shared.processes import survivors

    with suppress(psutil.NoSuchProcess):
        return not await asyncio.to_thread(survivors, [psutil.Process(pid)], seconds)
    return True
