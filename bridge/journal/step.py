"""A step: one call, and how it went."""

import hashlib
import os
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import BaseModel

from bridge.protocol.events import Notice
from bridge.protocol.fingerprints import Fingerprint, SentRequest
from bridge.protocol.steps import FoundTarget, StepSummary

# In place of a name that is no tool's, which could be any text.
UNKNOWN_TOOL = "unknown"
SESSION_CHARS = 8
HOST_CHARS = 80


def session_key(session_id: str) -> str:
    return hashlib.sha256(session_id.encode()).hexdigest()[:20]


@dataclass
class Step:
    """It holds what was typed, so only its `summary` may be stored or shown."""

    session: str
    host: str
    tool: str = UNKNOWN_TOOL
    # None if they were not valid.
    args: BaseModel | None = None
    browser: str | None = None
    tab_id: int | None = None
    site: str = ""
    # Where its tab was after the call before, for a step that gets no answer.
    expected_site: str = ""
    landed: str = ""
    targets: list[FoundTarget] = field(default_factory=list)
    # What followed in the tab: navigations, dialogs, downloads, notes.
    notices: list[Notice] = field(default_factory=list)
    # The rest of what a routine is made from; see `RecordedStep`.
    fingerprints: dict[int, Fingerprint] = field(default_factory=dict)
    requests: list[SentRequest] = field(default_factory=list)
    changed_lines: list[str] = field(default_factory=list)
    url_before: str = ""
    url: str = ""
    sent: bool = False
    # It was done, and failed only because its `until` did not come.
    unmet: bool = False
    outcome: str = "unfinished"
    began: float = field(default_factory=time.time)
    ended: float | None = None
    id: str = field(default_factory=lambda: os.urandom(6).hex())

    def end(self, outcome: str) -> None:
        self.outcome, self.ended = outcome, time.time()

    def summary(self) -> StepSummary:
        """Without the targets, whose names bridge/server/steps.py has to clean first."""
        summary: StepSummary = {
            "id": self.id,
            "time": datetime.fromtimestamp(self.began, UTC).isoformat(timespec="milliseconds"),
            "session": self.session[:SESSION_CHARS],
            "host": self.host[:HOST_CHARS],
            "site": self.site,
            "tool": self.tool,
            "targets": [],
            "outcome": self.outcome,
        }
        if self.landed not in ("", self.site):
            summary["landed"] = self.landed
        if self.ended is not None:
            summary["ms"] = round((self.ended - self.began) * 1000)
        return summary
