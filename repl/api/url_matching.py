"""Playwright's three ways to name URLs: a glob, a regular expression and a predicate."""

import re

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.shared.url_globs import glob_pattern
from repl.api.callbacks import Callback, call_back
from repl.api.matchers import JsRegex

UrlMatch = str | re.Pattern[str] | JsRegex | Callback

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_JAVASCRIPT_SYNTAX = re.compile(r"\\k<(\w+)>|\\.|\(\?<(?![=!])|\[\^\]", re.DOTALL)
_IN_PYTHON = {"(?<": "(?P<", "[^]": r"[\s\S]"}


class ParsedUrl(str):
    """A JavaScript function gets it as a `URL`."""


async def url_matches(match: UrlMatch, url: str) -> bool:
    if isinstance(match, str):
        return re.fullmatch(glob_pattern(match), url) is not None
    if isinstance(match, JsRegex):
        match = compile_regex(match)
    if isinstance(match, re.Pattern):
        return match.search(url) is not None
    return bool(await call_back(match, ParsedUrl(url)))


def compile_regex(regex: JsRegex) -> re.Pattern[str]:
    source = _JAVASCRIPT_SYNTAX.sub(
        lambda found: f"(?P={found[1]})" if found[1] else _IN_PYTHON.get(found[0], found[0]), regex.source
    )
    try:
        return re.compile(source, sum(flag for letter, flag in _FLAGS.items() if letter in regex.flags))
    except re.error as error:
        cause = f"the regular expression {to_json(regex.source)} is not understood: {error}"
        raise BridgeError("invalid_argument", f"{cause}. Pass a function of the URL.") from None
