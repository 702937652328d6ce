"""Locators, as in Playwright: lazy, and strict wherever one element is needed. Timeouts are in milliseconds."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Unpack

from bridge.protocol.values import (
    AnyStep,
    CombineStep,
    ElementAction,
    ElementState,
    FilterStep,
    FrameStep,
    LocatorStep,
    NthStep,
    OptionKey,
    RoleStep,
    TextStep,
)
from bridge.shared.errors import BridgeError
from repl.api.caller import TabCaller
from repl.api.devices import Mouse, press_key
from repl.api.evaluation import evaluate
from repl.api.matchers import Text, matcher
from repl.api.missing import NamesWhatIsMissing
from repl.api.options import (
    ActionOptions,
    AimOptions,
    ClickOptions,
    DoubleClickOptions,
    DragOptions,
    ForceOptions,
    HoverOptions,
    KeyOptions,
    ScreenshotOptions,
    Timeout,
    limit_of,
)
from repl.api.paths import Files, file_paths
from repl.api.screenshots import take_screenshot
from repl.api.secret import Secret
from repl.api.selectors import selector_steps
from repl.api.validation import api_class
from repl.api.waiting import wait_until

Option = str | dict[OptionKey, str | int]
_RoleFlag = Literal["exact", "checked", "disabled", "expanded", "pressed", "selected", "includeHidden"]


class BoundingBox(TypedDict):
    x: float
    y: float
    width: float
    height: float


@api_class
class Finders(NamesWhatIsMissing):
    """Each finder looks inside what this object matches."""

    def __init__(self, tab: TabCaller, steps: Sequence[LocatorStep] = ()) -> None:
        self._tab = tab
        self._steps = list(steps)

    def _then(self, step: LocatorStep) -> "Locator":
        return Locator(self._tab, [*self._steps, step])

    def _relative(self, inner: "Locator") -> list[LocatorStep]:
        """An inner locator names the same frames as this one, and is followed from inside the last of them."""
        frames = [index for index, each in enumerate(self._steps) if each["kind"] == "frame"]
        path = self._steps[: frames[-1] + 1] if frames else []
        steps = inner._steps[len(path) :] if inner._steps[: len(path)] == path else inner._steps
        if inner._tab.key != self._tab.key or any(step["kind"] == "frame" for step in steps):
            raise BridgeError("invalid_argument", "the two locators are in different frames. Start both from the same.")
        return steps

    def _by_text(
        self,
        kind: Literal["text", "label", "placeholder", "testId", "altText", "title"],
        text: Text,
        exact: bool | None,
    ) -> "Locator":
        step = TextStep(kind=kind, text=matcher(text))
        if exact is not None:
            step["exact"] = exact
        return self._then(step)

    def locator(
        self,
        selector: "str | Locator",
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
    ) -> "Locator":
        if isinstance(selector, str):
            found = Locator(self._tab, [*self._steps, *selector_steps(selector)])
        else:
            found = self._then(AnyStep(kind="any", choices=[self._relative(selector)]))
        if all(option is None for option in (has_text, has_not_text, has, has_not)):
            return found
        return found.filter(has_text=has_text, has_not_text=has_not_text, has=has, has_not=has_not)

    def frame_locator(self, selector: str) -> "FrameLocator":
        return FrameLocator(self._tab, [*self._steps, *selector_steps(selector), FrameStep(kind="frame")])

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
        step = RoleStep(kind="role", role=role)
        if name is not None:
            step["name"] = matcher(name)
        if level is not None:
            step["level"] = level
        flags: dict[_RoleFlag, bool | None] = {
            "exact": exact,
            "checked": checked,
            "disabled": disabled,
            "expanded": expanded,
            "pressed": pressed,
            "selected": selected,
            "includeHidden": include_hidden,
        }
        for flag, wanted in flags.items():
            if wanted is not None:
                step[flag] = wanted
        return self._then(step)

    def get_by_text(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by_text("text", text, exact)

    def get_by_label(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by_text("label", text, exact)

    def get_by_placeholder(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by_text("placeholder", text, exact)

    def get_by_alt_text(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by_text("altText", text, exact)

    def get_by_title(self, text: Text, *, exact: bool | None = None) -> "Locator":
        return self._by_text("title", text, exact)

    def get_by_test_id(self, test_id: Text) -> "Locator":
        return self._by_text("testId", test_id, None)


@api_class
class FrameLocator(Finders):
    """The document of the one frame that a selector matches."""

    def __call__(self) -> "FrameLocator":
        """Lets a property that gives one be written with or without parentheses."""
        return self

    @property
    def owner(self) -> "Locator":
        return Locator(self._tab, self._steps[:-1])

    @property
    def first(self) -> "FrameLocator":
        return self.nth(0)

    @property
    def last(self) -> "FrameLocator":
        return self.nth(-1)

    def nth(self, index: int) -> "FrameLocator":
        return self.owner.nth(index).content_frame


@api_class
class Locator(Finders):
    _description: str | None = None

    def __repr__(self) -> str:
        return f"Locator({self._steps})"

    def __call__(self) -> "Locator":
        """Lets a property that gives one be written with or without parentheses."""
        return self

    @property
    def first(self) -> "Locator":
        return self.nth(0)

    @property
    def last(self) -> "Locator":
        return self.nth(-1)

    def nth(self, index: int) -> "Locator":
        return self._then(NthStep(kind="nth", index=index))

    @property
    def content_frame(self) -> FrameLocator:
        return FrameLocator(self._tab, [*self._steps, FrameStep(kind="frame")])

    def describe(self, description: str) -> "Locator":
        described = Locator(self._tab, self._steps)
        described._description = description
        return described

    @property
    def description(self) -> str | None:
        return self._description

    def and_(self, locator: "Locator") -> "Locator":
        return self._then(CombineStep(kind="and", other=self._relative(locator)))

    def or_(self, locator: "Locator") -> "Locator":
        return self._then(CombineStep(kind="or", other=self._relative(locator)))

    def filter(
        self,
        *,
        has_text: Text | None = None,
        has_not_text: Text | None = None,
        has: "Locator | None" = None,
        has_not: "Locator | None" = None,
        visible: bool | None = None,
    ) -> "Locator":
        step = FilterStep(kind="filter")
        if has_text is not None:
            step["hasText"] = matcher(has_text)
        if has_not_text is not None:
            step["hasNotText"] = matcher(has_not_text)
        if has is not None:
            step["has"] = self._relative(has)
        if has_not is not None:
            step["hasNot"] = self._relative(has_not)
        if visible is not None:
            step["visible"] = visible
        return self._then(step)

    async def _read(self, read: str, limit: int | None = None, **args: Any) -> Any:
        return await self._tab.query("locator", locator=self._steps, read=read, timeoutMs=limit, **args)

    async def _read_one(self, read: str, options: Timeout, /, **args: Any) -> Any:
        return await self._read(read, limit_of(self._tab, options), **args)

    async def _act(self, tool: str, options: Timeout, **args: Any) -> None:
        await self._tab.act(tool, locator=self._steps, timeoutMs=limit_of(self._tab, options), **args)

    async def _element_action(self, action: ElementAction, options: Timeout, **args: Any) -> None:
        await self._act("element_action", options, action=action, **args)

    def _modifiers(self, options: HoverOptions) -> Sequence[str] | None:
        """Those that are asked for take the place of those that the keyboard holds."""
        asked = options.get("modifiers")
        return (self._tab.state.modifiers if asked is None else asked) or None

    async def count(self) -> int:
        return int(await self._read("count"))

    async def all(self) -> "list[Locator]":
        return [self.nth(index) for index in range(await self.count())]

    async def all_text_contents(self) -> list[str]:
        return list(await self._read("allTextContents"))

    async def all_inner_texts(self) -> list[str]:
        return list(await self._read("allInnerTexts"))

    async def inner_text(self, **options: Unpack[Timeout]) -> str:
        return str(await self._read_one("innerText", options))

    async def inner_html(self, **options: Unpack[Timeout]) -> str:
        return str(await self._read_one("innerHTML", options))

    async def text_content(self, **options: Unpack[Timeout]) -> str:
        return str(await self._read_one("textContent", options))

    async def input_value(self, **options: Unpack[Timeout]) -> str:
        return str(await self._read_one("inputValue", options))

    async def get_attribute(self, name: str, **options: Unpack[Timeout]) -> str | None:
        value: str | None = await self._read_one("getAttribute", options, attribute=name)
        return value

    async def bounding_box(self, **options: Unpack[Timeout]) -> BoundingBox | None:
        """In the tab's viewport. None if the element is not rendered."""
        box: BoundingBox | None = await self._read_one("boundingBox", options)
        return box

    async def is_visible(self, **options: Unpack[Timeout]) -> bool:
        """Does not wait: false when nothing matches."""
        return bool(await self._read_one("visible", options))

    async def is_hidden(self, **options: Unpack[Timeout]) -> bool:
        return not await self.is_visible(**options)

    async def is_enabled(self, **options: Unpack[Timeout]) -> bool:
        return bool(await self._read_one("isEnabled", options))

    async def is_disabled(self, **options: Unpack[Timeout]) -> bool:
        return not await self.is_enabled(**options)

    async def is_editable(self, **options: Unpack[Timeout]) -> bool:
        return bool(await self._read_one("isEditable", options))

    async def is_checked(self, **options: Unpack[Timeout]) -> bool:
        return bool(await self._read_one("isChecked", options))

    async def wait_for(self, *, state: ElementState = "visible", **options: Unpack[Timeout]) -> None:
        await wait_until(lambda: self._read(state), limit_of(self._tab, options), f"the locator to be {state}")

    async def evaluate(self, expression: str, arg: Any = None, **options: Unpack[Timeout]) -> Any:
        """Calls a JavaScript function with the element and `arg`, in the page."""
        return await evaluate(self._tab, expression, arg, locator=self._steps, timeoutMs=limit_of(self._tab, options))

    async def evaluate_all(self, expression: str, arg: Any = None) -> Any:
        """Calls it with an array of all the matches, and does not wait for any."""
        return await evaluate(self._tab, expression, arg, locator=self._steps, allMatches=True)

    async def screenshot(self, **options: Unpack[ScreenshotOptions]) -> bytes:
        return await take_screenshot(self._tab, options, locator=self._steps)

    async def click(self, **options: Unpack[ClickOptions]) -> None:
        await self._act(
            "click",
            options,
            button=options.get("button"),
            clickCount=options.get("click_count"),
            holdMs=options.get("delay"),
            modifiers=self._modifiers(options),
            **_aim(options),
        )

    async def dblclick(self, **options: Unpack[DoubleClickOptions]) -> None:
        await self.click(click_count=2, **options)

    async def hover(self, **options: Unpack[HoverOptions]) -> None:
        if self._tab.state.buttons_down and not options.get("trial"):
            await self._drag_over(options)
        else:
            await self._act("hover", options, held=self._modifiers(options), **_aim(options))

    async def _drag_over(self, options: HoverOptions) -> None:
        """No hit test: what is being dragged may well be on top."""
        await self._element_action("scrollIntoViewIfNeeded", options)
        if not (box := await self._read_one("boundingBox", options)):
            raise BridgeError("not_visible", "the target has no box to drag over. Use `mouse.move`.")
        offset = options.get("position") or {"x": box["width"] / 2, "y": box["height"] / 2}
        await Mouse(self._tab).move(box["x"] + offset["x"], box["y"] + offset["y"])

    async def drag_to(self, target: "Locator", **options: Unpack[DragOptions]) -> None:
        if target._tab.key != self._tab.key:
            raise BridgeError("invalid_argument", "the destination is in another tab. Drag within one.")
        await self._act(
            "drag",
            options,
            toLocator=target._steps,
            position=options.get("source_position"),
            toPosition=options.get("target_position"),
            force=options.get("force"),
            trial=options.get("trial"),
        )

    async def focus(self, **options: Unpack[Timeout]) -> None:
        await self._element_action("focus", options)

    async def blur(self, **options: Unpack[Timeout]) -> None:
        await self._element_action("blur", options)

    async def select_text(self, **options: Unpack[ForceOptions]) -> None:
        await self._element_action("selectText", options)

    async def scroll_into_view_if_needed(self, **options: Unpack[Timeout]) -> None:
        await self._element_action("scrollIntoViewIfNeeded", options)

    async def dispatch_event(
        self, type: str, event_init: dict[str, Any] | None = None, **options: Unpack[Timeout]
    ) -> None:
        await self._element_action("dispatchEvent", options, type=type, init=event_init)

    async def fill(self, value: str | Secret, **options: Unpack[ForceOptions]) -> None:
        await self._act("fill", options, text=value)

    async def clear(self, **options: Unpack[ForceOptions]) -> None:
        await self.fill("", **options)

    async def press(self, key: str, **options: Unpack[KeyOptions]) -> None:
        await press_key(
            self._tab, key, options.get("delay"), locator=self._steps, timeoutMs=limit_of(self._tab, options)
        )

    async def press_sequentially(self, text: str | Secret, **options: Unpack[KeyOptions]) -> None:
        await self._act(
            "type", options, text=text, delayMs=options.get("delay"), held=self._tab.state.modifiers or None
        )

    async def type(self, text: str | Secret, **options: Unpack[KeyOptions]) -> None:
        await self.press_sequentially(text, **options)

    async def set_checked(self, checked: bool, **options: Unpack[AimOptions]) -> None:
        if not any(_aim(options).values()):
            await self._act("set_checked", options, checked=checked)
        elif await self._read_one("isChecked", options) != checked:
            await self.click(**options)
            if not options.get("trial") and await self._read_one("isChecked", options) != checked:
                raise BridgeError("value_rejected", "it was clicked, but its state did not change. Look at the page.")

    async def check(self, **options: Unpack[AimOptions]) -> None:
        await self.set_checked(True, **options)

    async def uncheck(self, **options: Unpack[AimOptions]) -> None:
        await self.set_checked(False, **options)

    async def select_option(
        self,
        value: Option | list[Option] | None = None,
        *,
        label: str | list[str] | None = None,
        index: int | list[int] | None = None,
        **options: Unpack[ForceOptions],
    ) -> list[str]:
        """A plain string is a value or a label. Returns the chosen options' values."""
        wanted: list[Any] = _as_list(value)
        wanted += [{"label": each} for each in _as_list(label)] + [{"index": each} for each in _as_list(index)]
        chosen = await self._read_one("options", options, options=wanted)
        if chosen == "custom":
            await self._act("select", options, **_custom_choice(wanted))
            return [str(_identifier(option)) for option in wanted]
        await self._act("select", options, indexes=[option["index"] for option in chosen])
        return [option["value"] for option in chosen]

    async def set_input_files(self, files: Files, **options: Unpack[ActionOptions]) -> None:
        await self._act("upload", options, files=file_paths(files))


def _aim(options: AimOptions) -> dict[str, Any]:
    return {name: options.get(name) for name in ("position", "force", "trial")}


def _identifier(option: Option) -> str | int:
    return option if isinstance(option, str) else option.get("label", option.get("value", option.get("index", "")))


def _custom_choice(wanted: list[Option]) -> dict[str, Any]:
    """`select` takes a value for a label too."""
    given = [*map(_identifier, wanted)]
    return {"indexes" if given and all(isinstance(one, int) for one in given) else "labels": given}


def _as_list(value: object) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list) else [value]
