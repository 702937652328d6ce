"""The time from starting a server to having its tools."""

import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from bench.contenders.base import Contender
from bench.failure import Unconfirmed
from bench.link import Server, connect
from bench.report import Report, Table, share, timing
from bench.timing import Clock, Series, interleave
from tests.support.home import ROOT

BARE = "bare `mcp` SDK server"
OVER_BARE = 1.15
MOST_STARTS = 7


def bare_server(folder: Path) -> Server:
    return Server([sys.executable, "-m", "bench.bare_server"], {"PYTHONPATH": str(ROOT)}, folder)


async def _start(server: Server, clock: Clock) -> None:
    async with AsyncExitStack() as stack:
        async with clock.timing():
            link = await stack.enter_async_context(connect(server))
        if not link.tools:
            raise Unconfirmed("it lists no tools")


async def time_startup(contenders: Sequence[Contender], report: Report, repetitions: int) -> None:
    servers = {BARE: bare_server(contenders[0].folder)}
    servers |= {"ours" if one.ours else one.name: one.default_server() for one in contenders if not one.variant}
    starts = min(repetitions, MOST_STARTS)
    samples = {name: partial(_start, server) for name, server in servers.items()}
    # The others have been started before, which has put their files in the system's cache.
    await _start(servers[BARE], Clock(Series()))
    results = await interleave(samples, starts, rounds=starts, warm_ups=0)
    report.keep("startup", results)
    rows = [
        [name, timing(series), share(series.median, results[BARE].median, OVER_BARE if name == "ours" else None)]
        for name, series in results.items()
    ]
    header = ["Server", "Median / p95, ms", "Over the bare server"]
    report.add(Table("startup", "Start to `tools/list`", header, rows, f"Our target is {OVER_BARE}."))
