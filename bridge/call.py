"""One tool call: its session, its one deadline, and the browser and tab that it means."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError, result_of
from bridge.tab import Tab

if TYPE_CHECKING:
    from bridge.browser import Browser
    from bridge.hub import Hub
    from bridge.sessions import Session
    from bridge.tools.arguments import Args
    from bridge.tools.registry import Tool

TARGET_WAIT_SECONDS = 5
LAST_STEP_SECONDS = 0.3
# The extension gives up this much sooner than the bridge, so that its more exact error is the one seen.
MARGIN_SECONDS = 0.2


class Call:
    def __init__(self, hub: Hub, session: Session, tool: Tool, args: Args, default_timeout_ms: int) -> None:
        self.hub, self.session, self.tool, self.args = hub, session, tool, args
        self._explicit_timeout = args.timeout_ms
        limits = [limit for limit in (self._explicit_timeout, args.deadline_ms) if limit is not None]
        self.timeout_ms = min(limits, default=default_timeout_ms)
        margin = min(MARGIN_SECONDS, self.timeout_ms / 10_000)
        self._deadline = time.monotonic() + self.timeout_ms / 1000 - margin
        self._began = time.time()
        self._sent = False

    def seconds_left(self) -> float:
        """For work in the browser."""
        return self._deadline - time.monotonic()

    def timed_out(self) -> BridgeError:
        if not self._sent:
            outcome = "It never reached the page, as it was waiting for its browser or for earlier calls. Try again."
        elif self.tool.read_only:
            outcome = "The page may be busy. Try again with a longer `timeoutMs`, or reload or close the tab."
        else:
            outcome = "The action may have happened. Look before repeating it."
        return BridgeError("timeout", f"no answer within {self.timeout_ms} ms. {outcome}")

    async def browser(self, wanted: str | None, tab_id: int | None = None) -> Browser:
        browsers, session = self.hub.browsers, self.session
        if wanted is not None:
            return await browsers.named(wanted)
        known = [profile_id for profile_id, place in session.places.items() if tab_id in place.tabs]
        profile_id = known[0] if len(known) == 1 else session.browser
        browser = await (browsers.named(None) if profile_id is None else browsers.by_id(profile_id))
        # `tabs` lists the current profile, where the same number may be another tab.
        current = browsers.connected.get(session.browser or "", browser)
        if current is not browser and "error" not in await self.request(current, "checkAccess", {"tabId": tab_id}):
            raise BridgeError("ambiguous_browser", f"{browser} and {current} both have a tab {tab_id}. Pass `browser`.")
        return browser

    async def request(
        self, browser: Browser, command: str, args: dict[str, Any], timeout: float | None = None, **envelope: Any
    ) -> dict[str, Any]:
        """Send one command with the deadline, and return the whole answer, which may hold an error."""
        left = self.seconds_left()
        if timeout is not None:
            left = min(left, timeout)
        # Waiting for a target stops early enough to act on it, or to say what stood in the way.
        patience = left - min(LAST_STEP_SECONDS, left / 8)
        if not self._explicit_timeout:
            patience = min(patience, TARGET_WAIT_SECONDS)
        now = time.time()
        self._sent = True
        return await browser.request(
            {
                "command": command,
                "args": args,
                "session": self.session.key,
                "label": self.session.label,
                "tool": self.tool.name,
                "began": self._began * 1000,
                "deadline": (now + left) * 1000,
                "patience": (now + patience) * 1000,
                **envelope,
            }
        )

    async def send(self, browser: Browser, command: str, args: dict[str, Any] | None = None) -> Any:
        """Run a command that concerns no particular tab."""
        return result_of(await self.request(browser, command, args or {}))

    @asynccontextmanager
    async def tab(self, wanted: str | None, tab_id: int | None, patience: float | None = None) -> AsyncIterator[Tab]:
        """The named tab or the current one, once the calls ahead of this one are done."""
        browser = await self.browser(wanted, tab_id)
        place = self.session.places.get(browser.id)
        if place and place.run != browser.profile.run and (tab_id is None or tab_id in place.tabs):
            # The same number may now be somebody else's tab.
            raise BridgeError("no_tab", f"{browser} was restarted, so this session's tabs are gone. Open a new one.")
        if tab_id is None:
            tab_id = place.current if place else None
        if tab_id is None:
            raise BridgeError("no_tab", "this session has no current tab. Use `open`, or pass a `tabId` from `tabs`.")
        tab = Tab(self, browser, tab_id)
        key = (browser.id, tab_id)
        if self.hub.queues.has_others(key, self.session.key):
            # Do not queue behind an owner only to be refused.
            await self.send(browser, "checkAccess", {"tabId": tab_id})
        async with self.hub.queues.turn(key, self.session.key, patience):
            yield tab
