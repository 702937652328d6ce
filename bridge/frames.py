"""Asking the frames of a page, some of which may never answer."""

import asyncio
from collections.abc import Iterable
from typing import Any

from bridge.errors import BridgeError
from bridge.tab import Tab

_ANSWER_SECONDS = 1.0
_SILENT = "did not answer"
# These concern the tab, not one frame in it.
_TAB_CODES = {"no_tab", "tab_owned", "paused", "dialog_open", "no_browser"}


def reason_for(error: BridgeError, tab: Tab) -> str:
    """Why a frame is left out. Raises the error again if it is not the frame's alone."""
    if error.code in _TAB_CODES or tab.call.seconds_left() < 0.1:
        raise error
    return {"site_blocked": "blocked site", "restricted_page": "cannot be read"}.get(error.code, _SILENT)


async def silent_frames(tab: Tab, frame_ids: Iterable[int | None]) -> dict[int | None, str]:
    """The frames that cannot be read, with the reason. All are tried at once, so that many cost no more than one."""
    silent: dict[int | None, str] = {None: _SILENT}
    seconds = min(_ANSWER_SECONDS, tab.call.seconds_left() / 3)

    async def ping(frame_id: int) -> None:
        try:
            await tab.page("documentToken", frame_id=frame_id, timeout=seconds, refs=False)
        except BridgeError as error:
            silent[frame_id] = reason_for(error, tab)

    if pings := [ping(frame_id) for frame_id in frame_ids if frame_id is not None]:
        await asyncio.gather(*pings)
    return silent


def frames_among(parts: list[Any]) -> list[int | None]:
    """The frame ids in a frame's answer, some of whose parts stand for a frame."""
    return [part["frameId"] for part in parts if isinstance(part, dict) and "frameId" in part]
