"""`page.keyboard` and `page.mouse`. `TabState` knows what is down, and the extension where the pointer is."""

import asyncio
from contextlib import suppress
from typing import Any

from bridge.protocol.values import MouseButton, MouseEventType
from bridge.tools.support.keys import key_named
from repl.api.caller import TabCaller
from repl.api.secret import Secret
from repl.api.validation import api_class


async def press_key(tab: TabCaller, key: str, delay: int | None, **target: Any) -> None:
    """`delay` is the time for which the key is down."""
    # A key that is down already repeats, and is then released.
    repeat = key_named(key) in tab.state.keys_down
    if repeat:
        tab.state.keys_down.remove(key_named(key))
    held = tab.state.modifiers or None
    if not delay:
        await tab.act("press", key=key, held=held, repeat=repeat, **target)
        return
    await tab.act("press", key=key, held=held, only="down", repeat=repeat, **target)
    await asyncio.sleep(delay / 1000)
    await tab.act("press", key=key, held=held, only="up")


@api_class
class Keyboard:
    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab

    async def down(self, key: str) -> None:
        state, name = self._tab.state, key_named(key)
        await self._tab.act("press", key=key, held=state.modifiers, only="down", repeat=name in state.keys_down)
        if name not in state.keys_down:
            state.keys_down.append(name)

    async def up(self, key: str) -> None:
        with suppress(ValueError):
            self._tab.state.keys_down.remove(key_named(key))
        await self._tab.act("press", key=key, held=self._tab.state.modifiers, only="up")

    async def press(self, key: str, *, delay: int | None = None) -> None:
        await press_key(self._tab, key, delay)

    async def type(self, text: str | Secret, *, delay: int | None = None) -> None:
        await self._tab.act("type", text=text, delayMs=delay, held=self._tab.state.modifiers or None)

    async def insert_text(self, text: str) -> None:
        """One `input` event, and no key events."""
        await self._tab.act("type", text=text, only="text")


@api_class
class Mouse:
    """Points are in the viewport."""

    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab

    async def _step(self, type: MouseEventType, **args: Any) -> None:
        await self._tab.act("mouse", type=type, modifiers=self._tab.state.modifiers, **args)

    async def move(self, x: float, y: float, *, steps: int = 1) -> None:
        down = self._tab.state.buttons_down
        await self._step("mouseMoved", x=x, y=y, steps=steps, button=down[-1] if down else None)

    async def down(self, *, button: MouseButton = "left", click_count: int = 1) -> None:
        await self._step("mousePressed", button=button, clickCount=click_count)
        self._tab.state.buttons_down.append(button)

    async def up(self, *, button: MouseButton = "left", click_count: int = 1) -> None:
        state = self._tab.state
        state.buttons_down = [other for other in state.buttons_down if other != button]
        await self._step("mouseReleased", button=button, clickCount=click_count)

    async def click(
        self, x: float, y: float, *, button: MouseButton = "left", click_count: int = 1, delay: int | None = None
    ) -> None:
        modifiers = self._tab.state.modifiers
        await self._tab.act("click", x=x, y=y, button=button, clickCount=click_count, holdMs=delay, modifiers=modifiers)

    async def dblclick(self, x: float, y: float, *, button: MouseButton = "left", delay: int | None = None) -> None:
        await self.click(x, y, button=button, click_count=2, delay=delay)

    async def wheel(self, delta_x: float, delta_y: float) -> None:
        await self._tab.act("mouse", type="mouseWheel", deltaX=delta_x, deltaY=delta_y)
