"""`routine run --rows`."""

import asyncio
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.shared.settings import Settings, load_settings
from mcp_client.cli.output import say, warn
from mcp_client.cli.routine_once import EXIT_BUSY, EXIT_FAILED, EXIT_NEEDS_A_LOOK, EXIT_SIGNAL, filming
from mcp_client.client import Client
from mcp_client.routines import store
from mcp_client.routines.calls import check_call
from mcp_client.routines.rows.batch import Batch, Job
from mcp_client.routines.rows.progress_file import open_progress
from mcp_client.routines.rows.table import Table, read_table
from mcp_client.routines.wording import counted

REWRITE_SECONDS = 2


@dataclass(frozen=True)
class RowOptions:
    rows: Path
    out: Path | None
    encoding: str | None
    retry: list[int]
    done: list[int]
    restart: bool
    browser: str | None
    video: Path | None


def run_rows(name: str, shared_args: Mapping[str, str], options: RowOptions) -> int:
    settings = load_settings()
    path = store.path_of(settings, name)
    routine = store.load(path)
    table = _checked_table(routine.params, shared_args, options)
    check_call(routine, dict.fromkeys(routine.params, "x") | dict(shared_args))
    _check_out(options.out, [options.rows, path])
    try:
        with open_progress(path, options.rows, routine.params, restart=options.restart) as progress:
            batch = Batch(table, shared_args, progress)
            batch.settle(options.retry, options.done)
            return _run_and_report(settings, str(path), batch, options)
    except BridgeError as error:
        warn(str(error))
        return EXIT_BUSY if error.code == "busy" else EXIT_FAILED


def _checked_table(params: list[str], shared_args: Mapping[str, str], options: RowOptions) -> Table:
    def refusal(problem: str) -> BridgeError:
        return BridgeError("invalid_argument", f"{problem} Nothing was done.")

    if unknown := sorted(shared_args.keys() - set(params)):
        raise refusal(f"the routine has no parameter {to_json(unknown)}, only {to_json(params)}.")
    if not (from_rows := [name for name in params if name not in shared_args]):
        raise refusal("no parameter of the routine is left to take from the rows. Leave --rows out.")
    if options.restart and (options.retry or options.done):
        raise refusal("--restart forgets every row, so it does not go with --retry or --done.")
    # Progress is kept by the file's path, which a pipe does not have.
    if not options.rows.is_file():
        raise refusal(f"{to_json(str(options.rows))} is not a file. Pass the path of a CSV file.")
    table = read_table(options.rows, from_rows, options.encoding)
    if both := [name for name in shared_args if table.has_column(name)]:
        raise refusal(f"{to_json(both[0])} is both a column and a KEY=VALUE. Leave one out.")
    return table


def _check_out(out: Path | None, inputs: list[Path]) -> None:
    if out is None:
        return
    if not out.resolve().parent.is_dir():
        raise BridgeError("invalid_argument", f"the folder of {to_json(str(out))} does not exist. Create it.")
    if out.exists() and (not out.is_file() or any(map(out.samefile, inputs))):
        raise BridgeError("invalid_argument", f"--out would replace {to_json(str(out))}. Name a file of its own.")


def _run_and_report(settings: Settings, routine: str, batch: Batch, options: RowOptions) -> int:
    def write_out() -> None:
        if options.out:
            batch.write(options.out.resolve())

    done_before, signals = batch.counts()["done"], list[int]()
    write_out()
    try:
        asyncio.run(_run(settings, routine, batch, options, write_out, signals))
    except BridgeError as error:
        warn(str(error))
    except asyncio.CancelledError:
        if not signals:
            raise
    for job in batch.having("failed", "stopped", "doubtful"):
        entry = batch.entry(job)
        warn(f"row {job.number} {entry.outcome}: {to_json(job.args)[:200]}: {entry.detail}")
    if unsettled := batch.having("stopped", "doubtful"):
        choices = f"--retry {unsettled[0].number} or --done {unsettled[0].number}"
        warn(f"A stopped or doubtful row is not repeated. Look at the site, then add, for example, {choices}.")
    counts = batch.counts()
    others = [f"{count} {outcome}" for outcome, count in counts.items() if outcome != "done"]
    skipped = f" ({done_before} in earlier runs, and skipped; --restart does them again)" * bool(done_before)
    say(", ".join([f"{counts['done']} of {counted(len(batch.jobs), 'row')} done{skipped}", *others]))
    write_out()
    if signals and batch.to_do():
        return EXIT_SIGNAL + signals[0]
    return EXIT_NEEDS_A_LOOK if unsettled else EXIT_FAILED if others else 0


async def _run(
    settings: Settings,
    routine: str,
    batch: Batch,
    options: RowOptions,
    write_out: Callable[[], None],
    signals: list[int],
) -> None:
    written = time.monotonic()
    if not batch.to_do():
        return
    # The bridge then closes the tab of a run that was killed.
    settings = settings.model_copy(update={"close_on_exit": True})
    async with Client(settings, label="routine") as client, filming(client, options.video, options.browser):
        with _noting_signals(signals), _progress_bar(batch) as advance:
            async for job in batch.run(client, routine, options.browser):
                advance(job)
                if not options.out:
                    _print_output(batch, job)
                if signals:
                    break
                if time.monotonic() - written > REWRITE_SECONDS:
                    # A spreadsheet may have the file open. It is written again at the end.
                    with suppress(OSError):
                        write_out()
                    written = time.monotonic()


def _print_output(batch: Batch, job: Job) -> None:
    entry = batch.entry(job)
    if entry.outcome == "done" and (told := "\n".join(filter(None, [entry.detail, entry.output]))):
        say(f"row {job.number}: {to_json(told)}")


@contextmanager
def _noting_signals(signals: list[int]) -> Iterator[None]:
    """The first lets the row end, which leaves none in doubt. The second does not wait."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()

    def note(number: int, _frame: object) -> None:
        signals.append(number)
        if len(signals) == 1:
            loop.call_soon_threadsafe(warn, "Stopping after this row. Press Ctrl+C again to stop at once.")
        elif task:
            loop.call_soon_threadsafe(task.cancel)

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar(batch: Batch) -> Iterator[Callable[[Job], None]]:
    """Only at a terminal, as cron mails whatever is printed."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    console, is_hidden = Console(stderr=True), not sys.stderr.isatty()
    with Progress(*columns, console=console, disable=is_hidden, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=len(batch.jobs), completed=len(batch.jobs) - len(batch.to_do()))

        def advance(job: Job) -> None:
            outcome = batch.entry(job).outcome
            bar.update(task, advance=1, description=None if outcome == "done" else f"row {job.number} {outcome}")

        yield advance
