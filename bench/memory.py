"""The resident memory of each contender's own processes, its browser aside."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import psutil

from bench.contenders.base import Contender
from bench.report import NONE, Table, number, verdict

BEFORE_MB = 170
AFTER_MB = 250


@dataclass(frozen=True)
class Footprint:
    mb: float
    # Ours alone: the process that runs scripts, which exists only once one has run.
    scripts_mb: float


def megabytes(processes: Iterable[psutil.Process]) -> float:
    return float(sum(process.memory_info().rss for process in processes)) / 1e6


def footprints(contenders: Sequence[Contender]) -> dict[str, Footprint]:
    found = {}
    for contender in contenders:
        server = contender.link.process()
        own = {server, *contender.daemons()}
        children = set(server.children(recursive=True)) - own
        scripts = children if contender.ours else set()
        found[contender.name] = Footprint(megabytes((own | children) - scripts), megabytes(scripts))
    return found


def memory_table(contenders: Sequence[Contender], before: dict[str, Footprint], after: dict[str, Footprint]) -> Table:
    def cell(contender: Contender, readings: dict[str, Footprint], most: int) -> str:
        if not (reading := readings.get(contender.name)):
            return NONE
        return number(reading.mb) + (f" {verdict(reading.mb < most)}" if contender.ours else "")

    rows = [
        [
            one.name,
            cell(one, before, BEFORE_MB),
            cell(one, after, AFTER_MB),
            number(before[one.name].scripts_mb or None),
        ]
        for one in contenders
    ]
    header = ["Contender", "Before the big pages", "After them", "Script process, in addition"]
    note = f"Resident MB. Ours is client plus bridge, with targets of {BEFORE_MB} and {AFTER_MB}."
    return Table("memory", "Memory", header, rows, note)
