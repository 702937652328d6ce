"""The comparison: starts the contenders, and takes the chosen measurements so that none spoils the next."""

import asyncio
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

import psutil

from bench.characters import count_characters
from bench.chart import draw_chart
from bench.contenders.agent_browser import AgentBrowser
from bench.contenders.base import Contender
from bench.contenders.devtools import DevTools
from bench.contenders.ours import FAMILIES, Ours
from bench.contenders.playwright import Playwright, TunedPlaywright
from bench.failure import Unconfirmed
from bench.hops import time_hops
from bench.memory import footprints, memory_table
from bench.pages import serve_pages
from bench.processor import measure_processor
from bench.report import Report, conditions, progress
from bench.rows import ROWS
from bench.speed import big_page_table, targets_table, time_row, times_table
from bench.startup import time_startup
from bench.throughput import measure_throughput

PEERS: dict[str, type[Contender]] = {
    "playwright": Playwright,
    "playwright-tuned": TunedPlaywright,
    "chrome-devtools-mcp": DevTools,
    "agent-browser": AgentBrowser,
}
CONTENDERS: dict[str, type[Contender]] = dict.fromkeys(FAMILIES, Ours) | PEERS
SMALL_ROWS = [key for key, row in ROWS.items() if not row.table_rows]
BIG_ROWS = [key for key, row in ROWS.items() if row.table_rows]
EXTRAS = ["memory", "processor", "characters", "startup", "throughput", "hops"]
QUIET_PERCENT = 10
MOST_SETTLING_SECONDS = 60


async def compare(options: Namespace, folder: Path, report: Report) -> None:
    facts = conditions("conditions", headless=options.headless)
    async with AsyncExitStack() as stack:
        pages = await stack.enter_async_context(serve_pages())
        contenders = [CONTENDERS[name](name, folder, pages) for name in options.contenders]
        for contender in contenders:
            progress(f"Starting {contender.name}")
            contender.launch(stack, headless=options.headless)
            await contender.attach(stack)
            facts.rows.append([contender.name, contender.version()])
        report.add(facts)
        await asyncio.to_thread(_until_quiet)
        await _time_rows(contenders, options, report)
        await _measure_extras(contenders, options, report)
    draw_chart(contenders, report, options.out / "compare")


def _until_quiet() -> None:
    """A browser that has just started is still busy with itself."""
    for _ in range(MOST_SETTLING_SECONDS // 2):
        if psutil.cpu_percent(2) < QUIET_PERCENT:
            return


async def _time_rows(contenders: list[Contender], options: Namespace, report: Report) -> None:
    small, big = ([key for key in keys if key in options.rows] for keys in (SMALL_ROWS, BIG_ROWS))
    for key in small:
        await time_row(key, contenders, report, options.repetitions, options.pause)
    if "processor" in options.rows:
        await _measure("processor", measure_processor(contenders, report, options.repetitions), report)
    before = footprints(contenders)
    for key in big:
        await time_row(key, contenders, report, options.repetitions, options.pause)
    after = footprints([contender for contender in contenders if big and not contender.variant])
    for table in (times_table, targets_table, big_page_table):
        report.add(table(contenders, report))
    if "memory" in options.rows:
        report.add(memory_table(contenders, before, after))
    for contender in contenders:
        if isinstance(contender, Ours):
            await contender.expect_background()


async def _measure_extras(contenders: list[Contender], options: Namespace, report: Report) -> None:
    ours = [contender for contender in contenders if isinstance(contender, Ours)]
    extras: dict[str, Callable[[], Awaitable[None]]] = {
        "characters": lambda: count_characters(contenders, report),
        "startup": lambda: time_startup(contenders, report, options.repetitions),
        "throughput": lambda: measure_throughput(ours, report, options.clients),
        "hops": lambda: time_hops(ours, report, options.repetitions),
    }
    for name, measure in extras.items():
        if name in options.rows:
            await _measure(name, measure(), report)


async def _measure(name: str, measurement: Awaitable[None], report: Report) -> None:
    progress(name.title())
    try:
        await measurement
    except Unconfirmed as error:
        report.fail(f"{name}: {error}")
