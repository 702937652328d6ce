"""Where sessions and browsers meet: runs a tool call, and releases the sessions that are over."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import Any, cast

from bridge.journal.step import Step, session_key
from bridge.protocol import commands, listening
from bridge.protocol.declaration import Message
from bridge.protocol.socket_messages import EventMessage, Request
from bridge.results.masking import Secrets
from bridge.results.profiles import profile_row
from bridge.server.browser import ConnectedBrowser
from bridge.server.browsers import Browsers
from bridge.server.call import ServerCall
from bridge.server.queues import TabQueues
from bridge.server.sessions import Session, Sessions
from bridge.server.steps import Steps
from bridge.server.subscriptions import Subscriptions
from bridge.shared import limits
from bridge.shared.errors import BridgeError, internal_error
from bridge.shared.home import local_dir
from bridge.shared.reply import Reply
from bridge.shared.settings import Settings
from bridge.tools.arguments import Args
from bridge.tools.registry import Tool, find_tool

RELEASE_SECONDS = 3

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sessions = Sessions(local_dir() / "sessions.json")
        self.browsers = Browsers(self.sessions.saved.browsers)
        self.queues = TabQueues()
        self.steps = Steps(self.browsers, keeps_journal=settings.journal)
        self.subscriptions = Subscriptions()
        self.stopping = asyncio.Event()

    def stop(self) -> None:
        """Ends the requests that clients hold open."""
        self.stopping.set()
        self.subscriptions.close()

    async def call(self, session_id: str, name: str, arguments: dict[str, Any], default_timeout_ms: int) -> Reply:
        started = time.monotonic()
        call = None
        step, outcome = Step(session_key(session_id), ""), "cancelled"
        session = None
        try:
            session = self.sessions.get(session_id)
            step.host = session.label
            tool = find_tool(name)
            step.tool = tool.name
            args = tool.parse(arguments)
            self.steps.take_arguments(step, args)
            call = ServerCall(self.browsers, self.sessions, self.queues, session, tool, args, default_timeout_ms)
            call.step, call.publish_step = step, partial(self.steps.publish, step, session)
            reply = await self._run(session, tool, args, call)
            outcome = "ok"
            log.debug("%s took %.1f ms", name, (time.monotonic() - started) * 1000)
        except BridgeError as error:
            # Only the code is logged: arguments and messages can hold what a person typed or saw.
            log.debug("%.40r failed with %s", name, error.code)
            reply, outcome = Reply.of_error(error), error.code
        except Exception as error:
            reply, outcome = Reply.of_error(internal_error(error, "Nothing was done.")), "internal"
        finally:
            step.end(outcome)
            self.steps.publish(step, session)
        if call:
            recorded = call.state.history.add(step, reply, call.state.secrets)
            reply.step = recorded if args.with_step else None
        if call and args.warnings:
            reply.warnings = call.take_warnings()
        if call and args.with_url and call.tab_key and call.url is not None:
            reply.tab = {"browser": call.tab_key[0], "tabId": call.tab_key[1], "url": call.url}
        return reply

    async def _run(self, session: Session, tool: Tool, args: Args, call: ServerCall) -> Reply:
        if (waiting := len(session.calls)) >= limits.CALLS_PER_SESSION:
            raise BridgeError("busy", f"this session has {waiting} calls waiting. Let some finish first.")
        deadline = asyncio.timeout(call.timeout_ms / 1000)
        session.calls.add(deadline)
        try:
            async with deadline:
                if session.auto_launch and session.browser is None:
                    await self.browsers.all(session.auto_launch)
                return await tool.handler(call, args)
        except TimeoutError:
            if deadline in session.calls:
                raise call.timed_out() from None
            message = f"the session was released during the call. {call.outcome} `open` a new tab."
            raise BridgeError("no_tab", message) from None
        except BridgeError:
            raise
        except Exception as error:
            raise internal_error(error, call.outcome) from None
        finally:
            session.calls.discard(deadline)
            session.seen_at = time.monotonic()

    async def serve(self, browser: ConnectedBrowser) -> None:
        browser.post({"ready": True})
        for key in browser.profile["owners"]:
            if key in self.sessions.saved.ended:
                release = _request(key, commands.RELEASE_SESSION({"close": self.sessions.saved.ended[key]}))
                browser.post({**release, "id": 0})
            else:
                # An owner that we do not know keeps its tabs until it has been idle: ownership fails closed.
                self.sessions.adopt(key)
        log.info("%s connected", browser)
        with self.browsers.connection_of(browser):
            self.sessions.saved.browsers = list(self.browsers.connected)
            self.sessions.save()
            await browser.serve(self._publish)
        log.info("%s disconnected", browser)

    def _publish(self, message: EventMessage) -> None:
        event = message["event"]
        session = self.sessions.saved.sessions.get(event["session"])
        secrets = session.state.secrets if session else Secrets()
        secrets.learn(message.get("secrets", {}))
        # An event's own fields say whose it is and of what kind. Whatever comes from a page is nested.
        fields = cast(dict[str, Any], event)
        fields.update({name: secrets.mask(value) for name, value in fields.items() if isinstance(value, dict)})
        if event["kind"] in ("console", "dialog", "load", "request") and not self.subscriptions.has_any(
            event["session"]
        ):
            # The script that asked for it has ended without saying so.
            removal = _request(event["session"], listening.REMOVE_LISTENERS({"tabId": event["tabId"]}))
            if browser := self.browsers.connected.get(event.get("browser", "")):
                browser.post({**removal, "id": 0})
        self.subscriptions.publish(event)

    async def release(self, session: Session, *, close: bool) -> None:
        # A queued action would otherwise lease the tab again.
        while session.calls:
            if not (deadline := session.calls.pop()).expired():
                deadline.reschedule(0)
        self.sessions.end(session, close=close)
        release = commands.RELEASE_SESSION({"close": close, "continues": session.presences > 0})
        await self._tell_browsers(_request(session.key, release))

    async def answer_request(self, session: Session, message: str, *, done: bool) -> None:
        """Pass on what the person answered to `request_human` in the MCP host."""
        await self._tell_browsers(_request(session.key, commands.ANSWER_REQUESTS({"done": done, "message": message})))

    async def _tell_browsers(self, request: Request) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(RELEASE_SECONDS):
                requests = [browser.request(request) for browser in self.browsers.connected.values()]
                await asyncio.gather(*requests, return_exceptions=True)

    async def release_ended_sessions(self) -> None:
        while True:
            await asyncio.sleep(1)
            await asyncio.gather(
                *(self.release(session, close=session.close_on_exit) for session in self.sessions if session.is_over())
            )

    def status(self) -> dict[str, Any]:
        return {
            "browsers": [
                profile_row(browser.profile)
                | {
                    "extensionVersion": browser.profile["extensionVersion"],
                    "store": browser.profile.get("store", False),
                }
                for browser in self.browsers.connected.values()
            ],
            "sessions": [
                {"key": one.key, "label": one.label, "live": bool(one.presences), "calls": len(one.calls)}
                for one in self.sessions
            ],
            "refused": self.browsers.refusals(),
        }


def _request(session_key: str, command: Message[None]) -> Request:
    deadline = (time.time() + RELEASE_SECONDS) * 1000
    return {"command": command.name, "session": session_key, "args": command.args, "deadline": deadline}
