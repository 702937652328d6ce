"""Gives the token to an extension that knows a one-time code. background/connection/pairing-code.js is the other half.

Neither the code nor the token is sent. Each side proves the code with a key derived from it, which also encrypts the
token. A program on the port gets one proof and can guess at it offline, so the code has 60 bits and a guess is slow.
"""

import hashlib
import hmac
import json
import secrets
import time
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bridge.shared import limits
from bridge.shared.settings import DEFAULT_PORT, Settings

# Crockford's base 32, which has no two characters that look alike.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUPS, _GROUP_CHARS = 3, 4
_ITERATIONS = 200_000


@dataclass
class _Code:
    text: str
    # On the wall clock, which also runs while the computer sleeps.
    expires_at: float
    guesses_left: int = limits.PAIRING_GUESSES


class PairingCodes:
    """One code is valid at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._code: _Code | None = None

    async def issue(self, _request: Request) -> Response:
        groups = ["".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_CHARS)) for _ in range(_GROUPS)]
        self._code = _Code("".join(groups), time.time() + limits.PAIRING_CODE_SECONDS)
        if self._settings.port != DEFAULT_PORT:
            groups.append(str(self._settings.port))
        return JSONResponse({"code": "-".join(groups), "seconds": limits.PAIRING_CODE_SECONDS})

    async def redeem(self, request: Request) -> Response:
        nonce, proof = await _read_guess(request)
        # Nothing is awaited from here on, so guesses that arrive together are counted one by one.
        code = self._code
        if not code or not code.guesses_left or time.time() > code.expires_at:
            raise HTTPException(410, "No code is valid. Run `browser-bridge pair` for a new one.")
        code.guesses_left -= 1
        # With the port in the key, a program on another port cannot pass a request on.
        key = _derive(code.text.encode(), f"pair\n{self._settings.port}\n{nonce}", iterations=_ITERATIONS)
        if not hmac.compare_digest(proof.encode(errors="replace"), _derive(key, "extension").hex().encode()):
            raise HTTPException(403, "That is not the code.")
        self._code = None
        token = self._settings.token.get_secret_value().encode()
        encrypted = bytes(a ^ b for a, b in zip(token, _derive(key, "token", len(token)), strict=True)).hex()
        return JSONResponse({"token": encrypted, "proof": _derive(key, f"bridge\n{encrypted}").hex()})


def _derive(secret: bytes, salt: str, length: int = 32, iterations: int = 1) -> bytes:
    return hashlib.pbkdf2_hmac("sha256", secret, salt.encode(errors="replace"), iterations, length)


async def _read_guess(request: Request) -> tuple[str, str]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.PAIRING_REQUEST_BYTES:
            raise HTTPException(413, f"The body is over {limits.PAIRING_REQUEST_BYTES} bytes.")
    try:
        guess = json.loads(body)
        return str(guess["nonce"]), str(guess["proof"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HTTPException(400, "The body is not a JSON object with `nonce` and `proof`.") from None
