"""Lets the JavaScript kernel use the Python `cua` objects.

Each proxy there holds `{handle, chain}`: the number of an object kept here, and the finder calls made on it since. A
request adds one async method. Names are camelCase there, and an options object stands for keyword arguments. The kernel
releases a handle once its garbage collector has found that nothing uses it.
"""

import base64
import inspect
import itertools
from collections.abc import Awaitable, Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic.alias_generators import to_camel, to_snake

from bridge.shared.errors import BridgeError
from repl.api.assertions import Expect, LocatorAssertions, PageAssertions
from repl.api.callbacks import EventObject
from repl.api.caller import ToolCaller
from repl.api.cua import Cua
from repl.api.devices import Keyboard, Mouse
from repl.api.evaluation import JSHandle, script_undefined
from repl.api.event_objects import ConsoleMessage, PageDialog, PageError
from repl.api.events import Dialog, Download, FileChooser
from repl.api.exchange import Response, SentRequest
from repl.api.locator import FrameLocator, Locator
from repl.api.matchers import JsRegex
from repl.api.missing import MISSING
from repl.api.page import Page
from repl.api.request import Request
from repl.api.route import Route
from repl.api.secret import Secret
from repl.api.tab import Dev, Tab
from repl.api.url_matching import ParsedUrl
from repl.api.validation import script_name
from repl.js_functions import JsFunctions, Message

CLASSES: tuple[type, ...] = (Cua, Tab, Dev, Page, Locator, FrameLocator, Keyboard, Mouse, JSHandle)
CLASSES += (Dialog, Download, FileChooser, Request, Route, Secret)
CLASSES += (SentRequest, Response, PageDialog, ConsoleMessage, Expect, LocatorAssertions, PageAssertions)
_UNDEFINED = object()
_OWN_NAMES = {
    "eval_on_selector": "$eval",
    "eval_on_selector_all": "$$eval",
    "inner_html": "innerHTML",
    "post_data_json": "postDataJSON",
    "to_have_css": "toHaveCSS",
    "to_have_js_property": "toHaveJSProperty",
}


def javascript_name(name: str) -> str:
    return _OWN_NAMES.get(name) or to_camel(name.removesuffix("_")).replace("Ax", "AX").replace("Url", "URL")


def members(cls: type) -> dict[str, Any]:
    """A class's public methods and properties, by their JavaScript names. Only Python has `expect_popup` and such."""
    found = inspect.getmembers(cls, lambda member: inspect.isfunction(member) or isinstance(member, property))
    return {javascript_name(name): member for name, member in found if not name.startswith(("_", "expect_"))}


_MEMBERS = {cls: members(cls) for cls in CLASSES}


def _function(member: Any) -> Any:
    return member.fget if isinstance(member, property) else member


_type_hints = cache(get_type_hints)


def _return_type(member: Any) -> Any:
    return _type_hints(_function(member))["return"]


def _describe(cls: type, member: Any) -> dict[str, Any]:
    """A member that only builds another object needs no request: the kernel adds the call to the proxy's chain."""
    returns = _return_type(member)
    if inspect.iscoroutinefunction(member) or returns not in CLASSES:
        return {}
    # A locator's `first` and the like are properties in Python and methods in JavaScript, as in Playwright.
    return {"builds": returns.__name__, "getter": isinstance(member, property) and cls not in (Locator, FrameLocator)}


def _immediate_members(cls: type) -> dict[str, Any]:
    """Those of an `EventObject` that are not async. Their values travel with the object."""
    if not issubclass(cls, EventObject):
        return {}
    return {name: _function(each) for name, each in _MEMBERS[cls].items() if not inspect.iscoroutinefunction(each)}


def _describe_member(cls: type, name: str) -> dict[str, Any]:
    if name in _immediate_members(cls):
        return {"immediate": True}
    member = _MEMBERS[cls][name]
    takes_callbacks = any(map(_accepts_callback, _type_hints(_function(member)).values()))
    return _describe(cls, member) | ({"callbacks": True} if takes_callbacks else {})


def _accepts_callback(annotation: Any) -> bool:
    return get_origin(annotation) is Callable or any(map(_accepts_callback, get_args(annotation)))


def _accepts_dict(annotation: Any) -> bool:
    if get_origin(annotation) in (Union, UnionType):
        return any(_accepts_dict(choice) for choice in get_args(annotation))
    return annotation is Any or (get_origin(annotation) or annotation) is dict


@cache
def _positional_takes_object(function: Callable[..., Any]) -> list[bool]:
    """For each positional parameter, whether an object in its place is its value rather than the options."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    hints = _type_hints(function)
    return [_accepts_dict(hints[each.name]) for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]


class RemoteObjects:
    def __init__(self, caller: ToolCaller, send: Callable[[Message], None]) -> None:
        self.functions = JsFunctions(send, self._encode)
        self._caller = caller
        self._by_handle: dict[int, object] = {}
        self._new_handles = itertools.count()

    def __len__(self) -> int:
        return len(self._by_handle)

    def release(self, handles: list[int]) -> None:
        for handle in handles:
            del self._by_handle[handle]

    def description(self) -> dict[str, Any]:
        classes = {cls.__name__: {name: _describe_member(cls, name) for name in _MEMBERS[cls]} for cls in CLASSES}
        return {
            "classes": classes,
            "missing": MISSING,
            "cua": self._encode(Cua(self._caller)),
            "expect": self._encode(Expect()),
        }

    async def invoke(self, request: dict[str, Any]) -> dict[str, Any]:
        script_name.set(javascript_name)
        script_undefined.set(_UNDEFINED)
        *path, last = request["chain"]
        target = self._resolve({**request, "chain": path})
        value = self._apply(target, *last)
        if inspect.isawaitable(value):
            value = await value
        if value is _UNDEFINED:
            return {"void": True}
        is_void = _return_type(_MEMBERS[type(target)][last[0]]) in (NoneType, Awaitable[None])
        answer = {"value": self._encode(value), "shown": self._caller.take_shown(value), "void": is_void}
        return {**answer, "unusedFunctions": self.functions.take_unused()}

    def _resolve(self, reference: dict[str, Any]) -> Any:
        value: Any = self._by_handle[reference["handle"]]
        for name, arguments in reference["chain"]:
            value = self._apply(value, name, arguments)
        return value

    def _apply(self, target: Any, name: str, arguments: list[Any]) -> Any:
        member = _MEMBERS[type(target)][name]
        function = _function(member)
        takes_object = _positional_takes_object(function)
        positional: list[Any] = []
        options: dict[str, Any] = {}
        for index, argument in enumerate(self._decode(arguments)):
            if isinstance(argument, dict) and not (index < len(takes_object) and takes_object[index]):
                options |= {to_snake(key): option for key, option in argument.items()}
            elif argument is not None or index < len(takes_object):
                positional.append(argument)
        if isinstance(member, property) and (positional or options):
            raise BridgeError("invalid_argument", f"{name} takes no arguments. Leave them out.")
        return function(target, *positional, **options)

    def _decode(self, value: Any) -> Any:
        match value:
            case list():
                return [self._decode(item) for item in value]
            case {"$": "regex", "source": source, "flags": flags}:
                return JsRegex(source, flags)
            case {"$": "function", "number": number, "identity": identity}:
                return self.functions.stand_in(number, identity)
            case {"$": "bytes", "base64": data}:
                return base64.b64decode(data)
            case {"$": "remote"}:
                return self._resolve(value)
            case {"$": "object", "entries": entries}:
                return {key: self._decode(item) for key, item in entries.items()}
        return value

    def _encode_event_object(self, value: EventObject, outer: tuple[object, ...]) -> dict[str, Any]:
        """With `identity` the kernel gives a script the same proxy again. `outer` are those that led to this one."""
        handle = next(self._new_handles)
        self._by_handle[handle] = value
        values: dict[str, Any] = {}
        for name, read in ({} if value in outer else _immediate_members(type(value))).items():
            try:
                item = read(value)
            except BridgeError as error:
                values[name] = {"error": [error.code, error.message]}
                continue
            if isinstance(item, EventObject):
                values[name] = {"value": self._encode_event_object(item, (*outer, value))}
            else:
                values[name] = {
                    "value": self._encode(
                        {"errorText": item} if item and name == "failure" and isinstance(value, Request) else item
                    )
                }
        return {"$": "event", "class": type(value).__name__, "handle": handle, "identity": id(value), "values": values}

    def _encode(self, value: Any) -> Any:
        """Every object on the wire is tagged, so no data from a page can pass for a handle."""
        match value:
            case list():
                return [self._encode(item) for item in value]
            case dict():
                return {"$": "object", "entries": {key: self._encode(item) for key, item in value.items()}}
            case EventObject():
                return self._encode_event_object(value, ())
            case PageError():
                return {"$": "error", "name": value.name, "message": value.message, "stack": value.stack}
            case ParsedUrl():
                return {"$": "url", "href": value}
            case bytes():
                return {"$": "bytes", "base64": base64.b64encode(value).decode()}
        if isinstance(value, CLASSES):
            handle = next(self._new_handles)
            self._by_handle[handle] = value
            fields = {javascript_name(name): item for name, item in vars(value).items() if not name.startswith("_")}
            tab = getattr(value, "_tab", None)
            return {
                "$": "remote",
                "class": type(value).__name__,
                "handle": handle,
                "fields": fields,
                "tab": tab and tab.key,
            }
        return value
