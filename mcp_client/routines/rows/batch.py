"""Runs the rows that are still to do, and none a second time."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.shared.errors import BridgeError
from mcp_client.routines.progress import Session
from mcp_client.routines.replay import RoutineStopped, run_routine
from mcp_client.routines.rows.progress_file import Entry, Outcome, ProgressFile, keys_of
from mcp_client.routines.rows.table import Table, write_table

# After so many, the cause is hardly in the rows: the person may have been logged out.
FAILURES_IN_A_ROW = 5
# With these, the next row would fare no better.
_ENDS_THE_RUN = ("no_browser", "ambiguous_browser", "paused", "disconnected", "unsupported", "not_approved")


@dataclass(frozen=True)
class Job:
    number: int
    key: str
    args: dict[str, str]


class Batch:
    def __init__(self, table: Table, shared_args: Mapping[str, str], progress: ProgressFile) -> None:
        self._table, self._progress = table, progress
        args = [{**shared_args, **table.args_of(row)} for row in table.rows]
        self.jobs = list(map(Job, [row.number for row in table.rows], keys_of(args), args))

    def entry(self, job: Job) -> Entry:
        return self._progress.entry(job.key)

    def having(self, *outcomes: Outcome) -> list[Job]:
        return [job for job in self.jobs if self.entry(job).outcome in outcomes]

    def to_do(self) -> list[Job]:
        return self.having("not run", "failed")

    def counts(self) -> Counter[Outcome]:
        return Counter(self.entry(job).outcome for job in self.jobs)

    def settle(self, retry: Sequence[int], done: Sequence[int]) -> None:
        """The person has looked at these rows."""
        unsettled = {job.number: job for job in self.having("stopped", "doubtful")}
        if both := set(retry) & set(done):
            raise BridgeError("invalid_argument", f"row {min(both)} is given to both --retry and --done. Choose one.")
        if others := {*retry, *done} - unsettled.keys():
            message = f"row {min(others)} is neither stopped nor doubtful; those are {list(unsettled)}. Leave it out."
            raise BridgeError("invalid_argument", message)
        for number in retry:
            self._progress.record(Entry(key=unsettled[number].key))
        for number in done:
            self._progress.record(Entry(key=unsettled[number].key, outcome="done", detail="marked with --done"))

    async def run(self, session: Session, routine: str, browser: str | None) -> AsyncIterator[Job]:
        """Gives each row as it ends."""
        failures = 0
        for job in self.to_do():
            if failures == FAILURES_IN_A_ROW:
                message = f"{failures} rows in a row did not finish. Put the cause right; the same command goes on."
                raise BridgeError("routine_stopped", message)
            # Rows that fail every time must not keep the later ones from their turn.
            is_new = self.entry(job).outcome == "not run"
            self._progress.record(await self._run_row(session, routine, browser, job))
            failures = 0 if self.entry(job).outcome == "done" else failures + is_new
            yield job

    async def _run_row(self, session: Session, routine: str, browser: str | None, job: Job) -> Entry:
        def note_doubt(step: int) -> None:
            detail = f"the run ended during or after step {step}, so this row may or may not be done"
            self._progress.record(Entry(key=job.key, outcome="doubtful", detail=detail))

        try:
            result = await run_routine(
                session, routine, job.args, browser=browser, before_change=note_doubt, close_tabs=True
            )
        except RoutineStopped as stop:
            outcome: Outcome = "stopped" if stop.may_have_changed else "failed"
            return Entry(key=job.key, outcome=outcome, detail=stop.message.partition("\n")[0])
        except BridgeError as error:
            if error.code in _ENDS_THE_RUN or self.entry(job).outcome == "doubtful":
                raise
            return Entry(key=job.key, outcome="failed", detail=str(error))
        return Entry(key=job.key, outcome="done", detail="\n".join(result.notes), output="\n".join(result.outputs))

    def write(self, path: Path) -> None:
        lines = [[*self._table.header, "outcome", "detail", "output"]]
        for row, entry in zip(self._table.rows, map(self.entry, self.jobs), strict=True):
            lines.append([*row.cells, entry.outcome, entry.detail, entry.output])
        write_table(path, lines, self._table.separator)
