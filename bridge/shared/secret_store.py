"""Named secrets. `secrets.json` lists them; a value is in the system's keyring or, without one, in that file."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field, ValidationError

from bridge.shared.errors import BridgeError
from bridge.shared.home import home, local_dir, make_private_dir, retry_while_locked, write_private
from bridge.shared.reply import to_json

if TYPE_CHECKING:
    from pyotp import TOTP

KEYRING_SERVICE = "browser-bridge"
# Anything shorter is part of too many texts to be masked.
SHORTEST_VALUE = 4
LONGEST_VALUE = 1000

_NAME = re.compile(r"\w[\w.@-]{0,63}")
_SITE = re.compile(r"(?:https?://)?(?:\*\.)?(?P<host>[^\s/:@*?#\\\[\]]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?(?:/.*)?")
_HOST_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")


class StoredSecret(BaseModel):
    sites: list[str]
    totp: bool = False
    # For HTTP authentication.
    user: str | None = None
    # None if the keyring has it.
    value: str | None = Field(None, repr=False)


class _SecretsFile(BaseModel):
    version: Literal[1] = 1
    secrets: dict[str, StoredSecret] = {}


def secrets_path() -> Path:
    return local_dir() / "secrets.json"


def stored_secrets() -> dict[str, StoredSecret]:
    try:
        return _SecretsFile.model_validate_json(retry_while_locked(secrets_path().read_bytes)).secrets
    except FileNotFoundError:
        return {}
    except ValidationError:
        # The validation error would quote the file.
        message = f"{secrets_path()} is damaged, or from a newer release. Upgrade, or remove it and set them again."
        raise BridgeError("invalid_argument", message) from None


def find_secret(name: str) -> StoredSecret:
    secrets = stored_secrets()
    if name not in secrets:
        raise BridgeError(
            "invalid_argument",
            f"there is no secret {to_json(name[:64])}; there are {to_json(sorted(secrets))}. "
            "The user adds one with `browser-bridge secret set NAME --site HOST`.",
        )
    return secrets[name]


def read_value(name: str, secret: StoredSecret) -> str:
    """The password or the seed. This blocks while a locked keyring asks the person."""
    if secret.value is not None:
        return secret.value
    import keyring

    with _keyring_errors():
        value = keyring.get_password(KEYRING_SERVICE, _account(name))
    if value is None:
        raise BridgeError("not_found", f"the keyring no longer has {to_json(name)}. The user has to set it again.")
    return value


def describe_secret(name: str, sites: list[str], *, totp: bool, user: str | None) -> StoredSecret:
    """Checks all but the value, so that nobody types a password in vain."""
    if not _NAME.fullmatch(name):
        raise BridgeError("invalid_argument", "a name is up to 64 letters, digits and `_.@-`. Choose another.")
    if user is not None and (totp or not user or ":" in user):
        raise BridgeError("invalid_argument", "--user is a name without a colon, and goes with a password. Correct it.")
    return StoredSecret(sites=list(dict.fromkeys(map(_site_pattern, sites))), totp=totp, user=user)


def set_secret(name: str, secret: StoredSecret, value: str) -> StoredSecret:
    if secret.totp:
        totp_of(value)
    elif not (SHORTEST_VALUE <= len(value) <= LONGEST_VALUE and re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]+", value)):
        raise BridgeError(
            "invalid_argument",
            f"a password is one line of {SHORTEST_VALUE} to {LONGEST_VALUE} characters. Nothing was stored.",
        )
    with _editing() as secrets:
        secrets[name] = secret if _put_in_keyring(name, value) else secret.model_copy(update={"value": value})
        return secrets[name]


def remove_secret(name: str) -> None:
    import keyring.errors

    with _editing() as secrets:
        if find_secret(name).value is None:
            with _keyring_errors(), suppress(keyring.errors.PasswordDeleteError):
                keyring.delete_password(KEYRING_SERVICE, _account(name))
        del secrets[name]


def totp_of(seed: str) -> "TOTP":
    """`seed` is as a site shows it: base32 in groups, or the `otpauth:` address in its QR code."""
    import pyotp

    seed = seed.strip()
    with suppress(ValueError):
        otp = pyotp.parse_uri(seed) if seed.startswith("otpauth:") else pyotp.TOTP(re.sub(r"[\s-]", "", seed))
        if isinstance(otp, pyotp.TOTP) and otp.interval > 0 and otp.byte_secret():
            return otp
    raise BridgeError("invalid_argument", "a TOTP seed is base32 text or an otpauth://totp/ address. Copy it again.")


def _site_pattern(text: str) -> str:
    if (site := _SITE.fullmatch(text.strip().lower())) and int(site["port"] or 1) in range(1, 65536):
        port = f":{int(site['port'])}" if site["port"] else ""
        with suppress(ValueError):
            if site["host"].startswith("["):
                return f"[{ipaddress.IPv6Address(site['host'][1:-1])}]{port}"
            # The extension's URL parser encodes an international name, by newer rules than Python's.
            if _HOST_NAME.fullmatch(site["host"].rstrip(".").encode("idna").decode()):
                return site["host"].rstrip(".") + port
    raise BridgeError("invalid_argument", f"{to_json(text)} is not one site. Pass a host such as example.com.")


def _account(name: str) -> str:
    """Two homes may each have a secret of one name."""
    return f"{name} in {home()}"


def _put_in_keyring(name: str, value: str) -> bool:
    import keyring.errors

    with _keyring_errors(), suppress(keyring.errors.NoKeyringError):
        keyring.set_password(KEYRING_SERVICE, _account(name), value)
        # One that was switched off takes a value and keeps nothing.
        return keyring.get_password(KEYRING_SERVICE, _account(name)) == value
    return False


@contextmanager
def _keyring_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has errors of its own.
        message = f"the system's keyring refused ({type(error).__name__}). The user has to unlock it; then try again."
        raise BridgeError("unsupported", message) from None


@contextmanager
def _editing() -> Iterator[dict[str, StoredSecret]]:
    from filelock import FileLock

    with FileLock(make_private_dir(local_dir()) / "secrets.lock"):
        secrets = stored_secrets()
        yield secrets
        write_private(secrets_path(), _SecretsFile(secrets=secrets).model_dump_json(indent=2).encode())
