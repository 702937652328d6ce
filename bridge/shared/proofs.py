"""Proofs of knowing the token that do not reveal it. background/connection/handshake.js mirrors this."""

import hmac
from typing import Literal

from bridge.shared.settings import Settings

Purpose = Literal["health", "bridge", "extension"]


def prove(settings: Settings, purpose: Purpose, *nonces: str) -> str:
    # The purpose keeps one proof from serving as another; the port keeps another program from relaying the
    # challenge to the real bridge.
    message = "\n".join((purpose, str(settings.port), *nonces))
    return hmac.new(settings.token.get_secret_value().encode(), message.encode(errors="replace"), "sha256").hexdigest()


def is_proof(claim: object, settings: Settings, purpose: Purpose, *nonces: str) -> bool:
    return hmac.compare_digest(str(claim).encode(errors="replace"), prove(settings, purpose, *nonces).encode())
