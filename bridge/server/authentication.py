"""Who may talk to the bridge. Runs before any route: Host, then Origin, then the token."""

import hmac

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.shared.settings import Settings

EXTENSION_ORIGINS = ("chrome-extension://", "moz-extension://")


class AuthenticationMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._hosts = {f"127.0.0.1:{settings.port}", f"localhost:{settings.port}"}
        self._token = settings.token.get_secret_value().encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            status, reason = refusal
            await JSONResponse({"error": reason}, status)(scope, receive, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        if headers.get("host", "").lower() not in self._hosts:
            return 403, "The Host header is not this bridge. Call it as 127.0.0.1 with its port."
        origin = headers.get("origin")
        if origin is not None and not origin.startswith(EXTENSION_ORIGINS):
            return 403, "Web pages may not call the bridge. Send no Origin header."
        # The socket proves the token by a challenge instead, and pairing proves a one-time code.
        if scope["path"] in (("/v1/extension",) if scope["type"] == "websocket" else ("/health", "/v1/pair")):
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.encode(), self._token):
            return 401, "The token is missing or wrong. Send `Authorization: Bearer <token from config.json>`."
        return None
