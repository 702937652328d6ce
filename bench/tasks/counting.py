"""Has every contender do every task, and sets the counts against their target."""

from argparse import Namespace
from contextlib import AsyncExitStack, ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from bench.compare import CONTENDERS
from bench.contenders.ours import FAMILIES
from bench.failure import Unconfirmed, expect_equal
from bench.link import Link, connect
from bench.pages import serve_pages
from bench.report import Report, Table, conditions, number, progress, share, verdict
from bench.tasks.agent import Agent
from bench.tasks.cases import TASKS, Case, sign_in
from bench.tasks.ours import OurAgent
from bench.tasks.peers import AgentBrowserAgent, DevToolsAgent, PlaywrightAgent

CHARACTER_SHARE = 0.5


@dataclass(frozen=True)
class Way:
    contender: str
    agent: type[Agent]
    batches: bool = True

    @property
    def title(self) -> str:
        return self.contender + ", tool by tool" * (not self.batches)


WAYS = [
    Way("chrome", OurAgent),
    Way("chrome", OurAgent, batches=False),
    Way("firefox", OurAgent),
    Way("playwright-tuned", PlaywrightAgent),
    Way("chrome-devtools-mcp", DevToolsAgent),
    Way("agent-browser", AgentBrowserAgent),
    # Its batches answer at length, so this way takes fewer characters.
    Way("agent-browser", AgentBrowserAgent, batches=False),
]


@dataclass(frozen=True)
class Count:
    calls: int
    characters: int


# By task, for each way. None where the application did not keep the right result.
Counts = dict[Way, dict[str, Count | None]]


async def count_tasks(options: Namespace, folder: Path, report: Report) -> None:
    facts = conditions("tasks-conditions", headless=options.headless)
    counts: Counts = {way: {} for way in WAYS if way.contender in options.contenders}
    with ExitStack() as applications:
        kinds = dict.fromkeys(TASKS[key].application for key in options.tasks)
        servers = {kind: applications.enter_context(closing(kind())) for kind in kinds}
        for way in counts:
            # One browser at a time, and a new one for each way.
            async with AsyncExitStack() as stack:
                pages = await stack.enter_async_context(serve_pages())
                contender = CONTENDERS[way.contender](way.contender, folder / str(WAYS.index(way)), pages)
                contender.launch(stack, headless=options.headless)
                link = await stack.enter_async_context(connect(contender.server()))
                link.transcript = stack.enter_context((options.out / f"{way.title}.txt").open("w", encoding="utf-8"))
                if way.batches:
                    facts.rows.append([contender.name, contender.version()])
                for steps in filter(None, map(sign_in, servers.values())):
                    await way.agent(link, batches=way.batches).do(steps)
                for key in options.tasks:
                    progress(f"{way.title}: {key}")
                    try:
                        counts[way][key] = await _count(way, link, TASKS[key].prepare(servers[TASKS[key].application]))
                    except Unconfirmed as error:
                        counts[way][key] = None
                        report.fail(f"{key}, {way.title}: {error}")
    for table in (_counts_table(counts, options.tasks), targets_table(counts, options.tasks), facts):
        report.add(table)


async def _count(way: Way, link: Link, case: Case) -> Count:
    calls, characters = link.calls, link.result_chars
    await way.agent(link, batches=way.batches).do(case.steps)
    expect_equal(case.kept(), case.wanted, "what the application kept")
    return Count(link.calls - calls, link.result_chars - characters)


def _counts_table(counts: Counts, keys: list[str]) -> Table:
    def cell(count: Count | None) -> str:
        return f"{count.calls} / {number(count.characters)}" if count else "failed"

    rows = [[TASKS[key].title, *(cell(by_task[key]) for by_task in counts.values())] for key in keys]
    rows.append(
        ["Right results", *(f"{sum(map(bool, by_task.values()))} of {len(keys)}" for by_task in counts.values())]
    )
    return Table(
        "tasks", "Whole tasks", ["Task", *(way.title for way in counts)], rows, "Calls / characters of results."
    )


def targets_table(counts: Counts, keys: list[str]) -> Table:
    ours, compared = counts.get(WAYS[0], {}), []
    for key in keys:
        peers = [count for way in counts if way.contender not in FAMILIES and (count := counts[way][key])]
        if peers and (own := ours.get(key)):
            best = Count(min(peer.calls for peer in peers), min(peer.characters for peer in peers))
            compared.append((TASKS[key].title, own, best))
    if compared:
        compared.append(("All", _sum([own for _, own, _ in compared]), _sum([best for _, _, best in compared])))
    rows = [
        [
            title,
            f"{own.calls} / {best.calls} {verdict(own.calls <= best.calls)}",
            f"{number(own.characters)} / {number(best.characters)}",
            share(own.characters, best.characters, CHARACTER_SHARE),
        ]
        for title, own, best in compared
    ]
    header = ["Task", "Calls, Chrome / best peer", "Characters, Chrome / best peer", "Share"]
    note = "The targets are no more calls than any peer, and half the characters of the peer with the fewest."
    return Table("tasks-targets", "Whole tasks against the best peer", header, rows, note)


def _sum(counts: list[Count]) -> Count:
    return Count(sum(count.calls for count in counts), sum(count.characters for count in counts))
