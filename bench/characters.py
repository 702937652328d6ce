"""How many characters an agent reads to do the form task, from the tool list to the page's answer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bench.contenders.base import Contender
from bench.contenders.ours import Ours, stdio_server
from bench.failure import Unconfirmed
from bench.link import Server, connect
from bench.report import Report, Table, number, share
from bench.rows import confirm_form, form_values

SMALL_SET_SHARE = 1 / 3


@dataclass(frozen=True)
class Way:
    title: str
    contender: Contender
    server: Server
    task: Callable[[str, list[str]], Awaitable[str]]
    target: float | None = None
    # A tool that the agent calls first, to learn the rest.
    manual: str = ""


def _ways(contenders: Sequence[Contender]) -> list[Way]:
    ways = []
    if ours := next((contender for contender in contenders if isinstance(contender, Ours)), None):
        full, compact, script = (
            stdio_server(ours.home, "--tools", name, passing=True) for name in ("full", "compact", "script")
        )
        ways = [
            Way("ours, `full`", ours, full, ours.form_task),
            Way("ours, `compact`", ours, compact, ours.form_task_by_dispatch, SMALL_SET_SHARE),
            Way("ours, `compact`, reading its help", ours, compact, ours.form_task_by_dispatch, manual="browser_help"),
            Way("ours, `script`", ours, script, ours.form_task_by_script, SMALL_SET_SHARE),
            Way("ours, `script`, reading its reference", ours, script, ours.form_task_by_script, manual="browser_api"),
        ]
    return ways + [Way(peer.name, peer, peer.default_server(), peer.form_task) for peer in contenders if not peer.ours]


async def _count(way: Way) -> list[int]:
    """Calls, and the characters of the instructions, the tool list and the results."""
    contender, usual = way.contender, way.contender.link
    page, values = contender.pages.new(), form_values()
    try:
        async with connect(way.server) as link:
            contender.link = link
            if way.manual:
                await link.call(way.manual)
            await confirm_form(page, values, await way.task(page.url, values))
            return [link.calls, len(link.instructions), link.listing_chars(), link.result_chars]
    finally:
        contender.link = usual


async def count_characters(contenders: Sequence[Contender], report: Report) -> None:
    counted = []
    for way in _ways(contenders):
        try:
            counts = await _count(way)
            counted.append((way, counts, sum(counts[1:])))
        except Unconfirmed as error:
            report.fail(f"characters, {way.title}: {error}")
    best = min((total for way, _, total in counted if not way.contender.ours), default=None)
    rows = [
        [way.title, *map(number, [*counts, total]), share(total, best, way.target)] for way, counts, total in counted
    ]
    header = ["Contender", "Calls", "Instructions", "Tool list", "Results", "Total", "Total / best peer"]
    note = "The target for `compact` and `script` is a third of the best peer's total."
    report.add(Table("characters", "Characters read for the form task", header, rows, note))
