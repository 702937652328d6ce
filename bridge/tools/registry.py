"""A tool is defined once. MCP schemas, HTTP validation, dispatch and the reference page all come from here."""

import importlib
import inspect
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

from pydantic import ValidationError

from bridge.results.notices import shorten
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import Args, TabArgs
from bridge.tools.call import Call
from bridge.tools.schema import argument_error, flat_schema, suggest
from bridge.tools.tab import Tab, require_current, use_tab

PREFIX = "browser_"

A = TypeVar("A", bound=Args)
T = TypeVar("T", bound=TabArgs)
Handler = Callable[[Call, A], Awaitable[Reply]]
PageHandler = Callable[[Tab, T], Awaitable[str | Reply]]


class ToolOptions(TypedDict, total=False):
    read_only: bool
    destructive: bool
    json: bool
    listed: bool


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    args: type[Args]
    # The function in bridge/tools/ that `@tool` registered under this name, or `in_tab` around that of a `@page_tool`.
    handler: Handler[Any]
    # A tool that only reads does not lease a user's tab.
    read_only: bool = False
    destructive: bool = False
    # Answers with JSON and nothing else.
    json: bool = False
    # Unlisted tools are reached from scripts, HTTP and dispatch.
    listed: bool = True

    def parse(self, arguments: dict[str, Any]) -> Args:
        try:
            # Some hosts send null for every argument that the model left out.
            return self.args.model_validate({key: value for key, value in arguments.items() if value is not None})
        except ValidationError as error:
            raise argument_error(self.name, self.args, error) from None

    def describe(self) -> dict[str, Any]:
        """The tool as MCP lists it."""
        return {
            "name": PREFIX + self.name,
            "description": self.description,
            "inputSchema": flat_schema(self.args),
            "annotations": {"readOnlyHint": True} if self.read_only else {"destructiveHint": self.destructive},
        }


_tools: dict[str, Tool] = {}


def _args_of(handler: Callable[..., object]) -> Any:
    return inspect.get_annotations(handler, eval_str=True)["args"]


def tool(name: str, description: str, **options: Unpack[ToolOptions]) -> Callable[[Handler[A]], Handler[A]]:
    """Register `async def handler(call, args: SomeArgs) -> Reply`."""

    def register(handler: Handler[A]) -> Handler[A]:
        _tools[name] = Tool(name, description, _args_of(handler), handler, **options)
        return handler

    return register


def page_tool(
    name: str, description: str, *, max_wait: float | None = None, **options: Unpack[ToolOptions]
) -> Callable[[PageHandler[T]], PageHandler[T]]:
    """Register `async def handler(tab, args: SomeArgs)`. It runs in the tab's turn; text gets the tab's heading.

    With `max_wait`, it waits at most that many seconds for the calls ahead of it.
    """

    def register(handler: PageHandler[T]) -> PageHandler[T]:
        async def in_tab(call: Call, args: T) -> Reply:
            async with use_tab(call, args.browser, args.tab_id, max_wait) as tab:
                require_current(tab.browser, args.capabilities())
                return await answer(tab, handler(tab, args))

        _tools[name] = Tool(name, description, _args_of(handler), in_tab, **options)
        return handler

    return register


async def answer(tab: Tab, work: Awaitable[str | Reply]) -> Reply:
    try:
        result = await work
    except BridgeError as error:
        raise tab.explain(error) from None
    return tab.reply(result) if isinstance(result, str) else result


@cache
def all_tools() -> dict[str, Tool]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"bridge.tools.{module.name}")
    return dict(sorted(_tools.items()))


@cache
def listing() -> list[dict[str, Any]]:
    return [one.describe() for one in all_tools().values() if one.listed]


def find_tool(name: str) -> Tool:
    if found := all_tools().get(name):
        return found
    hint = suggest(name, list(all_tools()))
    raise BridgeError("invalid_argument", f"there is no tool {to_json(shorten(name, 60))}. {hint}")
