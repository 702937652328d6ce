"""The server's side of one tool call: which browser and tab it means, and how far it has got."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, cast

from bridge.journal.step import Step
from bridge.protocol import commands
from bridge.protocol.declaration import Message
from bridge.protocol.socket_messages import Answer, Request
from bridge.server.browser import ConnectedBrowser, ConnectionLost
from bridge.server.browsers import Browsers
from bridge.server.queues import TabQueues
from bridge.server.sessions import Session, Sessions
from bridge.server.steps import learn_from_answer
from bridge.shared.errors import BridgeError
from bridge.tools.arguments import PLAYWRIGHT, Args, OvertakeFields
from bridge.tools.call import TARGET_WAIT_SECONDS, Browser, Call, TabUse
from bridge.tools.registry import Tool
from bridge.tools.tab import require_current

LAST_STEP_SECONDS = 0.3
# Time for the action ahead to reach the extension, which then holds the overtaking call back for as long as it must.
OVERTAKE_SECONDS = 0.05
# Time for the code of a call that yields its turn to reach the page.
YIELD_SECONDS = 0.1


class ServerCall(Call):
    def __init__(
        self,
        browsers: Browsers,
        sessions: Sessions,
        queues: TabQueues,
        session: Session,
        tool: Tool,
        args: Args,
        default_timeout_ms: int,
    ) -> None:
        limits = [limit for limit in (args.timeout_ms, args.deadline_ms) if limit is not None]
        timeout_ms = min(limits, default=default_timeout_ms)
        super().__init__(tool.name, session.state, timeout_ms, acts=not tool.read_only, bare=tool.json or args.is_quiet)
        self.step = Step(session.key, session.label, tool.name)
        self._browsers, self._sessions, self._queues, self._session = browsers, sessions, queues, session
        self._has_own_timeout = args.timeout_ms is not None
        # A quiet action is not sent as `bare`, because a released extension would then keep its notices.
        self._answers_json = tool.json
        self._may_overtake = isinstance(args, OvertakeFields) and args.may_overtake
        self._max_hold = YIELD_SECONDS if isinstance(args, OvertakeFields) and args.yields_turn else None
        self._began = time.time()
        # A command other than the access check has gone out.
        self._reached_page = False
        # A command that changes something has gone out.
        self._may_have_acted = False
        self.publish_step: Callable[[], None] = lambda: None

    @property
    def outcome(self) -> str:
        """What an error should say about the action."""
        if self._may_have_acted:
            return "The action may have happened. Look before repeating it."
        return "Nothing was done." if self.acts else "Nothing was changed."

    def timed_out(self) -> BridgeError:
        if self._may_have_acted:
            outcome = self.outcome
        elif self._reached_page:
            outcome = "The page may be busy. Try again with a longer `timeoutMs`, or reload or close the tab."
        else:
            outcome = "It never reached the page, as it was waiting for its browser or for earlier calls. Try again."
        return BridgeError("timeout", f"no answer within {self.timeout_ms} ms. {outcome}")

    async def request(
        self,
        browser: Browser,
        command: Message[Any],
        *,
        timeout: float | None = None,
        use: TabUse | None = None,
    ) -> Answer:
        connected = cast(ConnectedBrowser, browser)
        left = self.seconds_left() if timeout is None else min(self.seconds_left(), timeout)
        # Waiting for a target stops early enough to act on it, or to say what stood in the way.
        target_wait = left - min(LAST_STEP_SECONDS, left / 8)
        if not self._has_own_timeout:
            target_wait = min(target_wait, TARGET_WAIT_SECONDS)
        now = time.time()
        request: Request = {
            "command": command.name,
            "args": command.args,
            "session": self._session.key,
            "label": self._session.label,
            "tool": self.tool_name,
            "began": self._began * 1000,
            "deadline": (now + left) * 1000,
            "patience": (now + target_wait) * 1000,
        }

        if self._session.limits:
            require_current(browser, ["SITES"])
            request["limits"] = self._session.limits
        if use:
            request.update({"tabId": use["tabId"], "acts": use["acts"], "bare": self._answers_json})
        if self._may_overtake:
            request["mayOvertake"] = True

        def receive(answer: Answer) -> Answer:
            answer = self.state.secrets.mask_answer(command.name, answer)
            if use:
                self.state.notices.add((browser.id, use["tabId"]), answer.get("notices", ()))
                learn_from_answer(self.step, answer)
                self.state.sites[browser.id, use["tabId"]] = self.step.landed or self.step.site
                if self.step.ended:
                    # The answer to a cancelled command still names its target.
                    self.publish_step()
            return answer

        connected.check_connected()
        self._begin_step(browser, use)
        self._reached_page |= command.name != commands.CHECK_ACCESS.name
        self._may_have_acted |= (use["acts"] if use else self.acts) and not command.read_only
        try:
            return await connected.request(request, receive)
        except ConnectionLost:
            raise BridgeError("disconnected", f"{browser} disconnected during the call. {self.outcome}") from None

    def _begin_step(self, browser: Browser, use: TabUse | None) -> None:
        step = self.step
        is_first, step.browser = step.browser is None, browser.id
        if use:
            step.tab_id = use["tabId"]
            step.expected_site = self.state.sites.get((browser.id, use["tabId"]), "")
        if is_first:
            self.publish_step()

    async def browsers(self) -> list[Browser]:
        return [*await self._browsers.all()]

    async def browser(self, wanted: str | None, tab_id: int | None = None) -> Browser:
        browsers, session = self._browsers, self._session
        if wanted is not None:
            return await browsers.named(wanted)
        known = [profile_id for profile_id, place in session.places.items() if tab_id in place.tabs]
        profile_id = known[0] if len(known) == 1 else session.browser
        browser = await (browsers.named(None) if profile_id is None else browsers.by_id(profile_id))
        # `tabs` lists the current profile, where the same number may be another tab.
        current = browsers.connected.get(session.browser or "", browser)
        if current is browser or tab_id is None:
            return browser
        if "error" not in await self.request(current, commands.CHECK_ACCESS({"tabId": tab_id})):
            raise BridgeError("ambiguous_browser", f"{browser} and {current} both have a tab {tab_id}. Pass `browser`.")
        return browser

    async def relaunch(self, wanted: str | None) -> Browser | None:
        return await self._browsers.relaunch(wanted or self._session.browser)

    @asynccontextmanager
    async def turn(
        self, wanted: str | None, tab_id: int | None, max_wait: float | None
    ) -> AsyncIterator[tuple[Browser, int]]:
        browser = await self.browser(wanted, tab_id)
        if self.was_restarted(browser) and (tab_id is None or tab_id in self._session.places[browser.id].tabs):
            # The same number may now be somebody else's tab.
            raise BridgeError("no_tab", f"{browser} was restarted, so this session's tabs are gone. Open a new one.")
        if tab_id is None:
            tab_id = self.current_tab(browser)
        if tab_id is None:
            raise BridgeError("no_tab", "this session has no current tab. Use `open`, or pass a `tabId` from `tabs`.")
        key = (browser.id, tab_id)
        if self._queues.has_others(key, self._session.key):
            # Do not queue behind an owner only to be refused.
            await self.send(browser, commands.CHECK_ACCESS({"tabId": tab_id}))
        if self._may_overtake and PLAYWRIGHT in browser.profile["capabilities"]:
            max_wait = OVERTAKE_SECONDS
        async with self._queues.turn(key, self._session.key, max_wait, self._max_hold):
            yield browser, tab_id

    def current_tab(self, browser: Browser) -> int | None:
        place = self._session.places.get(browser.id)
        return place.current if place else None

    def make_current(self, browser: Browser, tab_id: int) -> None:
        self._sessions.make_current(self._session, browser.id, browser.profile["run"], tab_id)

    def forget_tab(self, browser: Browser, tab_id: int) -> None:
        self.state.sites.pop((browser.id, tab_id), None)
        self.state.traces.pop((browser.id, tab_id), None)
        self._sessions.forget_tab(self._session, browser.id, tab_id)

    def was_restarted(self, browser: Browser) -> bool:
        place = self._session.places.get(browser.id)
        return place is not None and place.run != browser.profile["run"]

    def forget_earlier_run(self, browser: Browser) -> None:
        if self.was_restarted(browser):
            del self._session.places[browser.id]
