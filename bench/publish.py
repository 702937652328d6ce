"""Puts the last runs' tables and chart into their places in docs/benchmark.md."""

import json
import shutil
from pathlib import Path

from bench.report import Table
from tests.support.home import ROOT

DOCUMENT = ROOT / "docs/benchmark.md"


def publish(results: Path, document: Path = DOCUMENT) -> None:
    files = (results / f"{name}.json" for name in ("compare", "tasks", "load"))
    runs = [json.loads(file.read_bytes()) for file in files if file.exists()]
    if not runs:
        raise SystemExit(f"not_found: {results} holds no results. Run bench/run first.")
    parts = {table["name"]: Table(**table).markdown() for run in runs for table in run["tables"]}
    if "targets" in parts:
        shutil.copyfile(results / "compare.svg", document.with_suffix(".svg"))
        parts["chart"] = f"![Median times of every contender]({document.stem}.svg)"
    text = document.read_text(encoding="utf-8")
    for name, content in parts.items():
        opening, closing = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        text = f"{text[: text.index(opening)]}{opening}\n{content}\n\n{text[text.index(closing) :]}"
    document.write_text(text, encoding="utf-8")
    print(f"{document} has new {', '.join(parts)}")
