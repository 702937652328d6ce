"""Patterns for the URLs that follow a step, in which `*` stands for a path segment that differs from run to run."""

import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote, urlsplit

from mcp_client.routines.parameters import Parameters
from mcp_client.routines.templates import escape, fill_url

_STEADY_SEGMENT = re.compile(r"[A-Za-z_.-]{0,30}|v\d")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def path_pattern(url: str, params: Parameters, entered: Collection[str] = ()) -> str:
    """A site makes segments from ids, and from the words that were `entered`."""
    values = [value for value in params.values.values() if "://" not in value]
    varying = [_words(text) for text in (*values, *entered)]
    given = {
        segment for value in params.values.values() if "://" in value for segment in urlsplit(value).path.split("/")
    }

    def is_steady(segment: str) -> bool:
        words = _words(segment)
        is_made_up = any(one and (words <= one or one <= words) for one in varying) or segment in given
        return not segment or (bool(_STEADY_SEGMENT.fullmatch(segment)) and not is_made_up)

    return "/".join(segment if is_steady(segment) else "*" for segment in (urlsplit(url).path or "/").split("/"))


def url_pattern(url: str, params: Parameters, entered: Collection[str] = ()) -> str:
    """It is only a path if the site comes from an argument."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return f"{parts.scheme}:"
    start, rest = params.url_start(url)
    if start:
        return start + (path_pattern(rest, params, entered) if rest.startswith("/") else "")
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    is_given = any(params.url_start(value)[0] and value.startswith(origin) for value in params.values.values())
    return ("" if is_given else escape(origin)) + path_pattern(url, params, entered)


def url_matches(pattern: str, args: Mapping[str, str], url: str) -> bool:
    wanted, actual = urlsplit(fill_url(pattern, args)), urlsplit(url)
    if wanted.scheme and not wanted.netloc:
        return wanted.scheme == actual.scheme
    if wanted.netloc and wanted.netloc.lower() != actual.netloc.rpartition("@")[2]:
        return False
    expected, segments = ([*map(unquote, path.rstrip("/").split("/"))] for path in (wanted.path, actual.path))
    return len(expected) == len(segments) and all(
        one in ("*", other) for one, other in zip(expected, segments, strict=True)
    )


def is_same_site(url: str, other: str) -> bool:
    """An application's API is often on another host of its domain."""
    one, two = ((urlsplit(address).hostname or "").split(".")[-2:] for address in (url, other))
    return one == two
