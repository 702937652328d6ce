"""The connected profiles, and which of them a call means. It never guesses."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from bridge.server.browser import ConnectedBrowser
from bridge.shared.errors import BridgeError
from bridge.shared.families import Family
from bridge.shared.reply import to_json
from bridge.shared.settings import load_settings

# How long after the bridge starts, or a socket drops, a call waits for its profile to come back.
RECONNECT_SECONDS = 4
# Extensions retry twice a second, so by then every running one has tried to connect.
FIRST_CONNECT_SECONDS = 1.2
REFUSAL_SECONDS = 30
# How long a managed browser that has started may take to connect.
LAUNCH_SECONDS = 30


class Browsers:
    def __init__(self, expected: list[str]) -> None:
        self.connected: dict[str, ConnectedBrowser] = {}
        self._started = time.monotonic()
        self._expected_until = dict.fromkeys(expected, self._started + RECONNECT_SECONDS)
        self._silent: set[str] = set()
        self._refusals: dict[str, float] = {}
        self._changed = asyncio.Event()

    @contextmanager
    def connection_of(self, browser: ConnectedBrowser) -> Iterator[None]:
        if stale := self.connected.get(browser.id):
            stale.drop()
        self.connected[browser.id] = browser
        self._expected_until.pop(browser.id, None)
        self._silent.discard(browser.id)
        self._changed.set()
        try:
            yield
        finally:
            if self.connected.get(browser.id) is browser:
                del self.connected[browser.id]
                self._expected_until[browser.id] = time.monotonic() + RECONNECT_SECONDS
                if browser.fell_silent:
                    self._silent.add(browser.id)

    def note_refusal(self, reason: str) -> None:
        self._refusals[reason] = time.monotonic()

    def refusals(self) -> list[str]:
        return [reason for reason, at in self._refusals.items() if time.monotonic() - at < REFUSAL_SECONDS]

    async def all(self, auto_launch: Family | None = None) -> list[ConnectedBrowser]:
        """Every profile, once those that are about to reconnect have had their time."""
        self._expect_silent()
        await self.wait(lambda: bool(self.connected), self._started + RECONNECT_SECONDS)
        await self.wait(self._expects_none, max(self._expected_until.values(), default=0))
        await self.wait(lambda: False, self._started + FIRST_CONNECT_SECONDS)
        # Read afresh, so that the setting needs no restart of the bridge.
        if not self.connected and (family := auto_launch or load_settings().auto_launch):
            from bridge import managed

            await self._launched(await managed.launch(family))
        return list(self.connected.values())

    def _expects_none(self) -> bool:
        return max(self._expected_until.values(), default=0) <= time.monotonic()

    def _expect_silent(self) -> None:
        """A browser that was suspended may have woken just now, so the first call since gives it time to reconnect."""
        while self._silent:
            self._expected_until[self._silent.pop()] = time.monotonic() + RECONNECT_SECONDS

    async def by_id(self, profile_id: str) -> ConnectedBrowser:
        if profile_id not in self.connected:
            self._expect_silent()
        await self.wait(lambda: profile_id in self.connected, self._expected_until.get(profile_id, 0))
        if browser := self.connected.get(profile_id):
            return browser
        from bridge import managed

        if spec := next((spec for spec in managed.exited() if spec.id == profile_id), None):
            raise BridgeError("no_browser", f"{to_json(spec.name)} has exited with its tabs. `open` starts it again.")
        raise self._missing(f"this session's browser (id {profile_id}) is not connected")

    async def named(self, wanted: str | None) -> ConnectedBrowser:
        if wanted in self.connected:
            return self.connected[wanted]
        matches = await self.all()
        if wanted is not None:
            key = wanted.casefold()
            matches = [browser for browser in matches if browser.id == wanted] or [
                browser for browser in matches if key in (browser.profile["family"], browser.profile["name"].casefold())
            ]
        if len(matches) > 1:
            choices = ", ".join(map(str, matches))
            raise BridgeError("ambiguous_browser", f"several are connected: {choices}. Pass a name or id as `browser`.")
        if not matches:
            raise self._missing("no browser is connected" if wanted is None else f"{to_json(wanted)} is not connected")
        return matches[0]

    async def relaunch(self, wanted: str | None) -> ConnectedBrowser | None:
        """Starts the one managed browser that has exited and is `wanted`, if there is one."""
        from bridge import managed

        exited = [
            spec
            for spec in managed.exited()
            if wanted is None or wanted.casefold() in (spec.id, spec.family, spec.name.casefold())
        ]
        return await self._launched(await managed.relaunch(exited[0])) if len(exited) == 1 else None

    async def _launched(self, profile_id: str) -> ConnectedBrowser:
        self._expected_until[profile_id] = time.monotonic() + LAUNCH_SECONDS
        try:
            return await self.by_id(profile_id)
        finally:
            self._expected_until.pop(profile_id, None)

    async def wait(self, done: Callable[[], bool], until: float) -> None:
        while not done() and (left := until - time.monotonic()) > 0:
            self._changed.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), left)

    def _missing(self, problem: str) -> BridgeError:
        remedy = " ".join(self.refusals()) or (
            "Open the browser with the extension loaded and switched on (see `browser-bridge setup`), "
            "or run `browser-bridge launch chrome`."
        )
        if self.connected:
            remedy += f" Or pass as `browser` one of: {', '.join(map(str, self.connected.values()))}."
        return BridgeError("no_browser", f"{problem}. {remedy}")
