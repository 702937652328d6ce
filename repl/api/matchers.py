"""The strings and regular expressions that a script matches text with, in the form that the page takes."""

import re

from bridge.protocol.values import Pattern, TextMatcher


class JsRegex:
    """A regular expression from a JavaScript cell, which reaches the page unchanged."""

    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.flags = flags


Text = str | re.Pattern[str] | JsRegex

_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s"}
_PYTHON_SYNTAX = re.compile(r"^\(\?[aimsu]+\)|\(\?P=(\w+)\)|\(\?P<|\\.", re.DOTALL)
_IN_JAVASCRIPT = {"(?P<": "(?<", r"\A": r"(?<![^])", r"\Z": r"(?![^])"}


def matcher(text: Text) -> TextMatcher:
    if isinstance(text, re.Pattern):
        flags = "".join(letter for flag, letter in _FLAGS.items() if text.flags & flag)
        return Pattern(source=_PYTHON_SYNTAX.sub(_translate, text.pattern), flags=flags)
    if isinstance(text, JsRegex):
        return Pattern(source=text.source, flags=text.flags)
    return text


def _translate(found: re.Match[str]) -> str:
    if found[1]:
        return rf"\k<{found[1]}>"
    return _IN_JAVASCRIPT.get(found[0], found[0] if found[0].startswith("\\") else "")
