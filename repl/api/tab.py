"""A tab. An index is a ref from its state; a point is `[x, y]` in the viewport."""

import base64
from typing import Any, Literal, TypedDict

from bridge.errors import BridgeError
from bridge.reply import Reply
from repl.api.checking import checked
from repl.api.events import Dialog
from repl.api.link import TabLink
from repl.api.page import Page

Point = tuple[float, float] | list[float]

UNREADABLE = ("dialog_open", "restricted_page")
"""Errors of a tab that is still the session's to use."""

_BUTTONS = {"l": "left", "r": "right", "m": "middle"}
_DIRECTIONS = {"u": "up", "d": "down", "l": "left", "r": "right"}


class StateAndScreenshot(TypedDict):
    state: str
    screenshot: bytes


@checked
class Dev:
    def __init__(self, tab: TabLink) -> None:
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


@checked
class Tab:
    def __init__(self, tab: TabLink) -> None:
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

    async def _location(self) -> dict[str, Any]:
        try:
            return dict(await self._tab.json("location"))
        except BridgeError as error:
            if error.code not in UNREADABLE:
                raise
        # The listing needs no page, but shortens what it shows.
        rows: list[dict[str, Any]] = await self._tab.link.json("tabs", {"browser": self._tab.browser})
        for row in rows:
            if row["tabId"] == self._tab.tab_id:
                return row
        raise BridgeError("no_tab", f"tab {self.id} is gone. Open another.")

    async def url(self) -> str:
        return str((await self._location())["url"])

    async def title(self) -> str:
        return str((await self._location())["title"])

    async def goto(self, url: str, *, wait_until: str | None = None, timeout_ms: int | None = None) -> None:
        await self._tab.act("navigate", url=url, waitUntil=wait_until, timeoutMs=timeout_ms)

    async def back(self) -> None:
        await self._tab.act("navigate", action="back")

    async def forward(self) -> None:
        await self._tab.act("navigate", action="forward")

    async def reload(self) -> None:
        await self._tab.act("navigate", action="reload")

    async def close(self) -> None:
        await self._tab.reply("close")

    async def mark_deliverable(self) -> None:
        await self._tab.reply("mark", mark="deliverable")

    async def mark_handoff(self) -> None:
        await self._tab.reply("mark", mark="handoff")

    async def _state(self, disable_diffing: bool) -> Reply:
        reply = await self._tab.reply("snapshot", diff=self._has_state and not disable_diffing)
        self._has_state = True
        return reply

    async def _screenshot(self) -> dict[str, str]:
        return next(part for part in (await self._tab.reply("screenshot")).content if part["type"] == "image")

    async def get_ax_state(self, *, emit: bool = True, disable_diffing: bool = False) -> str:
        """The snapshot; after the first call, what has changed in it."""
        state = await self._state(disable_diffing)
        return self._tab.link.observed(state.text, emit, state.content)

    async def get_screenshot(self, *, emit: bool = True) -> bytes:
        image = await self._screenshot()
        return self._tab.link.observed(base64.b64decode(image["data"]), emit, [image])

    async def get_ax_state_and_screenshot(
        self, *, emit: bool = True, disable_diffing: bool = False
    ) -> StateAndScreenshot:
        state, image = await self._state(disable_diffing), await self._screenshot()
        both: StateAndScreenshot = {"state": state.text, "screenshot": base64.b64decode(image["data"])}
        return self._tab.link.observed(both, emit, [*state.content, image])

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

    async def set_value(self, index: int, value: str | bool) -> None:
        await self._tab.act("fill", ref=index, text=value if isinstance(value, str) else str(value).lower())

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

    async def type_text(self, index: int | str | None = None, text: str | None = None) -> None:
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


def _target(target: int | Point | None) -> dict[str, float]:
    if target is None:
        return {}
    if isinstance(target, int):
        return {"ref": target}
    if len(target) != 2:
        raise BridgeError("invalid_argument", "a point is two numbers. Pass [x, y] or an index.")
    return {"x": target[0], "y": target[1]}


def _index_first(first: int | str | None, second: str | None) -> tuple[int | str | None, str]:
    if second is not None:
        return first, second
    if not isinstance(first, str):
        raise BridgeError("invalid_argument", "the text is missing. Pass (text) or (index, text).")
    return None, first
