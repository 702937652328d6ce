"""Sessions: who is calling, which tab is theirs, and whether they are still there. Kept across restarts."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field, InstanceOf, ValidationError

from bridge.journal.step import session_key
from bridge.protocol.socket_messages import SiteLimit
from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.families import Family
from bridge.shared.home import write_private
from bridge.tools.call import SessionState

IDLE_SECONDS = 60 * 60
# A client that holds a presence request gets this long to renew it, after a drop or a restart of the bridge.
ABSENCE_SECONDS = 6
REMEMBERED_TABS = 200

log = logging.getLogger(__name__)


class SessionTabs(BaseModel):
    """A session's tabs in one run of one browser, the current one last."""

    run: str
    tabs: list[int] = []
    # None once the current tab is closed: an earlier one never silently takes its place.
    current: int | None = None


class Session(BaseModel):
    # A hash of the id: what the extensions and the state file see cannot be used to join the session.
    key: str
    label: str = ""
    browser: str | None = None
    # By profile id.
    places: dict[str, SessionTabs] = {}
    # Its client holds a presence request open while it lives.
    attends: bool = False
    close_on_exit: bool = False
    # Each has to permit a command, whichever client sends it.
    limits: list[SiteLimit] = []

    seen_at: float = Field(default_factory=time.monotonic, exclude=True)
    auto_launch: Family | None = Field(None, exclude=True)
    keeps_journal: bool = Field(True, exclude=True)
    presences: int = Field(0, exclude=True)
    # The deadline of each call that is running or queued.
    calls: set[InstanceOf[asyncio.Timeout]] = Field(set(), exclude=True)
    state: InstanceOf[SessionState] = Field(default_factory=SessionState, exclude=True)

    def is_over(self) -> bool:
        lifetime = ABSENCE_SECONDS if self.attends else IDLE_SECONDS
        return not self.presences and not self.calls and time.monotonic() - self.seen_at > lifetime


class Saved(BaseModel):
    sessions: dict[str, Session] = {}
    # The profiles that a new bridge should wait for.
    browsers: list[str] = []
    # Sessions that ended, and whether to close their tabs, for a browser that was away at the time.
    ended: dict[str, bool] = {}


class Sessions:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self.saved = Saved.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            # Ownership itself lives in the extensions, so only the current tabs are lost.
            self.saved = Saved()

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self.saved.sessions.values()))

    def find(self, session_id: str) -> Session | None:
        return self.saved.sessions.get(session_key(session_id))

    def get(self, session_id: str) -> Session:
        if session := self.find(session_id):
            return session
        if len(self.saved.sessions) >= limits.SESSIONS:
            # One that never had a tab loses nothing by being forgotten.
            spare = next((one for one in self if not (one.places or one.presences or one.calls or one.limits)), None)
            if spare is None:
                raise BridgeError("busy", f"{limits.SESSIONS} sessions are open. Reuse one, or release some.")
            del self.saved.sessions[spare.key]
        return self.adopt(session_key(session_id))

    def adopt(self, key: str) -> Session:
        self.saved.ended.pop(key, None)
        return self.saved.sessions.setdefault(key, Session(key=key))

    def end(self, session: Session, *, close: bool) -> None:
        if session.presences or (session.limits and not session.is_over()):
            # Its client is still there and may carry on, and releasing its tabs must not widen a session.
            session.browser, session.places, session.state = None, {}, SessionState()
        else:
            self.saved.sessions.pop(session.key, None)
        self.saved.ended[session.key] = close
        self.saved.ended = dict(list(self.saved.ended.items())[-limits.SESSIONS :])
        self.save()

    @contextmanager
    def presence(self, session: Session) -> Iterator[None]:
        session.attends = True
        session.presences += 1
        self.save()
        try:
            yield
        finally:
            session.presences -= 1
            session.seen_at = time.monotonic()

    def make_current(self, session: Session, browser_id: str, run: str, tab_id: int) -> None:
        place = session.places.get(browser_id)
        if place is None or place.run != run:
            place = session.places[browser_id] = SessionTabs(run=run)
        if (session.browser, place.current) != (browser_id, tab_id):
            session.browser, place.current = browser_id, tab_id
            place.tabs = [*(known for known in place.tabs[-REMEMBERED_TABS:] if known != tab_id), tab_id]
            self.saved.ended.pop(session.key, None)
            self.save()

    def forget_tab(self, session: Session, browser_id: str, tab_id: int) -> None:
        if (place := session.places.get(browser_id)) and tab_id in place.tabs:
            place.tabs.remove(tab_id)
            if place.current == tab_id:
                place.current = None
            self.save()

    def save(self) -> None:
        try:
            write_private(self._path, self.saved.model_dump_json().encode())
        except OSError as error:
            log.warning("current tabs will not survive a restart: %s", error)
