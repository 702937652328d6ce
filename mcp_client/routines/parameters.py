"""Finds the values that were used for parameters in a step's texts, and turns those texts into templates."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, unquote_plus, urlsplit

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines.names import words
from mcp_client.routines.templates import PARAMETER, escape, parameters_in

# A value as short as this turns up inside other texts by chance.
SHORT_CHARS = 2
# Not those of the scripts that have no spaces between words.
_LETTER_OR_DIGIT = r"[^\W_\u0e00-\u0e7f\u3040-\u9fff]"


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def whole(value: str) -> str:
    """A pattern for the value where it is no part of a longer word or number."""
    is_short = len(value) <= SHORT_CHARS
    before = after = ""
    if value[0].isdigit():
        before = rf"(?<!{_LETTER_OR_DIGIT})(?<!\w[-.,/:])" if is_short else r"(?<!\d)(?<!\d[-.,/:])"
    elif re.match(_LETTER_OR_DIGIT, value[0]):
        before = rf"(?<!{_LETTER_OR_DIGIT})"
    if re.match(_LETTER_OR_DIGIT, value[-1]):
        after = rf"(?!{_LETTER_OR_DIGIT})" + r"(?![-.,/:]\d)" * value[-1].isdigit()
    return before + re.escape(value) + after


def check_values(params: Mapping[str, str]) -> None:
    seen: dict[str, str] = {}
    for name, value in params.items():
        if not re.fullmatch(PARAMETER, name):
            message = f"{to_json(name)} cannot name a parameter. Pass {{name: the value that was used}}."
            raise BridgeError("invalid_argument", f"{message} A name is letters, digits, _ and -.")
        if not value.strip():
            raise BridgeError("invalid_argument", f"`{name}` is empty. Pass the value that was used for it.")
        if (other := seen.setdefault(value, name)) != name:
            message = f"`{other}` and `{name}` have the same value, so their places cannot be told apart."
            raise BridgeError("invalid_argument", f"{message} Use one parameter, or do the task with two values.")


class Parameters:
    def __init__(self, values: Mapping[str, str]) -> None:
        # Where one value holds another, the longer one is meant.
        self.values = dict(sorted(values.items(), key=lambda item: -len(item[1])))

    def without(self, names: set[str]) -> "Parameters":
        return Parameters({name: value for name, value in self.values.items() if name not in names})

    def in_path_of(self, url: str) -> set[str]:
        return set(parameters_in(self.url(urlsplit(url).path)))

    def without_counts(self, text: str, page: str) -> "Parameters":
        """On /pages/3, the 3 of "Item 3 of 3" is there by chance, and that of "Delete page 3" is not."""
        ids = {name for name in self.in_path_of(page) if self.values[name].isdecimal()}
        return self.without({name for name in ids if self.values[name] not in words(text)})

    def typed(self, text: str) -> str:
        return _template(text, {name: whole(value) for name, value in self.values.items() if value})

    def shown(self, text: str) -> str:
        """A page collapses white space, and may change the letter case. Left in, the old value would be acted on."""
        values = {name: single_spaced(value) for name, value in self.values.items() if value.strip()}
        for name, value in values.items():
            if text not in values.values() and text.casefold() == value.casefold():
                return f"{{{name}}}"
        return _template(text, {name: whole(value) for name, value in values.items()})

    def url(self, url: str) -> str:
        """A value is replaced where it is the start of the URL, a whole path segment or a whole query value."""
        start, rest = self.url_start(url)
        origin = "" if start else re.sub(r"(?s)^(\w+://[^/?#]*)?.*", r"\1", rest)
        template, in_query = start + escape(origin), False
        names = {value: name for name, value in self.values.items()}
        for mark, part in re.findall(r"(^(?![/?#&=])|[/?#&=])([^/?#&=]*)", _slashes_in_query(rest[len(origin) :])):
            in_query = mark == "?" or (in_query and mark != "#")
            part = part.replace("\0", "/")
            is_value = mark == "=" or (not in_query and mark != "&")
            name = names.get(unquote_plus(part) if in_query else unquote(part)) if is_value else None
            template += mark + (f"{{{name}}}" if name else escape(part))
        return template

    def url_start(self, url: str) -> tuple[str, str]:
        """The parameter that is itself an address with which the URL starts, if any, and the rest."""
        for name, value in self.values.items():
            rest = url.removeprefix(value)
            if "://" in value and rest != url and (rest[:1] in "/?#" or value.endswith("/")):
                return f"{{{name}}}", rest
        return "", url


def _slashes_in_query(address: str) -> str:
    """There, a slash belongs to the value."""
    return re.sub(r"\?[^#]*", lambda query: query[0].replace("/", "\0"), address)


def _template(text: str, patterns: Mapping[str, str]) -> str:
    names, template, start = list(patterns), "", 0
    for match in re.finditer("|".join(f"({pattern})" for pattern in patterns.values()), text) if names else ():
        template += f"{escape(text[start : match.start()])}{{{names[(match.lastindex or 1) - 1]}}}"
        start = match.end()
    return template + escape(text[start:])
