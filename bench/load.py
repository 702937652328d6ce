"""The load run: many clients and tabs on one bridge, with every call checked against its page's journal."""

import asyncio
import random
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from bench.browsers import running_bridge, running_browser
from bench.contenders.ours import FAMILIES, bridge_process, stdio_server
from bench.failure import Unconfirmed
from bench.idle import idle_rows
from bench.link import Link, connect_many
from bench.memory import megabytes
from bench.pages import LABELS, Page, Pages, serve_pages
from bench.report import Report, Table, conditions, number, progress, share, verdict
from tests.support.agent import ref_of

MIX = {"evaluate": 2, "click": 1, "fill": 1, "snapshot": 1}
MEMORY_GROWTH = 1.1
# The run ends here even if calls are left, and fails.
MOST_SECONDS = 600
SHOWN_ERRORS = 5


@dataclass
class LoadedTab:
    page: Page
    address: dict[str, object]
    button: int
    box: int
    # What its page must have noted, in order.
    journal: list[str] = field(default_factory=list)


@dataclass
class Tally:
    bridge: psutil.Process
    calls: int
    done: int = 0
    early_mb: float = 0
    errors: list[str] = field(default_factory=list)
    foreign_replies: int = 0

    @property
    def tenth(self) -> int:
        return max(1, self.calls // 10)

    def count(self) -> None:
        self.done += 1
        if self.done == self.tenth:
            self.early_mb = megabytes([self.bridge])
        if self.done % self.tenth == 0:
            progress(f"{self.done:,} calls; the bridge has {megabytes([self.bridge]):.1f} MB")


async def _open_tabs(link: Link, pages: Pages, families: list[str]) -> list[LoadedTab]:
    tabs = []
    for family in families:
        page = pages.new()
        snapshot = await link.call("browser_open", browser=family, url=page.url)
        address = {"browser": family, "tabId": int(snapshot.split()[1])}
        tabs.append(
            LoadedTab(page, address, ref_of(snapshot, '"Increment"'), ref_of(snapshot, f'textbox "{LABELS[0]}"'))
        )
    return tabs


async def _work(link: Link, tabs: list[LoadedTab], numbers: Iterator[int], tally: Tally) -> None:
    for call_number in numbers:
        dice = random.Random(call_number)
        tab, (tool,), entry = dice.choice(tabs), dice.choices(list(MIX), list(MIX.values())), f"call {call_number}"
        arguments: dict[str, dict[str, object]] = {
            "evaluate": {"expression": f"note('{entry}')"},
            "click": {"ref": tab.button},
            "fill": {"ref": tab.box, "text": entry},
        }
        try:
            reply = await link.call(f"browser_{tool}", **tab.address, **arguments.get(tool, {}))
            if tool != "snapshot":
                tab.journal.append("click" if tool == "click" else entry)
            wanted = f'"{tab.page.stamp}-{len(tab.journal)}"' if tool == "evaluate" else tab.page.stamp
            tally.foreign_replies += wanted not in reply
        except Unconfirmed as error:
            tally.errors.append(f"{tab.address}: {error}")
        tally.count()


async def _faults(tabs: list[LoadedTab], tally: Tally) -> dict[str, int]:
    lost = strays = reordered = 0
    for tab in tabs:
        seen = await tab.page.ask("journal")
        lost += (Counter(tab.journal) - Counter(seen)).total()
        strays += (Counter(seen) - Counter(tab.journal)).total()
        reordered += seen != tab.journal and sorted(seen) == sorted(tab.journal)
    return {
        "Calls not made in time": tally.calls - tally.done,
        "Calls that failed": len(tally.errors),
        "Replies that were not their page's": tally.foreign_replies,
        "Actions that their page never saw": lost,
        "Actions seen twice or by another page": strays,
        "Pages that saw another order": reordered,
    }


async def load(options: Namespace, folder: Path, report: Report) -> None:
    report.add(conditions("load-conditions", headless=options.headless))
    async with AsyncExitStack() as stack:
        pages = await stack.enter_async_context(serve_pages())
        home = stack.enter_context(running_bridge(folder / "home"))
        browsers = [stack.enter_context(running_browser(name, home, headless=options.headless)) for name in FAMILIES]
        progress(f"Starting {options.clients} clients")
        links = await stack.enter_async_context(connect_many(stdio_server(home), options.clients))
        progress(f"Opening {options.tabs} tabs")
        # Runs of this alternating list give every client tabs in both browsers.
        families = [FAMILIES[index % 2] for index in range(options.tabs)]
        cuts = [index * options.tabs // len(links) for index in range(len(links) + 1)]
        owned = [await _open_tabs(link, pages, families[cuts[i] : cuts[i + 1]]) for i, link in enumerate(links)]

        tally, started = Tally(bridge_process(home), options.calls), time.monotonic()
        numbers = (number for number in range(options.calls) if time.monotonic() - started < MOST_SECONDS)
        await asyncio.gather(*(_work(link, tabs, numbers, tally) for link, tabs in zip(links, owned, strict=True)))
        seconds, final_mb = time.monotonic() - started, megabytes([tally.bridge])
        faults = await _faults([tab for tabs in owned for tab in tabs], tally)
        for problem in [f"{name}: {count}" for name, count in faults.items() if count] + tally.errors[:SHOWN_ERRORS]:
            report.fail(problem)

        rows = [
            ["Clients, tabs, calls", f"{options.clients}, {options.tabs}, {tally.done:,}", ""],
            ["Calls a second", number(tally.done / seconds), ""],
            *([name, f"{count} {verdict(not count)}", "0"] for name, count in faults.items()),
            [f"Bridge after {tally.tenth:,} calls, MB", f"{tally.early_mb:.1f}", ""],
            ["Bridge at the end, MB", f"{final_mb:.1f}", ""],
            ["The end over the earlier level", share(final_mb, tally.early_mb, MEMORY_GROWTH), str(MEMORY_GROWTH)],
        ]
        progress("Idling")
        rows += await idle_rows(tally.bridge, browsers, options.idle)
        report.add(Table("load", "Load", ["Measure", "Result", "Target"], rows))
