"""The HTTP routes."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from bridge.protocol.subscription import Subscription
from bridge.server.authentication import AuthenticationMiddleware
from bridge.server.handshake import ExtensionEndpoint
from bridge.server.hub import Hub
from bridge.server.pairing import PairingCodes
from bridge.server.session_socket import SessionSocket
from bridge.server.sessions import Session
from bridge.server.site_limits import add_limit, limit_in
from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.families import FAMILIES
from bridge.shared.proofs import prove
from bridge.shared.reply import Reply
from bridge.shared.version import own_build
from bridge.tools.registry import PREFIX, listing


def create_app(hub: Hub, stop: Callable[[], None]) -> ASGIApp:
    async def health(request: Request) -> Response:
        body: dict[str, object] = {"name": "browser-bridge", **own_build().to_wire()}
        body |= {"sessionSocket": True, "limitsSites": True}
        if nonce := request.query_params.get("nonce"):
            body["proof"] = prove(hub.settings, "health", nonce)
        return _json(body)

    async def list_tools(_request: Request) -> Response:
        return _json({"tools": listing()})

    def described_session(request: HTTPConnection) -> Session:
        session = hub.sessions.get(_session_id(request))
        if (limit := limit_in(request.query_params)) and add_limit(session.limits, limit):
            hub.sessions.save()
        session.label = request.query_params.get("label", session.label)[:80]
        if close := request.query_params.get("close"):
            session.close_on_exit = close == "true"
        session.keeps_journal = request.query_params.get("journal") != "false"
        session.auto_launch = next((one for one in FAMILIES if one == request.query_params.get("launch")), None)
        return session

    async def call(request: HTTPConnection, tool: str, arguments: dict[str, Any]) -> Reply:
        described_session(request)
        timeout_ms = request.headers.get("browser-timeout-ms", "")
        return await hub.call(
            _session_id(request),
            tool.removeprefix(PREFIX),
            arguments,
            int(timeout_ms) if timeout_ms.isdecimal() and len(timeout_ms) < 10 else hub.settings.timeout_ms,
        )

    async def session_socket(socket: WebSocket) -> None:
        async def call_with(tool: str, body: bytes) -> Reply:
            try:
                return await call(socket, tool, _parse_object(body))
            except HTTPException as error:
                raise BridgeError("invalid_argument", error.detail) from None

        await SessionSocket(socket, call_with, lambda: subscribe(socket)).serve()

    def subscribe(request: HTTPConnection) -> AbstractContextManager[Subscription]:
        return hub.subscriptions.subscribe(described_session(request).key)

    async def call_tool(request: Request) -> Response:
        # Starlette lets a handler run on after its client has left; a cancelled call must stop.
        work = asyncio.ensure_future(call(request, request.path_params["name"], await _json_object(request)))
        disconnect = asyncio.ensure_future(request.receive())
        disconnect.add_done_callback(lambda _: work.cancel())
        try:
            return _json((await work).to_wire())
        except asyncio.CancelledError:
            return _reply_error(BridgeError("disconnected", "the call was cut short; it may have happened. Check."))
        finally:
            disconnect.cancel()

    async def presence(request: Request) -> Response:
        """Held open by a client for its lifetime, so that the bridge notices when it is killed."""
        session = described_session(request)

        async def stay() -> AsyncIterator[bytes]:
            with hub.sessions.presence(session):
                yield b"{}"
                await hub.stopping.wait()

        return StreamingResponse(stay())

    async def events(request: Request) -> Response:
        """The events of the session's tabs, one JSON object a line. Those after the headers are never missed."""
        stack = ExitStack()
        subscription = stack.enter_context(subscribe(request))

        async def lines() -> AsyncIterator[str]:
            with stack:
                async for event in subscription:
                    yield json.dumps(event, separators=(",", ":")) + "\n"

        return StreamingResponse(lines(), media_type="application/x-ndjson", background=BackgroundTask(stack.close))

    async def release(request: Request) -> Response:
        if session := hub.sessions.find(_session_id(request)):
            await hub.release(session, close=session.close_on_exit or request.query_params.get("close") == "true")
        return _json({"released": True})

    async def answer_request(request: Request) -> Response:
        """The person's answer to `request_human`, given in the MCP host. It is a route so that no tool can give it."""
        answer = await _json_object(request)
        if session := hub.sessions.find(_session_id(request)):
            await hub.answer_request(session, str(answer.get("message")), done=answer.get("done") is True)
        return _json({})

    async def status(_request: Request) -> Response:
        return _json({"pid": os.getpid(), **own_build().to_wire(), "port": hub.settings.port, **hub.status()})

    async def shut_down(_request: Request) -> Response:
        hub.stop()
        stop()
        return _json({"pid": os.getpid()})

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        releasing = asyncio.create_task(hub.release_ended_sessions())
        yield
        releasing.cancel()

    pairing = PairingCodes(hub.settings)
    app = Starlette(
        routes=[
            Route("/v1/tools/{name}", call_tool, methods=["POST"]),
            Route("/health", health),
            Route("/v1/tools", list_tools),
            Route("/v1/session", release, methods=["DELETE"]),
            Route("/v1/session/presence", presence),
            Route("/v1/session/events", events),
            Route("/v1/session/answer", answer_request, methods=["POST"]),
            Route("/v1/status", status),
            Route("/v1/stop", shut_down, methods=["POST"]),
            Route("/v1/pairing-code", pairing.issue, methods=["POST"]),
            Route("/v1/pair", pairing.redeem, methods=["POST"]),
            WebSocketRoute("/v1/session/socket", session_socket),
            WebSocketRoute("/v1/extension", ExtensionEndpoint(hub).accept),
        ],
        exception_handlers={
            BridgeError: lambda _request, error: _reply_error(error),
            HTTPException: lambda _request, error: _json({"error": error.detail}, error.status_code),
            ClientDisconnect: lambda _request, _error: Response(status_code=400),
        },
        lifespan=lifespan,
    )
    return AuthenticationMiddleware(app, hub.settings)


def _json(body: object, status: int = 200) -> Response:
    return Response(json.dumps(body, separators=(",", ":")), status, media_type="application/json")


def _reply_error(error: BridgeError) -> Response:
    return _json(Reply.of_error(error).to_wire())


def _session_id(request: HTTPConnection) -> str:
    return request.headers.get("browser-session", "")


async def _json_object(request: Request) -> dict[str, Any]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            break
    return _parse_object(body)


def _parse_object(body: bytes | bytearray) -> dict[str, Any]:
    if len(body) > limits.REQUEST_BYTES:
        raise BridgeError("too_large", f"the request is over {limits.REQUEST_BYTES} bytes. Send less at a time.")
    too_deep = BridgeError("too_large", f"the request nests over {limits.REQUEST_DEPTH} levels deep. Flatten it.")
    try:
        arguments = json.loads(body or b"{}")
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise HTTPException(400, f"The body is not JSON: {error}. Send the arguments as a JSON object.") from None
    if not isinstance(arguments, dict):
        raise HTTPException(400, "The body is not a JSON object. Send the arguments as one, such as {}.")
    if _nests_deeper(arguments, limits.REQUEST_DEPTH):
        raise too_deep
    return arguments


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in items)
