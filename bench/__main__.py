"""The benchmark's command line."""

import asyncio
import shutil
import signal
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from bench.compare import BIG_ROWS, EXTRAS, PEERS, SMALL_ROWS, compare
from bench.contenders.ours import FAMILIES
from bench.failure import Unconfirmed
from bench.load import load
from bench.publish import publish
from bench.report import Report, progress
from bench.tasks.cases import TASKS
from bench.tasks.counting import WAYS, count_tasks
from tests.support.home import ROOT

RUNS = {"compare": compare, "tasks": count_tasks, "load": load}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


def counts(text: str) -> list[int]:
    return [positive(part) for part in text.split(",")]


def _add_choice(parser: ArgumentParser, flag: str, groups: dict[str, list[str]]) -> None:
    """A flag that takes names, and names of groups of them, with commas between."""
    names = [name for group in groups.values() for name in group]
    known = "; ".join(f"{group} = {', '.join(members)}" for group, members in groups.items())

    def chosen(text: str) -> list[str]:
        wanted = {name for word in text.split(",") for name in groups.get(word, [word])}
        if unknown := wanted - set(names):
            raise ArgumentTypeError(f"{min(unknown)!r} is unknown. Choose from: {known}")
        return [name for name in names if name in wanted]

    parser.add_argument(flag, type=chosen, default=names, metavar="A,B", help=f"default: all. {known}")


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(prog="bench/run", description="docs/benchmark.md has the method.")
    commands = parser.add_subparsers(dest="command", required=True)
    comparing = commands.add_parser(
        "compare", epilog="The other commands are `tasks`, `load`, `publish` and `mending`."
    )
    _add_choice(comparing, "--contenders", {"ours": list(FAMILIES), "peers": list(PEERS)})
    _add_choice(comparing, "--rows", {"small": SMALL_ROWS, "big": BIG_ROWS, "extras": EXTRAS})
    comparing.add_argument("--repetitions", type=positive, default=20, help="default: 20; slow work gets fewer")
    comparing.add_argument("--pause", type=float, default=0, help="seconds before each sample, as an agent thinks")
    comparing.add_argument("--clients", type=counts, default=[1, 8, 32], help="for throughput; default: 1,8,32")
    counting = commands.add_parser("tasks")
    _add_choice(counting, "--contenders", {"all": list(dict.fromkeys(way.contender for way in WAYS))})
    _add_choice(counting, "--tasks", {"all": list(TASKS)})
    loading = commands.add_parser("load")
    for flag, default in {"--clients": 32, "--tabs": 100, "--calls": 20_000}.items():
        loading.add_argument(flag, type=positive, default=default, help=f"default: {default}")
    loading.add_argument("--idle", type=positive, default=30, help="seconds to measure idling; default: 30")
    for command in (comparing, counting, loading):
        command.add_argument("--headless", action="store_true", help="for every browser; default: headed, under Xvfb")
    for command in (comparing, counting, loading, commands.add_parser("publish")):
        command.add_argument("--out", type=Path, default=ROOT / "build/bench", help="results; default: build/bench")
    options = parser.parse_args(
        arguments if arguments and arguments[0] in commands.choices else ["compare", *arguments]
    )
    if options.command == "load" and options.tabs < options.clients:
        loading.error("every client needs a tab: --tabs must be at least --clients")
    return options


def main() -> int:
    options = _parse(sys.argv[1:])
    if options.command == "publish":
        publish(options.out)
        return 0
    report, folder = Report(), Path(tempfile.mkdtemp(prefix="bench-"))
    options.out.mkdir(parents=True, exist_ok=True)
    # As an interrupt, so that the browsers and the detached bridges are ended too.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        asyncio.run(RUNS[options.command](options, folder, report))
    except Unconfirmed as error:
        report.fail(str(error))
    except KeyboardInterrupt:
        report.fail("the run was interrupted")
    finally:
        report.save(options.out / options.command)
    progress(f"The results are in {options.out}")
    if report.failures:
        progress(f"{len(report.failures)} failed; the logs are in {folder}")
        return 1
    shutil.rmtree(folder, ignore_errors=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
