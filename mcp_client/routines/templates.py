"""The texts of a routine: `{order}` stands for an argument, and a brace that is meant as one is doubled."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

PARAMETER = r"[^\W\d][\w-]*"
# The arguments that hold code, in which an argument's text could do anything. Their braces are plain braces.
CODE_KEYS = frozenset({"expression", "js", "selector", "toSelector", "chain", "source", "secret"})
URL_KEYS = frozenset({"url", "request"})

# `{file.name}` is the last part of the path `{file}`, which is all that a page shows of an upload.
FILE_NAME = ".name"

_TOKEN = re.compile(rf"\{{\{{|\}}\}}|\{{({PARAMETER}(?:\.name)?)\}}|[{{}}]")


def with_file_names(args: Mapping[str, str]) -> dict[str, str]:
    """All that templates can stand for."""
    return {f"{name}{FILE_NAME}": PurePath(value).name for name, value in args.items()} | dict(args)


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def split(template: str) -> list[str]:
    """Plain texts at the even indexes, and the parameters between them."""
    parts, start = [""], 0
    for token in _TOKEN.finditer(template):
        if len(token[0]) == 1:
            raise ValueError(f"{to_json(template[:80])} has a single {token[0]}; write it twice to mean a brace")
        parts[-1] += template[start : token.start()]
        if token[1]:
            parts += [token[1], ""]
        else:
            parts[-1] += token[0][0]
        start = token.end()
    parts[-1] += template[start:]
    return parts


def parameters_in(template: str) -> list[str]:
    return split(template)[1::2]


def fill(template: str, args: Mapping[str, str]) -> str:
    return "".join(args[part] if index % 2 else part for index, part in enumerate(split(template)))


def fill_url(template: str, args: Mapping[str, str]) -> str:
    """An argument stays one path segment or query value, unless the URL starts with it."""
    parts = split(template)
    for index in range(1, len(parts), 2):
        name, value = parts[index], args[parts[index]]
        if index == 1 and not parts[0]:
            parts[index] = value
        elif value in ("", ".", "..") and not re.search("[?#]", "".join(parts[:index])):
            message = f"{to_json(value)} for `{name}` would lead to another page. Pass another value."
            raise BridgeError("invalid_argument", message)
        else:
            parts[index] = quote(value, safe="", errors="replace")
    return "".join(parts)


def map_texts(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """A copy of a JSON value, with `change(text, key)` for each text that is no code."""
    if key in CODE_KEYS:
        return value
    if isinstance(value, dict):
        return {name: map_texts(item, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change, key) for item in value]
    return change(value, key) if isinstance(value, str) else value


def fill_all(value: Any, args: Mapping[str, str]) -> Any:
    return map_texts(value, lambda text, key: fill_url(text, args) if key in URL_KEYS else fill(text, args))


def parameters_of(value: Any) -> set[str]:
    found: set[str] = set()

    def note(text: str, _key: str) -> str:
        found.update(parameters_in(text))
        return text

    map_texts(value, note)
    return found
