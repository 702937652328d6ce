"""Running a script's code in the page, and handles to the values that it leaves there."""

import secrets
from contextvars import ContextVar
from typing import Any

from bridge.shared.javascript import function_body
from bridge.shared.limits import RESULT_CHARS
from bridge.shared.reply import to_json
from repl.api.caller import TabCaller
from repl.api.missing import NamesWhatIsMissing
from repl.api.validation import api_class

script_undefined: ContextVar[object] = ContextVar("script_undefined", default=None)
"""What the caller's language has for the page's `undefined`."""

_HELD = '(window[Symbol.for("browser-bridge handles")] ??= new Map())'
_TAKE = (
    '((held, key) => { if (held.has(key)) return held.get(key); throw "the handle is disposed, or its page has gone" })'
)


async def evaluate_listed(tab: TabCaller, expression: str, arg: Any, **args: Any) -> list[Any]:
    """The value in a list, which is empty if it fails the test that `valueIf` names."""
    # With a target it may be waiting for that, and has then not begun.
    args = {"valueIf": "defined", "yieldsTurn": "locator" not in args, **args}
    return list(await tab.query("evaluate", expression=expression, arg=arg, maxChars=RESULT_CHARS, **args))


async def evaluate(tab: TabCaller, expression: str, arg: Any, **args: Any) -> Any:
    return next(iter(await evaluate_listed(tab, expression, arg, **args)), script_undefined.get())


def _applied(expression: str, then: str, first: str = "") -> str:
    """A function of `arg` that evaluates `expression`, calls a function with `first` and `arg`, and does `then`."""
    value = f'let value = await code(); if (typeof value === "function") value = await value({first}arg)'
    return f"((code) => async (arg) => {{ {value}; {then} }})(async () => {{{function_body(expression)}\n}})"


async def evaluate_handle(tab: TabCaller, expression: str, arg: Any, first: str = "") -> "JSHandle":
    key = to_json(secrets.token_hex(8))
    await evaluate(tab, _applied(expression, f"{_HELD}.set({key}, value)", first), arg)
    return JSHandle(tab, key)


@api_class
class JSHandle(NamesWhatIsMissing):
    """A value that the top frame holds under `key`. That of `waitForFunction` is a copy, and outlasts its page."""

    def __init__(self, tab: TabCaller, key: str | None, copy: Any = None) -> None:
        self._tab, self._key, self._copy = tab, key, copy

    def _source(self) -> str:
        return f"{_TAKE}({_HELD}, {self._key})" if self._key else f"JSON.parse({to_json(to_json(self._copy))})"

    async def json_value(self) -> Any:
        return await self.evaluate("(value) => value") if self._key else self._copy

    async def evaluate(self, expression: str, arg: Any = None) -> Any:
        return await evaluate(self._tab, _applied(expression, "return value", f"{self._source()}, "), arg)

    async def evaluate_handle(self, expression: str, arg: Any = None) -> "JSHandle":
        return await evaluate_handle(self._tab, expression, arg, f"{self._source()}, ")

    async def get_property(self, property_name: str) -> "JSHandle":
        return await self.evaluate_handle("(value, name) => value[name]", property_name)

    async def dispose(self) -> None:
        if self._key:
            await evaluate(self._tab, f"void {_HELD}.delete({self._key})", None)
