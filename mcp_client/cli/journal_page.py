"""The journal as one page, which runs no script and loads nothing."""

import html
from collections import Counter
from importlib.resources import files
from string import Template

from bridge.protocol.steps import FoundTarget, StepSummary
from mcp_client.cli.journal_wording import local_time, place_text, plain, tool_text

LISTED_SITES = 8
_HEADINGS = ("Time", "Site", "Tool", "Target", "Outcome", "Took")


def journal_page(steps: list[StepSummary], filters: str) -> str:
    sessions: dict[tuple[str, str], list[StepSummary]] = {}
    for step in steps:
        sessions.setdefault((f"{local_time(step):%A, %d %B %Y}", step["session"]), []).append(step)
    sections = "\n".join(_section(day, session) for (day, _), session in reversed(sessions.items()))
    summary = _counts(steps) + (f" · only {filters}" if filters else "")
    template = Template(files(__package__).joinpath("journal.html").read_text(encoding="utf-8"))
    return template.substitute(summary=_text(summary), sites=_sites(steps), sections=sections)


def _text(text: str) -> str:
    return html.escape(plain(text))


def _counts(steps: list[StepSummary]) -> str:
    failed = sum(step["outcome"] != "ok" for step in steps)
    return f"{len(steps):,} call{'s' * (len(steps) != 1)}" + (f", {failed:,} not ok" if failed else "")


def _sites(steps: list[StepSummary]) -> str:
    counts = Counter(step["site"] for step in steps if step["site"])
    items = [f"<li>{_text(site)} <b>{count:,}</b></li>" for site, count in counts.most_common(LISTED_SITES)]
    more = len(counts) - len(items)
    return "".join(items) + (f"<li>and {more:,} more</li>" if more else "")


def _section(day: str, steps: list[StepSummary]) -> str:
    host = next((step["host"] for step in steps if step["host"]), "Session")
    about = f"{day} · session {steps[0]['session']} · {_counts(steps)}"
    headings = "".join(f'<th scope="col">{heading}</th>' for heading in _HEADINGS)
    rows = "\n".join(map(_row, steps))
    return (
        f"<details open><summary><h2><bdi>{_text(host)}</bdi></h2> <span>{_text(about)}</span></summary>\n"
        f"<table><thead><tr>{headings}</tr></thead><tbody>\n{rows}\n</tbody></table></details>"
    )


def _row(step: StepSummary) -> str:
    ms = step.get("ms")
    cells = (
        f"{local_time(step):%H:%M:%S}",
        _text(place_text(step)),
        _text(tool_text(step)),
        "<br>".join(map(_target, step["targets"])),
        f'<span class="{"ok" if step["outcome"] == "ok" else "failed"}">{_text(step["outcome"])}</span>',
        "" if ms is None else f"{ms} ms" if ms < 1000 else f"{ms / 1000:.1f} s",
    )
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _target(target: FoundTarget) -> str:
    frame = f" <small>in a frame of {_text(target['site'])}</small>" if "site" in target else ""
    return f"<small>{_text(target['role'])}</small> <bdi>{_text(target['name'])}</bdi>{frame}"
