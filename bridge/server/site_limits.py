"""The limits that a client's SITES and READ_SITES put on its session. They are only ever added to."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from bridge.protocol.socket_messages import SiteLimit
from bridge.shared.errors import BridgeError
from bridge.shared.site_patterns import SitePatterns

_MOST_LIMITS = 16

_parse_patterns = TypeAdapter[list[str]](SitePatterns).validate_json


def limit_in(query: Mapping[str, str]) -> SiteLimit | None:
    """The limit that a request brings, if any."""
    if "sites" not in query and "readSites" not in query:
        return None
    try:
        sites, read_sites = (_parse_patterns(query.get(name, "[]")) for name in ("sites", "readSites"))
    except ValidationError as error:
        message = f'`sites` and `readSites` are JSON lists, such as ["example.com"]: {error.errors()[0]["msg"]}.'
        raise BridgeError("invalid_argument", f"{message} Nothing was done.") from None
    return {"sites": sites, "readSites": read_sites, "evaluate": query.get("evaluate") == "true"}


def add_limit(limits: list[SiteLimit], limit: SiteLimit) -> bool:
    """Whether it is new."""
    if limit in limits:
        return False
    if len(limits) >= _MOST_LIMITS:
        raise BridgeError("busy", f"this session has had {_MOST_LIMITS} different lists of sites. Start another.")
    limits.append(limit)
    return True
