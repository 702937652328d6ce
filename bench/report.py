"""A run's tables and raw samples: printed, and saved as JSON and Markdown."""

import json
import os
import platform
import sys
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

from bench.timing import Series

NONE = "–"


@dataclass
class Table:
    # Its place in docs/benchmark.md.
    name: str
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def markdown(self) -> str:
        cells = [[cell.replace("|", "\\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
        return "\n".join(lines) + (f"\n\n{self.note}" if self.note else "")


@dataclass
class Report:
    tables: list[Table] = field(default_factory=list)
    samples: dict[str, dict[str, Series]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def add(self, table: Table) -> None:
        if table.rows:
            self.tables.append(table)
            print(_section(table), flush=True)

    def keep(self, work: str, results: dict[str, Series]) -> None:
        self.samples[work] = results
        for name, series in results.items():
            if series.error:
                self.fail(f"{work}, {name}: {series.error}")

    def fail(self, message: str) -> None:
        self.failures.append(message)
        progress(f"FAILED {message}")

    def save(self, stem: Path) -> None:
        failures = "".join(f"- {json.dumps(failure)}\n" for failure in self.failures)
        markdown = "\n".join(map(_section, self.tables)) + (failures and f"\n## Failures\n\n{failures}")

        stem.with_suffix(".json").write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")
        stem.with_suffix(".md").write_text(markdown, encoding="utf-8")


def progress(message: str) -> None:
    print(f"[{time.time() - psutil.Process().create_time():3.0f} s] {message}", file=sys.stderr, flush=True)


def number(value: float | None) -> str:
    if value is None:
        return NONE
    return f"{value:,.0f}" if abs(value) >= 100 or isinstance(value, int) else f"{value:.1f}"


def timing(series: Series | None) -> str:
    if series is None:
        return NONE
    return "failed" if series.error else f"{number(series.median)} / {number(series.p95)}"


def share(part: float | None, whole: float | None, most: float | None = None) -> str:
    """The ratio, and whether it is within `most`."""
    if part is None or not whole:
        return NONE
    ratio = part / whole
    return f"{ratio:.{3 if ratio < 0.1 else 2}f}" + ("" if most is None else f" {verdict(ratio <= most)}")


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def conditions(name: str, *, headless: bool) -> Table:
    """Made before anything is started, so that the load is that of other programs."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    facts: Mapping[str, str] = {
        "Date": time.strftime("%Y-%m-%d"),
        "Command": f"`{' '.join(['bench/run', *sys.argv[1:]])}`",
        "Machine": f"{machine}, {psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}",
        "Load average before the run": f"{psutil.getloadavg()[0]:.1f}",
        "Browsers": "headless" if headless else "headed, under Xvfb",
    }
    return Table(name, "Conditions", ["Condition", "Value"], [list(fact) for fact in facts.items()])


def _section(table: Table) -> str:
    return f"## {table.title}\n\n{table.markdown()}\n"
