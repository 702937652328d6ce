"""Turns what an agent typed into a URL. Whether it may be visited is for the extension to say."""

import ipaddress
import re
from urllib.parse import urlsplit

from bridge.shared.errors import BridgeError

# A colon followed by digits alone is a port, as in localhost:3000.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
# What browsers drop from a URL before they parse it.
_IGNORED = re.compile(r"^[\x00-\x20]+|[\x00-\x20]+$|[\t\r\n]")


def complete_url(typed: str) -> str:
    url = _IGNORED.sub("", typed)
    if _SCHEME.match(url) or url.lower().startswith("javascript:"):
        return url
    try:
        parts = urlsplit(url if url.startswith("//") else f"//{url}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or " " in host or host.startswith("."):
        raise BridgeError("invalid_argument", "`url` is not an address. Pass one such as https://example.com/page.")
    plain = port != 443 and (port is not None or _is_local(host))
    return f"{'http' if plain else 'https'}://{url.removeprefix('//')}"


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".localhost")
