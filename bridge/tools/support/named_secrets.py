"""Turns the name of a secret into what the extension enters. Whether it may go there is for the extension to say."""

import asyncio
import time

from bridge.protocol.values import NamedSecret
from bridge.shared import secret_store
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.tools.arguments import InputFields

# A code with less time left than this would be out of date by the time that it is sent.
FRESH_CODE_SECONDS = 2


def secret_rows() -> list[dict[str, object]]:
    return [
        {"name": name, "sites": secret.sites, "kind": "totp" if secret.totp else "password"}
        | ({"user": secret.user} if secret.user else {})
        for name, secret in sorted(secret_store.stored_secrets().items())
    ]


async def secret_to_enter(name: str | None, args: InputFields) -> NamedSecret | None:
    if name is None:
        return None
    if args.input_mode == "trusted":
        # Real keys go to whichever frame has the focus when they arrive.
        raise BridgeError("unsupported", "a secret is entered only with DOM input. Leave `inputMode` out.")
    if args.until and args.until.js:
        raise BridgeError("invalid_argument", "`js` cannot run where a secret is entered. Wait for a text or a URL.")
    return await _resolve(name, secret_store.find_secret(name))


async def credentials(name: str) -> NamedSecret:
    """For HTTP authentication."""
    stored = secret_store.find_secret(name)
    if stored.user is None:
        remedy = "The user has to set it again with `--user NAME`."
        raise BridgeError("invalid_argument", f"the secret {to_json(name)} has no user name. {remedy}")
    return {**await _resolve(name, stored), "user": stored.user}


async def _resolve(name: str, stored: secret_store.StoredSecret) -> NamedSecret:
    value = await asyncio.to_thread(secret_store.read_value, name, stored)
    if stored.totp:
        totp = secret_store.totp_of(value)
        if (left := totp.interval - time.time() % totp.interval) < FRESH_CODE_SECONDS:
            await asyncio.sleep(left + 0.05)
        value = totp.now()
    return {"name": name, "value": value, "sites": stored.sites, "isCode": stored.totp}


def check_one_given(argument: str, text: object, secret: str | None) -> None:
    if (text is None) == (secret is None):
        raise ValueError(f"it needs either the argument {to_json(argument)} or {to_json('secret')}")
