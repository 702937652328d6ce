"""Draws the medians, a panel for each kind of work."""

import math
from collections.abc import Sequence
from pathlib import Path

from bench.contenders.base import Contender
from bench.report import Report, number
from bench.rows import ROWS
from bench.speed import fastest_peer, timed_rows

OURS, PEER, INK = "#1a66e0", "#a9b0ba", "#24292f"


def draw_chart(contenders: Sequence[Contender], report: Report, stem: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    keys = [key for key in timed_rows(report) if ROWS[key].target]
    if not keys:
        return
    lines = math.ceil(len(keys) / 2)
    figure = Figure((11, 0.5 + lines * (0.6 + 0.24 * len(contenders))), layout="constrained")
    figure.suptitle("Median time in ms; shorter is better. A dashed line is the target for Chrome.", fontsize=11)
    for place, key in enumerate(keys, 1):
        row, results = ROWS[key], report.samples[key]
        shown = [contender for contender in contenders if contender.name in results]
        medians = [results[contender.name].median for contender in shown]
        axes = figure.add_subplot(lines, 2, place)
        bars = axes.barh(
            [_label(contender, row.needs_real_input) for contender in shown],
            [median or 0 for median in medians],
            color=[OURS if contender.ours else PEER for contender in shown],
        )
        labels = [number(median) if median else "failed" for median in medians]
        axes.bar_label(bars, labels, padding=3, fontsize=9, bbox={"color": "white", "pad": 0})
        if row.target and (best := fastest_peer(key, contenders, report)):
            axes.axvline(best[0] * row.target, color=INK, linestyle="--", linewidth=0.8)
        axes.set_title(row.title, loc="left", fontsize=10, fontweight="bold")
        axes.invert_yaxis()
        axes.margins(x=0.15)
        axes.set_xticks([])
        axes.tick_params(length=0, labelsize=9)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    # The same figures then make the same file.
    with rc_context({"svg.hashsalt": "bench"}):
        figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None, "Creator": None})
    figure.savefig(stem.with_suffix(".png"), dpi=110)


def _label(contender: Contender, needs_real_input: bool) -> str:
    if contender.ours:
        return f"browser-bridge, {contender.name.title()}"
    return contender.name + " (no real input)" * (needs_real_input and not contender.scripts_give_real_input)
