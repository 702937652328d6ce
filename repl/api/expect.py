"""`expect` for Python. Plain values are in the script's own process, so each language has its own matchers for them."""

import operator
import re
from collections.abc import Callable
from typing import Any, overload

from repl.api.assertions import Expect, ExpectationError, LocatorAssertions, PageAssertions, shown
from repl.api.locator import Locator
from repl.api.page import Page

_MATCHERS: dict[str, Callable[..., object]] = {
    "to_be": operator.eq,
    "to_equal": operator.eq,
    "to_be_truthy": bool,
    "to_be_falsy": operator.not_,
    "to_be_none": lambda value: value is None,
    "to_be_instance_of": isinstance,
    "to_be_greater_than": operator.gt,
    "to_be_greater_than_or_equal": operator.ge,
    "to_be_less_than": operator.lt,
    "to_be_less_than_or_equal": operator.le,
    "to_be_close_to": lambda value, other, digits=2: abs(value - other) < 10**-digits / 2,
    "to_contain": operator.contains,
    "to_have_length": lambda value, length: len(value) == length,
    "to_match": lambda value, pattern: pattern in value if isinstance(pattern, str) else re.search(pattern, value),
}


class ValueAssertions:
    """The matchers check at once, and are not awaited."""

    def __init__(self, value: object, message: str | None, prefix: str = "") -> None:
        self._value = value
        self._message = message
        self._prefix = prefix

    @property
    def not_(self) -> "ValueAssertions":
        return ValueAssertions(self._value, self._message, "" if self._prefix else "not_")

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("not_to_"):
            return self.not_.__getattr__(name.removeprefix("not_"))
        if name not in _MATCHERS:
            raise AttributeError(f"expect has no matcher {name!r} for a plain value. It has {', '.join(_MATCHERS)}")

        def check(*expected: object) -> None:
            if bool(_MATCHERS[name](self._value, *expected)) == bool(self._prefix):
                text = f"expect({shown(self._value)}).{self._prefix}{name}({', '.join(map(shown, expected))}) failed"
                raise ExpectationError(f"{self._message}: {text}" if self._message else text)

        return check


@overload
def expect(actual: Locator, message: str | None = None) -> LocatorAssertions: ...
@overload
def expect(actual: Page, message: str | None = None) -> PageAssertions: ...
@overload
def expect(actual: object, message: str | None = None) -> Any: ...
def expect(actual: object, message: str | None = None) -> Any:
    if isinstance(actual, Locator):
        return Expect().locator(actual, message)
    return Expect().page(actual, message) if isinstance(actual, Page) else ValueAssertions(actual, message)
