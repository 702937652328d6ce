"""How far a run has got. That of a stopped one is kept in a file, as a session may outlive its process."""

import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ValidationError

from bridge.protocol.events import Event
from bridge.shared.errors import BridgeError
from bridge.shared.home import make_private_dir, write_private
from bridge.shared.reply import Reply
from bridge.shared.routine_files import routines_dir
from bridge.shared.settings import Settings

KEPT_SECONDS = 24 * 60 * 60


class Session(Protocol):
    """The part of `Client` that routines use."""

    settings: Settings

    @property
    def key(self) -> str: ...

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply: ...

    def events(self) -> AbstractAsyncContextManager[AsyncIterator[Event]]: ...


class Progress(BaseModel):
    version: Literal[1] = 1
    path: Path
    args: dict[str, str]
    browser: str | None = None
    # The browser's id for each of the routine's tabs.
    tabs: dict[int, int] = {}
    # The index of the step that is next, or under way.
    index: int = 0
    # That step's input may have reached the page.
    sent: bool = False
    # A step that may change something has been sent.
    may_have_changed: bool = False
    outputs: list[str] = []
    notes: list[str] = []
    # Once it has stopped: when, and the tools of the routine's steps at that time.
    stopped_at: float = 0
    tools: list[str] = []


def _file_of(session: Session) -> Path:
    return routines_dir() / "stopped" / f"{session.key}.json"


def keep(session: Session, progress: Progress) -> None:
    file = _file_of(session)
    make_private_dir(routines_dir())
    for old in make_private_dir(file.parent).iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_SECONDS:
                old.unlink()
    write_private(file, progress.model_dump_json().encode())


def kept(session: Session) -> Progress:
    try:
        return Progress.model_validate_json(_file_of(session).read_bytes())
    except (OSError, ValidationError):
        raise BridgeError("not_found", "this session has no stopped run to resume. Start one with `run`.") from None


def forget(session: Session) -> None:
    _file_of(session).unlink(missing_ok=True)
