"""Keeps entered secrets out of results. Every answer and event of a browser passes through here.

That happens before anything is worded, converted or cut. So a cut cannot split a secret, JSON stays JSON, and the
bridge's own words are never touched.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from bridge.protocol import commands, diagnostics, video
from bridge.protocol.socket_messages import Answer
from bridge.results import spellings

MASK = "[redacted]"
KEPT_SECRETS = 400
# Starts the key of a named secret, which the agent must not learn even by trying.
NAMED = "named:"

_SHORTEST = 3
_SHORTEST_WORD = 6
_SHORTEST_WHEN_CUT = 8
# A shorter word or number, such as a one-time code, is masked only while its tab is open.
_SHORTEST_KEPT_WORD = 8
# The extension cuts texts as long as this, such as bodies and logged messages, without an ellipsis.
_MAYBE_CUT_CHARS = 1000
# Masking the start of a named secret before any ellipsis would confirm guesses at it. So the extension masks those
# before it makes a short cut.
_LONG_TEXT_CUT = rf"{spellings.ANY_CUT}(?=.{{0,7}}…\Z(?<=[\s\S]{{{_MAYBE_CUT_CHARS}}}))"

# Results that are exact by contract, but for named secrets, and those that are encoded files.
_EXACT_COMMANDS = {commands.EVALUATE.name, diagnostics.COOKIES_OF_TAB.name}
_FILE_COMMANDS = {
    commands.SCREENSHOT.name,
    diagnostics.READ_STREAM_OF_TAB.name,
    diagnostics.FETCH_PDF.name,
    video.READ_VIDEO.name,
}
# Fields that hold the protocol's own words or a path, which a password that is an ordinary word must not change.
_VOCABULARY_FIELDS = {
    "kind", "code", "type", "level", "state", "role", "tag", "method", "owner", "mark", "split", "document", "stream",
    "path", "saveTo", "autocomplete", "video", "endedBy",
}  # fmt: skip
# Fields that hold a tab's or a frame's address. An untitled page has it as its title.
_ADDRESS_FIELDS = {"url", "title", "message", "detail"}
# It may have been entered before any agent used the tab. Tokens stay, as a link is of no use without them.
_PASSWORD_PARAMETER = re.compile(r'([?&][^?&=\s]{0,60}passw(?:or)?d=)(?!(?:true|false|0|1)(?![^&#\s"]))[^&#\s"]+', re.I)

_LABEL = "pass(?:word|wd|code|phrase)?|pwd?|pin|cv[vc]|csc|otp|code|secret"
# An escape such as \n or %20 ends in a letter or digit, yet it parts two words.
_WORD_START = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2}))(?<!\d[.,])"
_WORD_END = r"(?![^\W_]|[.,]\d)"
# Tag names, input types, host names, a snapshot's refs and the roles after them.
_NOT_SYNTAX = r'(?<!<)(?<!</)(?<!type=")(?<!://)(?<!\d\] )(?!(?<=\[)\d+\] )'
_NOT_A_KEY = r'(?!\\*"\s*:|=)'

Value = TypeVar("Value")


class _Rule(NamedTuple):
    """`pattern` matches only in a text that holds `literal`. Its first group is context, which stays."""

    literal: str
    pattern: re.Pattern[str]
    # It can match an ordinary word or number.
    is_ambiguous: bool


def _as_a_value(written: str) -> list[str]:
    """Patterns for a text where it is the whole of a value, or follows a label such as "PIN"."""
    return [
        rf"(\A\s*){written}(?=\s*\Z)",
        rf"([\w\]](?:=|%3[dD])){written}(?=[&#;\s\"\\]|%26|\Z)",
        rf'((?<!type=)"|%22){written}(?=\\*"|%22){_NOT_A_KEY}',
        rf"(>|\[CDATA\[){written}(?=</|\]\]>)",
        rf"(\b(?i:{_LABEL})(?: is| was)?(?:\\*\"?\s?[:=]\s?|\s(?=\W|\d))[\\\"'“‘(]{{0,3}}){written}{_WORD_END}",
    ]


@lru_cache(KEPT_SECRETS)
def _rules(secret: str, is_named: bool) -> list[_Rule]:
    """The more a secret looks like ordinary text, the more its surroundings must say that it is the secret."""
    text = secret.strip()
    if len(text) < _SHORTEST:
        return []
    is_plain = text.isalpha() or text.isdecimal()
    is_long = len(text) >= _SHORTEST_WORD
    cut = _LONG_TEXT_CUT if is_named else spellings.ANY_CUT
    written = spellings.escaped(text, or_cut=cut if len(text) >= _SHORTEST_WHEN_CUT else None)
    literal = spellings.literal_part(text)
    if is_long and not is_plain:
        # A style sheet may show it in capitals.
        upper = text.upper()
        distinct, ambiguous = [(literal, written), (spellings.literal_part(upper), spellings.escaped(upper))], []
    elif (is_long and not re.fullmatch(_LABEL, text, re.I)) or re.search(r"[^\W\d].*[^\w\s.'-]|[^\W\d]\d", text):
        distinct, ambiguous = [], [f"(){_WORD_START}{_NOT_SYNTAX}{written}{_WORD_END}{_NOT_A_KEY}"]
    else:
        distinct, ambiguous = [], _as_a_value(written)
    if len(text) > _SHORTEST:
        distinct += spellings.in_base64(secret)
    if is_long:
        distinct += [(codes, re.escape(codes)) for codes in spellings.in_codes(secret)]
    return [
        *(_Rule(part, re.compile(f"(){pattern}"), False) for part, pattern in distinct),
        *(_Rule(literal, re.compile(pattern), True) for pattern in ambiguous),
    ]


class Secrets:
    """The secrets that a session has met, kept after their tab has closed."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._in_open_tabs: Mapping[str, str] = {}
        self._rules: list[_Rule] = []
        self._named: set[str] = set()

    def learn(self, values: Mapping[str, str]) -> None:
        """Takes the secrets of all open tabs. A value replaces the one under its key, which was half typed."""
        if values == self._in_open_tabs:
            return
        self._in_open_tabs = values
        older = [item for item in self._values.items() if item[0] not in values]
        self._values = dict([*older, *values.items()][-KEPT_SECRETS:])
        self._named |= {value for key, value in values.items() if key.startswith(NAMED)}
        longest_first = sorted({*self._values.values(), *self._named}, key=len, reverse=True)
        self._rules = [
            rule
            for secret in longest_first
            for rule in _rules(secret, secret in self._named)
            if not rule.is_ambiguous or len(secret) >= _SHORTEST_KEPT_WORD or secret in values.values()
        ]

    def mask_answer(self, command: str, answer: Answer) -> Answer:
        """Learns the secrets that the answer lists, and gives it without them."""
        self.learn(answer.pop("secrets", {}))
        result = answer.get("result")
        if command in _FILE_COMMANDS:
            exact = result
        elif command in _EXACT_COMMANDS:
            exact = self._mask_named(result)
        elif command == commands.PRESS.name and isinstance(result, dict):
            # What a key copied is for pasting, and is never shown.
            exact = self.mask(result) | {key: value for key, value in result.items() if key == "outcome"}
        else:
            return self.mask(answer)
        return {**self.mask(cast(Answer, {**answer, "result": None})), "result": exact}

    def mask(self, value: Value) -> Value:
        """A JSON value with its strings masked."""
        return cast(Value, self._mask(value, ""))

    def _mask_named(self, value: Any) -> Any:
        if not self._named:
            return value
        if isinstance(value, dict):
            return {self._mask_named(key): self._mask_named(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask_named(item) for item in value]
        if not isinstance(value, str):
            return value
        return _apply((rule for one in sorted(self._named, key=len, reverse=True) for rule in _rules(one, True)), value)

    def _mask(self, value: Any, field: str) -> Any:
        if isinstance(value, dict):
            return {key: self._mask(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask(item, field) for item in value]
        if not isinstance(value, str):
            return value
        if self._rules:
            skips_ambiguous = field in _VOCABULARY_FIELDS
            value = _apply((rule for rule in self._rules if not (skips_ambiguous and rule.is_ambiguous)), value)
        return _PASSWORD_PARAMETER.sub(rf"\1{MASK}", value) if field in _ADDRESS_FIELDS else value


def _apply(rules: Iterable[_Rule], text: str) -> str:
    ellipsis = "…" * (len(text) >= _MAYBE_CUT_CHARS)
    text += ellipsis
    for rule in rules:
        if rule.literal in text:
            text = rule.pattern.sub(rf"\1{MASK}", text)
    return text.removesuffix(ellipsis)
