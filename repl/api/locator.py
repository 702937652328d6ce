"""Locators, as in Playwright: lazy, and strict wherever one element is needed. Timeouts are in milliseconds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from bridge.limits import RESULT_CHARS
from repl.api.checking import checked, time_limit
from repl.api.link import TabLink
from repl.api.selectors import selector_steps
from repl.api.steps import Step, Text, matcher, step
from repl.api.waiting import wait_until

Button = Literal["left", "right", "middle"]
Option = str | dict[Literal["value", "label", "index"], str | int]
Files = str | Path | Sequence[str | Path]


def file_paths(files: Files) -> list[str]:
    return [str(Path(file).expanduser().absolute()) for file in ([files] if isinstance(files, str | Path) else files)]


@checked
class Finders:
    """Each finder looks inside what this object matches."""

    def __init__(self, tab: TabLink, steps: Sequence[Step] = ()) -> None:
        self._tab = tab
        self._steps = list(steps)

    def _then(self, kind: str, **fields: Any) -> "Locator":
        return Locator(self._tab, [*self._steps, step(kind, **fields)])

    def locator(
        self,
        selector: str,
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
    ) -> "Locator":
        found = Locator(self._tab, [*self._steps, *selector_steps(selector)])
        if all(option is None for option in (has_text, has_not_text, has, has_not)):
            return found
        return found.filter(has_text=has_text, has_not_text=has_not_text, has=has, has_not=has_not)

    def frame_locator(self, selector: str) -> "FrameLocator":
        return FrameLocator(self._tab, [*self._steps, *selector_steps(selector), step("frame")])

    def get_by_role(
        self,
        role: str,
        *,
        name: Text | None = None,
        exact: bool | None = None,
        checked: bool | None = None,
        disabled: bool | None = None,
        expanded: bool | None = None,
        pressed: bool | None = None,
        selected: bool | None = None,
        level: int | None = None,
        include_hidden: bool | None = None,
    ) -> "Locator":
        states = {"checked": checked, "disabled": disabled, "expanded": expanded, "pressed": pressed}
        states |= {"selected": selected, "includeHidden": include_hidden}
        return self._then("role", role=role, name=matcher(name), exact=exact, level=level, **states)

    def get_by_text(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._then("text", text=matcher(text), exact=exact)

    def get_by_label(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._then("label", text=matcher(text), exact=exact)

    def get_by_placeholder(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._then("placeholder", text=matcher(text), exact=exact)

    def get_by_test_id(self, test_id: Text) -> "Locator":
        return self._then("testId", text=matcher(test_id))


class FrameLocator(Finders):
    """The document of the one frame that a selector matches."""


@checked
class Locator(Finders):
    def __repr__(self) -> str:
        return f"Locator({self._steps})"

    def __call__(self) -> "Locator":
        """Lets `first` and `last` be written with or without parentheses."""
        return self

    @property
    def first(self) -> "Locator":
        return self.nth(0)

    @property
    def last(self) -> "Locator":
        return self.nth(-1)

    def nth(self, index: int) -> "Locator":
        return self._then("nth", index=index)

    def filter(
        self,
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
        visible: bool | None = None,
    ) -> "Locator":
        texts = {"hasText": matcher(has_text), "hasNotText": matcher(has_not_text)}
        inner = {"has": has and self._relative(has), "hasNot": has_not and self._relative(has_not)}
        return self._then("filter", visible=visible, **texts, **inner)

    def _relative(self, inner: "Locator") -> list[Step]:
        """An inner locator names the same frames as this one, and is followed from inside the last of them."""
        frames = [index for index, each in enumerate(self._steps) if each["kind"] == "frame"]
        path = self._steps[: frames[-1] + 1] if frames else []
        return inner._steps[len(path) :] if inner._steps[: len(path)] == path else inner._steps

    async def _read(self, read: str, limit: int | None = None, **args: Any) -> Any:
        return await self._tab.json("locator", locator=self._steps, read=read, timeoutMs=limit, **args)

    async def _act(self, tool: str, limit: int | None, **args: Any) -> None:
        await self._tab.act(tool, locator=self._steps, timeoutMs=limit, **args)

    async def count(self) -> int:
        return int(await self._read("count"))

    async def all(self) -> "list[Locator]":
        return [self.nth(index) for index in range(await self.count())]

    async def all_text_contents(self) -> list[str]:
        return list(await self._read("allTextContents"))

    async def all_inner_texts(self) -> list[str]:
        return list(await self._read("allInnerTexts"))

    async def inner_text(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> str:
        return str(await self._read("innerText", time_limit(timeout_ms, timeout)))

    async def text_content(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> str:
        return str(await self._read("textContent", time_limit(timeout_ms, timeout)))

    async def input_value(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> str:
        return str(await self._read("inputValue", time_limit(timeout_ms, timeout)))

    async def get_attribute(
        self, name: str, *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> str | None:
        value: str | None = await self._read("getAttribute", time_limit(timeout_ms, timeout), attribute=name)
        return value

    async def is_visible(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> bool:
        """Does not wait: false when nothing matches."""
        return bool(await self._read("visible", time_limit(timeout_ms, timeout)))

    async def is_enabled(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> bool:
        return bool(await self._read("isEnabled", time_limit(timeout_ms, timeout)))

    async def is_checked(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> bool:
        return bool(await self._read("isChecked", time_limit(timeout_ms, timeout)))

    async def wait_for(
        self,
        *,
        state: Literal["visible", "hidden", "attached", "detached"] = "visible",
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> None:
        limit = time_limit(timeout_ms, timeout)
        await wait_until(lambda: self._read(state), limit, f"the locator to be {state}")

    async def evaluate(
        self, expression: str, arg: Any = None, *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> Any:
        """Calls a JavaScript function with the element and `arg`, in the page."""
        return await self._tab.json(
            "evaluate",
            locator=self._steps,
            expression=expression,
            arg=arg,
            maxChars=RESULT_CHARS,
            timeoutMs=time_limit(timeout_ms, timeout),
        )

    async def click(
        self,
        *,
        button: Button | None = None,
        click_count: int | None = None,
        modifiers: list[str] | None = None,
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> None:
        limit = time_limit(timeout_ms, timeout)
        await self._act("click", limit, button=button, clickCount=click_count, modifiers=modifiers)

    async def dblclick(
        self,
        *,
        button: Button | None = None,
        modifiers: list[str] | None = None,
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> None:
        await self.click(button=button, click_count=2, modifiers=modifiers, timeout_ms=timeout_ms, timeout=timeout)

    async def hover(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> None:
        await self._act("hover", time_limit(timeout_ms, timeout))

    async def fill(self, value: str, *, timeout_ms: float | None = None, timeout: float | None = None) -> None:
        await self._act("fill", time_limit(timeout_ms, timeout), text=value)

    async def press(self, key: str, *, timeout_ms: float | None = None, timeout: float | None = None) -> None:
        await self._act("press", time_limit(timeout_ms, timeout), key=key)

    async def press_sequentially(
        self, text: str, *, delay: int | None = None, timeout_ms: float | None = None, timeout: float | None = None
    ) -> None:
        await self._act("type", time_limit(timeout_ms, timeout), text=text, delayMs=delay)

    async def set_checked(
        self, checked: bool, *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> None:
        await self._act("set_checked", time_limit(timeout_ms, timeout), checked=checked)

    async def check(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> None:
        await self.set_checked(True, timeout_ms=timeout_ms, timeout=timeout)

    async def uncheck(self, *, timeout_ms: float | None = None, timeout: float | None = None) -> None:
        await self.set_checked(False, timeout_ms=timeout_ms, timeout=timeout)

    async def select_option(
        self,
        value: Option | list[Option] | None = None,
        *,
        label: str | list[str] | None = None,
        index: int | list[int] | None = None,
        timeout_ms: float | None = None,
        timeout: float | None = None,
    ) -> list[str]:
        """A plain string is a value or a label. Returns the chosen options' values."""
        wanted: list[Any] = _as_list(value)
        wanted += [{"label": each} for each in _as_list(label)] + [{"index": each} for each in _as_list(index)]
        limit = time_limit(timeout_ms, timeout)
        options = await self._read("options", limit, options=wanted)
        await self._act("select", limit, indexes=[option["index"] for option in options])
        return [option["value"] for option in options]

    async def set_input_files(
        self, files: Files, *, timeout_ms: float | None = None, timeout: float | None = None
    ) -> None:
        await self._act("upload", time_limit(timeout_ms, timeout), files=file_paths(files))


def _as_list(value: object) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list) else [value]
