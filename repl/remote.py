"""Lets the JavaScript kernel use the Python `cua` objects.

The kernel holds `{handle, chain}`: an object kept here, and the finder calls made on it since. A request adds one
async method. Names are camelCase there, and an options object stands for keyword arguments.
"""

import base64
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel, to_snake

from repl.api.checking import spelling
from repl.api.cua import Cua
from repl.api.events import Dialog, Download, FileChooser
from repl.api.link import Link
from repl.api.locator import FrameLocator, Locator
from repl.api.page import Page
from repl.api.steps import JsRegex
from repl.api.tab import Dev, Tab

CLASSES = (Cua, Tab, Dev, Page, Locator, FrameLocator, Dialog, Download, FileChooser)


def javascript_name(name: str) -> str:
    return to_camel(name).replace("Ax", "AX").replace("Url", "URL")


def members(cls: type) -> dict[str, Any]:
    """A class's public methods and properties, by their JavaScript names."""
    found = inspect.getmembers(cls, lambda member: inspect.isfunction(member) or isinstance(member, property))
    return {javascript_name(name): member for name, member in found if not name.startswith("_")}


_MEMBERS = {cls: members(cls) for cls in CLASSES}


def _function(member: Any) -> Any:
    return member.fget if isinstance(member, property) else member


def _describe(member: Any) -> dict[str, Any]:
    """Members that only build another object are lazy: the kernel notes them down without asking."""
    returns = _function(member).__annotations__.get("return")
    name = getattr(returns, "__name__", returns)
    if inspect.iscoroutinefunction(member) or name not in [cls.__name__ for cls in CLASSES]:
        return {}
    # `first` and `last` are properties in Python and methods in JavaScript, as in Playwright.
    return {"builds": name, "getter": isinstance(member, property) and name != "Locator"}


@cache
def _positional_takes_object(function: Callable[..., Any]) -> list[bool]:
    parameters = list(inspect.signature(function).parameters.values())[1:]
    annotations = [str(each.annotation) for each in parameters if each.kind is not each.KEYWORD_ONLY]
    return ["Any" in annotation or "dict[" in annotation for annotation in annotations]


class RemoteObjects:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: list[object] = []

    def description(self) -> dict[str, Any]:
        classes = {cls.__name__: {name: _describe(each) for name, each in _MEMBERS[cls].items()} for cls in CLASSES}
        return {"classes": classes, "cua": self._encode(Cua(self._link))}

    async def invoke(self, request: dict[str, Any]) -> dict[str, Any]:
        spelling.set(javascript_name)
        *path, last = request["chain"]
        target = self._resolve({**request, "chain": path})
        value = await self._apply(target, *last)
        is_void = _MEMBERS[type(target)][last[0]].__annotations__["return"] is None
        return {"value": self._encode(value), "shown": self._link.take_shown(value), "void": is_void}

    def _resolve(self, reference: dict[str, Any]) -> Any:
        value: Any = self._held[reference["handle"]]
        for name, arguments in reference["chain"]:
            value = self._apply(value, name, arguments)
        return value

    def _apply(self, target: Any, name: str, arguments: list[Any]) -> Any:
        function = _function(_MEMBERS[type(target)][name])
        takes_object = _positional_takes_object(function)
        positional: list[Any] = []
        options: dict[str, Any] = {}
        for index, argument in enumerate(self._decode(arguments)):
            if isinstance(argument, dict) and not (index < len(takes_object) and takes_object[index]):
                options |= {to_snake(key): option for key, option in argument.items()}
            elif argument is not None or index < len(takes_object):
                positional.append(argument)
        return function(target, *positional, **options)

    def _decode(self, value: Any) -> Any:
        match value:
            case list():
                return [self._decode(item) for item in value]
            case {"$": "regex", "source": source, "flags": flags}:
                return JsRegex(source, flags)
            case {"$": "remote"}:
                return self._resolve(value)
            case {"$": "object", "entries": entries}:
                return {key: self._decode(item) for key, item in entries.items()}
        return value

    def _encode(self, value: Any) -> Any:
        """Every object on the wire is tagged, so no data from a page can pass for a handle."""
        match value:
            case list():
                return [self._encode(item) for item in value]
            case dict():
                return {"$": "object", "entries": {key: self._encode(item) for key, item in value.items()}}
            case bytes():
                return {"$": "bytes", "base64": base64.b64encode(value).decode()}
        if isinstance(value, CLASSES):
            self._held.append(value)
            fields = {javascript_name(name): item for name, item in vars(value).items() if not name.startswith("_")}
            return {"$": "remote", "class": type(value).__name__, "handle": len(self._held) - 1, "fields": fields}
        return value
