"""Which processes use the processor during the long rows, for our Chrome and for the fastest peer."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import psutil

from bench.browsers import processes_of
from bench.contenders.base import Contender
from bench.report import Report, Table, number
from bench.rows import ROWS
from bench.speed import fastest_peer
from bench.timing import Clock, Series

# The system counts processor time in ticks of 10 ms, too coarse for a single short call.
LONG_ROWS = ("form", "script", "navigate")
SERVER, EXTENSION, PAGES, DRAWING, BROWSER = PARTS = ("Server", "Extension", "Pages", "Drawing", "Rest of Chrome")
PARTS_BY_FLAG = {"--extension-process": EXTENSION, "--type=renderer": PAGES, "--type=gpu-process": DRAWING}


def _seconds_used(contender: Contender) -> dict[tuple[str, int], float]:
    """By part and process id."""
    server = contender.link.process()
    own = {server, *server.children(recursive=True), *contender.daemons()}
    used = {}
    for process in own | set(processes_of(contender.browser)):
        with suppress(psutil.Error):
            command, times = " ".join(process.cmdline()), process.cpu_times()
            if process in own:
                # One peer starts a program for each call.
                used[SERVER, process.pid] = sum(times[:4])
            else:
                part = next((part for flag, part in PARTS_BY_FLAG.items() if flag in command), BROWSER)
                used[part, process.pid] = times.user + times.system
    return used


@dataclass(kw_only=True)
class _ProcessorClock(Clock):
    contender: Contender
    ms: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PARTS, 0.0))

    @asynccontextmanager
    async def timing(self) -> AsyncIterator[None]:
        before = _seconds_used(self.contender)
        async with super().timing():
            yield
        for key, seconds in _seconds_used(self.contender).items():
            self.ms[key[0]] += (seconds - before.get(key, 0)) * 1000


async def measure_processor(contenders: Sequence[Contender], report: Report, repetitions: int) -> None:
    rows = []
    for key in LONG_ROWS:
        _, peer = fastest_peer(key, contenders, report) or (0, None)
        for contender in (one for one in contenders if one.name in ("chrome", peer)):
            await ROWS[key].sample(contender, Clock(Series()))
            clock = _ProcessorClock(Series(), contender=contender)
            for _ in range(repetitions):
                await ROWS[key].sample(contender, clock)
            means = [ms / repetitions for ms in clock.ms.values()]
            rows.append([ROWS[key].title, contender.name, *map(number, [*means, sum(means), clock.series.median])])
    header = ["Work", "Contender", *PARTS, "All", "Elapsed"]
    report.add(Table("processor", "Processor time", header, rows, "Mean ms a sample; the elapsed time is a median."))
