"""Finds the bridge, starts it or replaces an outdated one, and keeps proved connections to it."""

import asyncio
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bridge.detach import spawn_detached
from bridge.errors import BridgeError
from bridge.home import local_dir, make_private_dir
from bridge.settings import ENV_PREFIX, SESSION_SETTINGS, Settings, load_settings, port_taken
from bridge.version import PROTOCOL, VERSION
from mcp_client.connection import Absent, Connection, Stranger, Unproved

START_SECONDS = 30
ANSWER_SECONDS = 5
POLL_SECONDS = 0.03


class Gateway:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Connection] = []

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
        """Send once and return the JSON answer. Without `start`, raises Absent when no bridge runs."""
        while True:
            connection = self._idle.pop() if self._idle else await (self._reach() if start else self._connect())
            try:
                response = await connection.fetch(method, path, headers, body, seconds)
            except Unproved:
                connection.close()
                continue
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)
            if response.status_code != 200:
                raise BridgeError("invalid_argument", f"the bridge refused the request: {response.text}")
            return response.json()

    async def stop_bridge(self) -> bool:
        """Whether one was running. Returns once it has exited."""
        try:
            pid = (await self.fetch("POST", "/v1/stop", {}, start=False))["pid"]
        except Absent:
            return False
        if not await _ends_within(pid, ANSWER_SECONDS):
            raise BridgeError("timeout", f"the bridge has not exited. End process {pid} by hand.")
        return True

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def _connect(self, *, current: bool = False) -> Connection:
        connection = Connection(self._settings)
        try:
            health = await connection.prove()
        except Stranger:
            # The token or the port may have been changed since we read them.
            if (fresh := load_settings()).token != self._settings.token or fresh.port != self._settings.port:
                self._settings = fresh
                return await self._connect(current=current)
            raise port_taken(self._settings.port, "another program, or a bridge with another token") from None
        if current and _age(health["version"], health["protocol"]) < _age(VERSION, PROTOCOL):
            connection.close()
            raise Absent
        return connection

    async def _reach(self) -> Connection:
        with suppress(Absent):
            return await self._connect(current=True)
        from filelock import AsyncFileLock

        # Of the clients that find no bridge at the same moment, the first starts it and the others find it running.
        async with AsyncFileLock(make_private_dir(local_dir()) / "bridge.lock"):
            self._settings = load_settings()
            with suppress(Absent):
                return await self._connect(current=True)
            await self.stop_bridge()
            return await self._start()

    async def _start(self) -> Connection:
        per_session = {ENV_PREFIX + name.upper() for name in SESSION_SETTINGS}
        env = {name: value for name, value in os.environ.items() if name not in per_session}
        pid = await asyncio.to_thread(spawn_detached, "bridge", env=env)
        give_up = time.monotonic() + START_SECONDS
        while time.monotonic() < give_up:
            ended = await _ends_within(pid, POLL_SECONDS)
            with suppress(Absent):
                return await self._connect()
            if ended:
                break
        raise BridgeError("disconnected", "the bridge did not start. Run `browser-bridge serve` to see why.")


def _age(version: str, protocol: int) -> tuple[list[int], int]:
    return [int(number) for number in re.findall(r"\d+", version)], protocol


async def _ends_within(pid: int, seconds: float) -> bool:
    import psutil

    from bridge.processes import survivors

    with suppress(psutil.NoSuchProcess):
        return not await asyncio.to_thread(survivors, [psutil.Process(pid)], seconds)
    return True
