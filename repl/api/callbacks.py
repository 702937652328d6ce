"""Calls the functions that a script passes, such as handlers and predicates, whatever its language.

A parameter takes one by having `Callback` in its annotation. Two are equal if they are the same function.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from repl.api.missing import NamesWhatIsMissing

Callback = Callable[..., Any]
T = TypeVar("T")

in_background = ContextVar("in_background", default=False)
"""Whether this task serves a handler. It outlives the cell that began it, and its calls belong to whichever runs."""

ANSWERING_TOOLS = {"dialog", "handle_dialog", "listen", "request_details", "downloads"}
ANSWERING_TOOLS |= {"set_routes", "take_requests", "decide_request"}
"""What a handler may call while no cell is running: the tools that tell of an event, or answer it."""

_tasks: set[asyncio.Task[Any]] = set()


class EventObject(NamesWhatIsMissing):
    """What a handler is given. Its properties need no call, so in JavaScript they are methods that are not async."""


def run_in_background(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    context = copy_context()
    context.run(in_background.set, True)
    task = asyncio.create_task(work, context=context)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


async def call_back(function: Callback, *arguments: object) -> Any:
    """Gives what the function returns, awaited, and raises what it raises. It may take fewer arguments."""
    return await start_call_back(function, *arguments)


def start_call_back(function: Callback, *arguments: object) -> Awaitable[Any]:
    """Like `call_back`, but the function is called before this returns."""
    try:
        result = function(*arguments[: _most_arguments(function)])
    except Exception as error:
        result = asyncio.get_running_loop().create_future()
        result.set_exception(error)
    return result if inspect.isawaitable(result) else asyncio.sleep(0, result)


def _most_arguments(function: Callback) -> int | None:
    try:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
    except ValueError:  # Some built-in functions do not tell.
        return None
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return None
    return sum(kind < inspect.Parameter.VAR_POSITIONAL for kind in kinds)
