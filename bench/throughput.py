"""Calls a second through one bridge, from several MCP clients that each have a tab."""

import asyncio
import time
from collections.abc import Sequence

from bench.contenders.ours import Ours, open_tab, stdio_server
from bench.failure import expect_equal, expect_in
from bench.link import Link, connect_many
from bench.pages import Page
from bench.report import Report, Table, number

SECONDS = 2
WARM_UP_SECONDS = 0.3


async def _keep_calling(link: Link, page: Page, until: float) -> int:
    calls = 0
    while time.perf_counter() < until:
        expect_in(page.stamp, await link.call("browser_evaluate", expression="note('call')"), "the reply")
        calls += 1
    return calls


async def _rate(clients: Sequence[tuple[Link, Page]], seconds: float) -> float:
    started = time.perf_counter()
    counts = await asyncio.gather(*(_keep_calling(link, page, started + seconds) for link, page in clients))
    elapsed = time.perf_counter() - started
    expect_equal([await page.ask("journal.splice(0).length") for _, page in clients], counts, "what the pages counted")
    return sum(counts) / elapsed


async def _rates(ours: Ours, client_counts: Sequence[int]) -> list[float]:
    async with connect_many(stdio_server(ours.home, passing=True), max(client_counts)) as links:
        clients = [(link, ours.pages.new()) for link in links]
        for link, page in clients:
            await open_tab(link, ours.name, page)
        rates = []
        for count in client_counts:
            await _rate(clients[:count], WARM_UP_SECONDS)
            rates.append(await _rate(clients[:count], SECONDS))
        return rates


async def measure_throughput(contenders: Sequence[Ours], report: Report, client_counts: Sequence[int]) -> None:
    rows = [[ours.name, *map(number, await _rates(ours, client_counts))] for ours in contenders]
    header = ["Browser", *(f"{count} client{'s' * (count > 1)}" for count in client_counts)]
    report.add(Table("throughput", "Calls a second", header, rows))
