"""Scripts are not type-checked, so the annotations of the `cua` methods are enforced when they are called."""

import functools
import inspect
import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar, get_args

from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.errors import unexpected_errors_as_internal

T = TypeVar("T", bound=type)

script_name: ContextVar[Callable[[str], str]] = ContextVar("script_name", default=str)
"""Turns a Python name into the one that the caller's language uses."""


def api_class(cls: T) -> T:
    """Each public method validates its arguments, and raises nothing but `BridgeError`."""
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, _api_method(member))
    return cls


def time_limit(timeout_ms: float | None, timeout: float | None) -> int | None:
    """Either argument is in milliseconds, and 0 means no limit, as in Playwright."""
    chosen = timeout if timeout_ms is None else timeout_ms
    if chosen is not None and not math.isfinite(chosen):
        raise BridgeError("invalid_argument", f"the timeout is {chosen}. Pass milliseconds, or 0 for no limit.")
    return None if chosen is None else round(chosen) or limits.TIMEOUT_MS


def _parameter_names(method: Callable[..., Any]) -> list[str]:
    """With those of the `TypedDict` that describes its `**options`."""
    names: list[str] = []
    for name, parameter in inspect.signature(method).parameters.items():
        options = get_args(parameter.annotation) if parameter.kind is parameter.VAR_KEYWORD else ()
        names += options[0].__annotations__ if options else [name]
    return names


def _api_method(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.cache
    def validator() -> Callable[..., Any]:
        from pydantic import ConfigDict, validate_call  # Slow to import and to build, so only when first called.

        @functools.wraps(method)
        def arguments(*args: Any, **kwargs: Any) -> Any:
            return args, kwargs

        config = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True, extra="forbid")
        return validate_call(config=config)(arguments)

    def validated(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            args, kwargs = validator()(*args, **kwargs)
        except ValueError as error:
            raise _argument_error(method, error) from None
        return method(*args, **kwargs)

    async def asynchronous(*args: Any, **kwargs: Any) -> Any:
        with unexpected_errors_as_internal():
            return await validated(args, kwargs)

    def synchronous(*args: Any, **kwargs: Any) -> Any:
        with unexpected_errors_as_internal():
            return validated(args, kwargs)

    return functools.wraps(method)(asynchronous if inspect.iscoroutinefunction(method) else synchronous)


def _argument_error(method: Callable[..., Any], error: Any) -> BridgeError:
    to_script_name = script_name.get()
    names = [to_script_name(name) for name in _parameter_names(method)]
    first = error.errors()[0]
    where = first["loc"][0]
    name = names[where] if isinstance(where, int) and where < len(names) else to_script_name(str(where))
    takes = ", ".join(names[1:]) or "no arguments"
    message = f"{to_script_name(method.__name__)}, {to_json(name)}: {first['msg']}. It takes {takes}."
    return BridgeError("invalid_argument", message)
