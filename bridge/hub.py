"""Where sessions and browsers meet: runs a tool call, and releases the sessions that are over."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

from bridge import limits
from bridge.browser import Browser
from bridge.browsers import Browsers
from bridge.call import Call
from bridge.errors import BridgeError
from bridge.home import local_dir
from bridge.queues import TabQueues
from bridge.reply import Reply
from bridge.sessions import Session, Sessions
from bridge.settings import Settings
from bridge.tools.registry import find_tool

RELEASE_SECONDS = 3

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sessions = Sessions(local_dir() / "sessions.json")
        self.browsers = Browsers(self.sessions.saved.browsers)
        self.queues = TabQueues()
        self.stopping = asyncio.Event()

    async def call(self, session_id: str, name: str, arguments: dict[str, Any], default_timeout_ms: int) -> Reply:
        started = time.monotonic()
        try:
            tool = find_tool(name)
            args = tool.parse(arguments)
            call = Call(self, self.sessions.get(session_id), tool, args, default_timeout_ms)
            reply = await self._run(call)
        except BridgeError as error:
            # Only the code is logged: arguments and messages can hold what a person typed or saw.
            log.debug("%.40r failed with %s", name, error.code)
            return Reply.of_error(error)
        except Exception:
            log.exception("%.40r broke", name)
            message = "the bridge hit a fault of its own, and an action may have happened. Report it with bridge.log."
            return Reply.of_error(BridgeError("disconnected", message))
        log.debug("%s took %.1f ms", name, (time.monotonic() - started) * 1000)
        return reply

    async def _run(self, call: Call) -> Reply:
        session = call.session
        if (waiting := len(session.calls)) >= limits.CALLS_PER_SESSION:
            raise BridgeError("busy", f"this session has {waiting} calls waiting. Let some finish first.")
        deadline = asyncio.timeout(call.timeout_ms / 1000)
        session.calls.add(deadline)
        try:
            async with deadline:
                if session.auto_launch and session.browser is None:
                    await self.browsers.all(session.auto_launch)
                return await call.tool.handler(call, call.args)
        except TimeoutError:
            if deadline in session.calls:
                raise call.timed_out() from None
            message = "the session was released during the call, and an action may have happened. `open` a new tab."
            raise BridgeError("no_tab", message) from None
        finally:
            session.calls.discard(deadline)
            session.seen_at = time.monotonic()

    async def serve(self, browser: Browser) -> None:
        browser.post({"ready": True})
        for key in browser.profile.owners:
            if key in self.sessions.saved.ended:
                browser.post({"id": 0, **_command("releaseSession", key, close=self.sessions.saved.ended[key])})
            else:
                # An owner that we do not know keeps its tabs until it has been idle: ownership fails closed.
                self.sessions.adopt(key)
        log.info("%s connected", browser)
        with self.browsers.holding(browser):
            self.sessions.saved.browsers = list(self.browsers.connected)
            self.sessions.save()
            await browser.serve()
        log.info("%s disconnected", browser)

    async def release(self, session: Session, *, close: bool) -> None:
        # A queued action would otherwise lease the tab again.
        while session.calls:
            if not (deadline := session.calls.pop()).expired():
                deadline.reschedule(0)
        self.sessions.end(session, close=close)
        await self._tell_browsers(_command("releaseSession", session.key, close=close))

    async def answer_request(self, session: Session, message: str, *, done: bool) -> None:
        """Pass on what the person answered to `request_human` in the MCP host."""
        await self._tell_browsers(_command("answerRequests", session.key, done=done, message=message))

    async def _tell_browsers(self, command: dict[str, Any]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(RELEASE_SECONDS):
                requests = [browser.request(command) for browser in self.browsers.connected.values()]
                await asyncio.gather(*requests, return_exceptions=True)

    async def reap_sessions(self) -> None:
        while True:
            await asyncio.sleep(1)
            await asyncio.gather(
                *(self.release(session, close=session.close_on_exit) for session in self.sessions if session.is_over())
            )

    def status(self) -> dict[str, Any]:
        return {
            "browsers": [browser.summary("extensionVersion") for browser in self.browsers.connected.values()],
            "sessions": [
                {"key": one.key, "label": one.label, "live": bool(one.presences), "calls": len(one.calls)}
                for one in self.sessions
            ],
            "refused": self.browsers.refusals(),
        }


def _command(name: str, key: str, **args: bool | str) -> dict[str, Any]:
    deadline = (time.time() + RELEASE_SECONDS) * 1000
    return {"command": name, "session": key, "args": args, "deadline": deadline}
