"""The options that several of Playwright's methods share."""

from pathlib import Path
from typing import Literal

# pydantic needs this one before Python 3.12.
from typing_extensions import TypedDict

from bridge.protocol.values import LoadState, MouseButton
from repl.api.caller import TabCaller
from repl.api.validation import time_limit


class Position(TypedDict):
    x: float
    y: float


class Timeout(TypedDict, total=False):
    """In milliseconds, under either name. 0 means no limit."""

    timeout_ms: float | None
    timeout: float | None


class ActionOptions(Timeout, total=False):
    # Without effect, as in Playwright, which has deprecated it.
    no_wait_after: bool | None


class ForceOptions(ActionOptions, total=False):
    force: bool | None


class AimOptions(ForceOptions, total=False):
    position: Position | None
    trial: bool | None


class HoverOptions(AimOptions, total=False):
    modifiers: list[str] | None


class DoubleClickOptions(HoverOptions, total=False):
    button: MouseButton | None
    delay: int | None


class ClickOptions(DoubleClickOptions, total=False):
    click_count: int | None


class DragOptions(ForceOptions, total=False):
    source_position: Position | None
    target_position: Position | None
    trial: bool | None


class KeyOptions(ActionOptions, total=False):
    delay: int | None


class NavigationOptions(Timeout, total=False):
    wait_until: Literal["commit"] | LoadState | None


class ScreenshotOptions(Timeout, total=False):
    path: str | Path | None
    type: Literal["png", "jpeg"] | None
    quality: int | None


def limit_of(tab: TabCaller, options: Timeout) -> int | None:
    """The call's own timeout, or else the page's default."""
    return time_limit(options.get("timeout_ms"), options.get("timeout")) or tab.state.timeout_ms


def navigation_limit_of(tab: TabCaller, options: Timeout) -> int | None:
    own = time_limit(options.get("timeout_ms"), options.get("timeout"))
    return own or tab.state.navigation_timeout_ms or tab.state.timeout_ms
