"""Asking the frames of a page, some of which may never answer."""

import asyncio
from collections.abc import Iterable

from bridge.shared.errors import BridgeError
from bridge.tools.tab import Tab

_ANSWER_SECONDS = 1.0
_NO_ANSWER = "did not answer"
_CLOSED = {"site_blocked": "blocked site", "not_approved": "site not approved"}
LOADING = "still loading"
# These concern the tab, not one frame in it.
_TAB_CODES = {"no_tab", "tab_owned", "paused", "dialog_open", "no_browser"}


def reason_for(error: BridgeError, tab: Tab) -> str:
    """Why a frame is left out. Raises the error again if it is not the frame's alone."""
    if error.code in _TAB_CODES or tab.call.seconds_left() < 0.1:
        raise error
    return {**_CLOSED, "restricted_page": "cannot be read"}.get(error.code, _NO_ANSWER)


async def unreadable_frames(tab: Tab, frame_ids: Iterable[int | None]) -> dict[int | None, str]:
    """The frames that cannot be read, with the reason. All are tried at once, so that many cost no more than one."""
    reasons: dict[int | None, str] = {None: LOADING if tab.loading_frames else _NO_ANSWER}
    seconds = min(_ANSWER_SECONDS, tab.call.seconds_left() / 3)

    async def ping(frame_id: int) -> None:
        try:
            await tab.document_token(frame_id, seconds)
        except BridgeError as error:
            reason = reason_for(error, tab)
            reasons[frame_id] = LOADING if error.code not in _CLOSED and frame_id in tab.loading_frames else reason

    if pings := [ping(frame_id) for frame_id in frame_ids if frame_id is not None]:
        await asyncio.gather(*pings)
    return reasons
