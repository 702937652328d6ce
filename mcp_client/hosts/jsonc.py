"""JSON with comments and trailing commas, in which one value can be set or removed while the rest stays."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_STRING = r'"(?:\\.|[^"\\])*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[{{\[]\s*,|(,)(?=\s*[}}\]])")
_BETWEEN_TOKENS = re.compile(r"[\s:,]*")
_decode = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class _Member:
    key: str
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    """A text without a value is an empty object."""
    plain = _as_json(text)
    return json.loads(plain) if plain.strip() else {}


def set_value(text: str, path: Sequence[str], value: object) -> str:
    """`text` has to load, and whatever it has on the way to the last key has to be an object."""
    if not _as_json(text).strip():
        text += "\n" * bool(text.rpartition("\n")[2]) + "{}\n"
    plain = _as_json(text)
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    for depth, key in enumerate(path):
        members = _members(plain, start)
        # Of two members with one key, parsers keep the last.
        found = next((member for member in reversed(members) if member.key == key), None)
        if not found:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _append(text, start, end - 1, members, key, value)
        start, end = found.value_start, found.end
    return text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]


def remove_member(text: str, path: Sequence[str]) -> str:
    """`text` has to load, and to have a value at `path`."""
    plain = _as_json(text)
    opening = plain.index("{")
    for key in path:
        members = _members(plain, opening)
        index = max(index for index, member in enumerate(members) if member.key == key)
        opening = members[index].value_start
    start, end = members[index].start, members[index].end
    before, after = text[:start], text[end:]
    with_commas = _blank(_COMMENT, text)
    if following := re.match(r"(\s*),", with_commas[end:]):
        after = after[: following.end(1)] + after[following.end() :]
    elif index:
        comma = with_commas.index(",", members[index - 1].end)
        before = before[:comma] + before[comma + 1 :]
    # Its line goes too, unless something follows on it, which would then join a comment on the line before.
    if after.startswith(("\n", "\r\n")):
        before = re.sub(r"\r?\n[ \t]*\Z", "", before)
    return before + after


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0], text)


def _as_json(text: str) -> str:
    """With spaces for what JSON lacks, so that positions, and the line numbers of errors, stay."""
    return _blank(_TRAILING_COMMA, _blank(_COMMENT, text))


def _next_token(plain: str, position: int) -> int:
    between = _BETWEEN_TOKENS.match(plain, position)
    assert between
    return between.end()


def _members(plain: str, opening: int) -> list[_Member]:
    members, end = [], opening + 1
    while plain[start := _next_token(plain, end)] != "}":
        key, key_end = _decode(plain, start)
        value_start = _next_token(plain, key_end)
        _, end = _decode(plain, value_start)
        members.append(_Member(key, start, value_start, end))
    return members


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _append(text: str, opening: int, closing: int, members: list[_Member], key: str, value: object) -> str:
    """Adds a last member, after any comments, indented as the file is."""
    first_indent = re.search(r'^[ \t]+(?=")', _as_json(text), re.MULTILINE)
    step, outer = first_indent[0] if first_indent else "  ", _indent_at(text, opening)
    member = f"\n{json.dumps(key)}: {json.dumps(value, ensure_ascii=False, indent=step)}"
    member = member.replace("\n", f"\n{outer}{step}")
    position = len(text[:closing].rstrip())
    before, after = text[:position], text[position:]
    if members:
        end = members[-1].end
        if "," in _blank(_COMMENT, text[end:closing]):
            member += ","
        else:
            before = f"{before[:end]},{before[end:]}"
    return before + member + ("" if "\n" in text[position:closing] else f"\n{outer}") + after
