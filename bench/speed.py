"""Times the rows, and sets the figures against their targets."""

from collections.abc import Sequence
from functools import partial

from bench.contenders.base import Contender
from bench.failure import Unconfirmed
from bench.report import NONE, Report, Table, number, progress, share, timing, verdict
from bench.rows import ROWS
from bench.timing import Series, interleave

ROUNDS = 4
# A peer takes seconds over each snapshot of the largest table.
TABLE_ROUNDS = 3
FIREFOX_OVER_CHROME = 1.5
GROWTH = 12


async def time_row(key: str, contenders: Sequence[Contender], report: Report, repetitions: int, pause: float) -> None:
    row = ROWS[key]
    progress(row.title)
    known: dict[str, Series] = {}
    ready = []
    for contender in contenders:
        whole = report.samples.get("whole-10k", {}).get(contender.name)
        if row.table_rows and contender.variant:
            continue
        if key == "default-10k" and whole and contender.default_snapshot_is_whole:
            known[contender.name] = whole
            continue
        try:
            if not row.table_rows or contender.page.rows != row.table_rows:
                await contender.load(row.table_rows)
            ready.append(contender)
        except Unconfirmed as error:
            known[contender.name] = Series(error=str(error))
    samples = {contender.name: partial(row.sample, contender) for contender in ready}
    rounds = TABLE_ROUNDS if row.table_rows else ROUNDS
    warm_ups = 0 if row.table_rows > 1000 else 1
    report.keep(key, known | await interleave(samples, repetitions, rounds, warm_ups=warm_ups, pause=pause))


def fastest_peer(key: str, contenders: Sequence[Contender], report: Report) -> tuple[float, str] | None:
    eligible = [
        (median, peer.name)
        for peer in contenders
        if not peer.ours
        and (peer.scripts_give_real_input or not ROWS[key].needs_real_input)
        and (median := _median(report, key, peer.name)) is not None
    ]
    return min(eligible, default=None)


def timed_rows(report: Report) -> list[str]:
    return [key for key in ROWS if key in report.samples]


def times_table(contenders: Sequence[Contender], report: Report) -> Table:
    names = [contender.name for contender in contenders]

    def cell(series: Series | None) -> str:
        return timing(series) + (f" ({len(series.ms)})" + "†" * series.synthetic if series and series.median else "")

    rows = [[ROWS[key].title, *(cell(report.samples[key].get(name)) for name in names)] for key in timed_rows(report)]
    note = "Median / p95 in ms (samples). † The page saw an event that was not trusted."
    return Table("times", "Times", ["Work", *names], rows, note)


def targets_table(contenders: Sequence[Contender], report: Report) -> Table:
    rows = []
    for key in timed_rows(report):
        if (target := ROWS[key].target) is None:
            continue
        chrome, firefox = _median(report, key, "chrome"), _median(report, key, "firefox")
        best, name = fastest_peer(key, contenders, report) or (None, "")
        peer = f"{number(best)} {name}".strip()
        ratios = [share(chrome, best, target), number(firefox), share(firefox, chrome, FIREFOX_OVER_CHROME)]
        rows.append([ROWS[key].title, peer, number(chrome), str(target), *ratios])
    header = ["Work", "Fastest peer", "Chrome", "Target", "Chrome / peer", "Firefox", "Firefox / Chrome"]
    note = f"Medians in ms. Firefox's target is {FIREFOX_OVER_CHROME} times Chrome."
    return Table("targets", "Targets", header, rows, note)


def big_page_table(contenders: Sequence[Contender], report: Report) -> Table:
    def chars(key: str, name: str) -> int | None:
        return report.samples[key][name].chars if _median(report, key, name) else None

    # A peer's default snapshot counts too, as none of them cuts it.
    peers = [chars(key, peer.name) for peer in contenders if not peer.ours for key in ("whole-10k", "default-10k")]
    fewest = min(filter(None, peers), default=None)
    rows = []
    for contender in contenders:
        name = contender.name
        if whole := chars("whole-10k", name):
            times = (_median(report, key, name) for key in ("whole-10k", "whole-1k"))
            growth = share(next(times), next(times), GROWTH if contender.ours else None)
            fewer = verdict(whole < fewest) if contender.ours and fewest else NONE
            rows.append([name, number(chars("default-10k", name)), number(whole), fewer, growth])
    header = ["Contender", "Default, characters", "Whole, characters", "Fewer than any peer", "Growth"]
    note = f"Growth is the whole snapshot's time on 10,000 rows over that on 1,000; our target is {GROWTH}."
    return Table("big-page", "The 10,000-row page", header, rows, note)


def _median(report: Report, key: str, name: str) -> float | None:
    return report.samples.get(key, {}).get(name, Series()).median
