"""A tab. An index is a ref from its state; a point is `[x, y]` in the viewport."""

import base64
from typing import Any, Literal, TypedDict, TypeVar

from bridge.protocol.values import Target
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from repl.api.caller import TabCaller
from repl.api.events import Dialog
from repl.api.location import current_location
from repl.api.page import Page
from repl.api.secret import Secret
from repl.api.validation import api_class

Point = tuple[float, float] | list[float]
Text = TypeVar("Text", str, str | Secret)

_BUTTONS = {"l": "left", "r": "right", "m": "middle"}
_DIRECTIONS = {"u": "up", "d": "down", "l": "left", "r": "right"}


class StateAndScreenshot(TypedDict):
    state: str
    screenshot: bytes


@api_class
class Dev:
    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab

    async def logs(
        self,
        *,
        levels: list[Literal["debug", "log", "info", "warn", "warning", "error"]] | None = None,
        filter: str | None = None,
        limit: int = 100,
    ) -> list[dict[str, Any]]:
        """The latest console messages: `{level, message, url, line, timestamp}`."""
        rows = await self._tab.json("console", json=True, filter=filter, limit=1000 if levels else limit)
        wanted = {level.removesuffix("ing") for level in levels or []}
        return [row for row in rows if not wanted or row["level"].removesuffix("ing") in wanted][-limit:]


@api_class
class Tab:
    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab
        self._has_state = False
        self.id = str(tab.tab_id)

    def __repr__(self) -> str:
        return f"Tab({self.id})"

    @property
    def playwright(self) -> Page:
        return Page(self._tab)

    @property
    def dev(self) -> Dev:
        return Dev(self._tab)

    async def url(self) -> str:
        return str((await current_location(self._tab))["url"])

    async def title(self) -> str:
        return str((await current_location(self._tab))["title"])

    async def goto(
        self, url: str, *, wait_until: str | None = None, timeout_ms: int | None = None, discard: bool = False
    ) -> None:
        await self._tab.act("navigate", url=url, waitUntil=wait_until, timeoutMs=timeout_ms, discard=discard or None)

    async def back(self, *, discard: bool = False) -> None:
        await self._tab.act("navigate", action="back", discard=discard or None)

    async def forward(self, *, discard: bool = False) -> None:
        await self._tab.act("navigate", action="forward", discard=discard or None)

    async def reload(self, *, discard: bool = False) -> None:
        await self._tab.act("navigate", action="reload", discard=discard or None)

    async def close(self, *, discard: bool = False) -> None:
        await self._tab.reply("close", discard=discard or None)

    async def mark_deliverable(self) -> None:
        await self._tab.reply("mark", mark="deliverable")

    async def mark_handoff(self) -> None:
        await self._tab.reply("mark", mark="handoff")

    async def _state(self, emit: bool, disable_diffing: bool) -> Reply:
        reply = await self._tab.reply("snapshot", emit=emit, diff=self._has_state and not disable_diffing)
        self._has_state = True
        return reply

    async def _screenshot(self) -> dict[str, str]:
        return next(part for part in (await self._tab.reply("screenshot")).content if part["type"] == "image")

    async def get_ax_state(self, *, emit: bool = True, disable_diffing: bool = False) -> str:
        """The snapshot; after the first call, what has changed in it."""
        state = await self._state(emit, disable_diffing)
        return self._tab.caller.emit(state.text, emit, state.content)

    async def get_screenshot(self, *, emit: bool = True) -> bytes:
        image = await self._screenshot()
        return self._tab.caller.emit(base64.b64decode(image["data"]), emit, [image])

    async def get_ax_state_and_screenshot(
        self, *, emit: bool = True, disable_diffing: bool = False
    ) -> StateAndScreenshot:
        state, image = await self._state(emit, disable_diffing), await self._screenshot()
        both: StateAndScreenshot = {"state": state.text, "screenshot": base64.b64decode(image["data"])}
        return self._tab.caller.emit(both, emit, [*state.content, image])

    async def click(
        self,
        target: int | Point,
        *,
        mouse_button: Literal["left", "right", "middle", "l", "r", "m"] = "left",
        click_count: int = 1,
    ) -> None:
        button = _BUTTONS[mouse_button[0]]
        await self._tab.act("click", button=button, clickCount=click_count, **_target(target))

    async def drag(self, start: int | Point, end: int | Point) -> None:
        destination = {f"to{name.title()}": value for name, value in _target(end).items()}
        await self._tab.act("drag", **_target(start), **destination)

    async def scroll(
        self,
        target: int | Point | None,
        direction: Literal["up", "down", "left", "right", "u", "d", "l", "r"],
        pages: float = 1,
    ) -> None:
        await self._tab.act("scroll", direction=_DIRECTIONS[direction[0]], pages=pages, **_target(target))

    async def set_value(self, index: int, value: str | bool | Secret) -> None:
        await self._tab.act("fill", ref=index, text=str(value).lower() if isinstance(value, bool) else value)

    async def select_text(
        self,
        index: int,
        text: str,
        *,
        prefix: str | None = None,
        suffix: str | None = None,
        selection_type: Literal["text", "cursor_before", "cursor_after"] = "text",
    ) -> None:
        await self._tab.act(
            "select_text", ref=index, text=text, prefix=prefix, suffix=suffix, selectionType=selection_type
        )

    async def perform_secondary_action(self, index: int, action: str) -> None:
        """Expand, Collapse, Increment or Decrement."""
        await self._tab.act("secondary_action", ref=index, action=action)

    async def type_text(self, index: int | str | Secret | None = None, text: str | Secret | None = None) -> None:
        """`type_text(text)` types where the focus is, `type_text(index, text)` into that element."""
        ref, text = _index_first(index, text)
        await self._tab.act("type", ref=ref, text=text)

    async def press_key(self, index: int | str | None = None, key: str | None = None) -> None:
        ref, key = _index_first(index, key)
        await self._tab.act("press", ref=ref, key=key)

    async def paste(
        self, index: int | str | None = None, text: str | None = None, *, format: Literal["text", "md", "html"] = "text"
    ) -> None:
        ref, text = _index_first(index, text)
        await self._tab.act("paste", ref=ref, text=text, format=format)

    async def get_js_dialog(self) -> Dialog | None:
        dialog = await self._tab.json("dialog", action="status", json=True)
        return Dialog(self._tab, dialog["type"], dialog["message"]) if dialog else None


def _target(target: int | Point | None) -> Target:
    if target is None:
        return {}
    if isinstance(target, int):
        return {"ref": target}
    if len(target) != 2:
        raise BridgeError("invalid_argument", "a point is two numbers. Pass [x, y] or an index.")
    return {"x": target[0], "y": target[1]}


def _index_first(first: int | str | Text | None, second: Text | None) -> tuple[object, str | Text]:
    if second is not None:
        return first, second
    if not isinstance(first, str | Secret):
        raise BridgeError("invalid_argument", "the text is missing. Pass (text) or (index, text).")
    return None, first
