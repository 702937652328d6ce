"""The page's methods that take a selector, such as `page.click("a")`."""

import inspect
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from repl.api.locator import Finders, Locator

P = ParamSpec("P")
R = TypeVar("R")


def _shorthand(
    method: Callable[Concatenate[Locator, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate["Shorthands", str, P], Coroutine[Any, Any, R]]:
    """A locator's method as one of the page, which takes a selector first. Unless `strict`, the first match counts."""

    async def shorthand(self: "Shorthands", selector: str, *args: Any, strict: bool | None = None, **options: Any) -> R:
        return await method(self._match(selector, strict), *args, **options)

    # repl/remote.py reads which parameters take an object, and whether there is a result.
    signature = inspect.signature(method)
    own, *others = signature.parameters.values()
    selector = inspect.Parameter("selector", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=str)
    vars(shorthand).update(__signature__=signature.replace(parameters=[own, selector, *others]))
    shorthand.__annotations__ = {"selector": str, **method.__annotations__}
    return cast("Callable[..., Coroutine[Any, Any, R]]", shorthand)


class Shorthands(Finders):
    """The locator's methods check the arguments."""

    def _match(self, selector: str, strict: bool | None) -> Locator:
        return self.locator(selector) if strict else self.locator(selector).first

    check = _shorthand(Locator.check)
    click = _shorthand(Locator.click)
    dblclick = _shorthand(Locator.dblclick)
    dispatch_event = _shorthand(Locator.dispatch_event)
    fill = _shorthand(Locator.fill)
    focus = _shorthand(Locator.focus)
    get_attribute = _shorthand(Locator.get_attribute)
    hover = _shorthand(Locator.hover)
    inner_html = _shorthand(Locator.inner_html)
    inner_text = _shorthand(Locator.inner_text)
    input_value = _shorthand(Locator.input_value)
    is_checked = _shorthand(Locator.is_checked)
    is_disabled = _shorthand(Locator.is_disabled)
    is_editable = _shorthand(Locator.is_editable)
    is_enabled = _shorthand(Locator.is_enabled)
    is_hidden = _shorthand(Locator.is_hidden)
    is_visible = _shorthand(Locator.is_visible)
    press = _shorthand(Locator.press)
    select_option = _shorthand(Locator.select_option)
    set_checked = _shorthand(Locator.set_checked)
    set_input_files = _shorthand(Locator.set_input_files)
    text_content = _shorthand(Locator.text_content)
    type = _shorthand(Locator.type)
    uncheck = _shorthand(Locator.uncheck)
