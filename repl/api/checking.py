"""Scripts are not type-checked, so the annotations of the `cua` methods are enforced when they are called."""

import functools
import inspect
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from bridge import limits
from bridge.errors import BridgeError
from bridge.reply import to_json

T = TypeVar("T", bound=type)

spelling: ContextVar[Callable[[str], str]] = ContextVar("spelling", default=str)
"""Turns a Python name into the one that the caller's language uses."""


def checked(cls: T) -> T:
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, _checked_method(member))
    return cls


def time_limit(timeout_ms: float | None, timeout: float | None) -> int | None:
    """Either spelling is in milliseconds, and 0 means no limit, as in Playwright."""
    chosen = timeout if timeout_ms is None else timeout_ms
    return None if chosen is None else round(chosen) or limits.TIMEOUT_MS


def _checked_method(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.cache
    def validator() -> Callable[..., Any]:
        from pydantic import ConfigDict, validate_call  # Slow to import and to build, so only when first called.

        @functools.wraps(method)
        def arguments(*args: Any, **kwargs: Any) -> Any:
            return args, kwargs

        return validate_call(config=ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True))(arguments)

    def validated(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            args, kwargs = validator()(*args, **kwargs)
        except ValueError as error:
            raise _explain(method, error) from None
        return method(*args, **kwargs)

    async def asynchronous(*args: Any, **kwargs: Any) -> Any:
        return await validated(args, kwargs)

    def synchronous(*args: Any, **kwargs: Any) -> Any:
        return validated(args, kwargs)

    return functools.wraps(method)(asynchronous if inspect.iscoroutinefunction(method) else synchronous)


def _explain(method: Callable[..., Any], error: Any) -> BridgeError:
    spell = spelling.get()
    names = [spell(name) for name in inspect.signature(method).parameters]
    first = error.errors()[0]
    where = first["loc"][0]
    name = names[where] if isinstance(where, int) and where < len(names) else spell(str(where))
    takes = ", ".join(names[1:]) or "no arguments"
    message = f"{spell(method.__name__)}, {to_json(name)}: {first['msg']}. It takes {takes}."
    return BridgeError("invalid_argument", message)
