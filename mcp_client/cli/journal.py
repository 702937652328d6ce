"""`journal`: what agents have done, as lines, as JSON or as a page."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote, urlsplit

from bridge.journal.files import Journal
from bridge.journal.step import SESSION_CHARS, session_key
from bridge.protocol.steps import StepSummary
from bridge.shared.errors import BridgeError
from bridge.shared.home import write_private
from bridge.shared.reply import to_json
from bridge.shared.settings import load_settings
from mcp_client.cli.journal_page import journal_page
from mcp_client.cli.journal_wording import local_time, place_text, plain, target_text, tool_text
from mcp_client.cli.output import say, warn

Filter = Callable[[StepSummary], bool]

_AGE = re.compile(r"(\d{1,6}) ?(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?)(?: ago)?")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_WIDEST_COLUMN = 32


def show_journal(session: str | None, site: str | None, since: str | None, *, as_json: bool, html: Path | None) -> None:
    options = [("session", session, _of_session), ("site", site, _on_site), ("since", since, _since)]
    given = [(name, value, make) for name, value, make in options if value is not None]
    for name, value, _ in given:
        if not value.strip():
            raise BridgeError("invalid_argument", f"--{name} is empty. Give it a value, or leave it out.")
    filters = [make(value) for _, value, make in given]
    journal = Journal()
    steps = [step for step in journal.read() if all(keeps(step) for keeps in filters)]
    if not load_settings().journal:
        warn("The `journal` setting is off, so new calls are not recorded.")
    if journal.unreadable:
        warn(f"Lines left out, as damaged or from a newer release: {journal.unreadable}, in {journal.folder}")
    if html:
        _write_page(html, journal_page(steps, ", ".join(f"{name} {value}" for name, value, _ in given)))
        (warn if as_json else say)(f"Wrote {len(steps)} {'call' if len(steps) == 1 else 'calls'} to {html}")
    if as_json:
        say(to_json([{**step, "target": target_text(step)} for step in steps]))
    elif not html and steps:
        say(_lines(steps))
    elif not html:
        warn("No call matches." if given else "No call has been recorded.")


def _of_session(wanted: str) -> Filter:
    """By the name that its caller gave it, its key, or its host application."""
    ids = (wanted, quote(wanted, errors="replace"))
    keys = {session_key(one)[:SESSION_CHARS] for one in ids if one.isprintable()} | {wanted[:SESSION_CHARS]}
    return lambda step: step["session"] in keys or step["host"].casefold() == wanted.casefold()


def _host_and_port(site: str) -> tuple[str, int | None]:
    parts = urlsplit(site if "://" in site else f"//{site}")
    return (parts.hostname or "").removeprefix("*.").rstrip(".").encode("idna").decode(), parts.port


def _on_site(pattern: str) -> Filter:
    """As in the popup, a host stands for its subdomains too, and without a port for every port."""
    try:
        host, port = _host_and_port(pattern.strip())
    except ValueError:
        host, port = "", None
    if not re.fullmatch(r"[\w.:-]+|\*", host):
        message = f"--site {to_json(pattern)} is not a site. Pass one like example.com or localhost:3000."
        raise BridgeError("invalid_argument", message)

    def covers(site: str) -> bool:
        try:
            other, other_port = _host_and_port(site)
        except ValueError:
            return False
        is_same_port = port is None or port == other_port or (other_port is None and port in (80, 443))
        return is_same_port and (host in ("*", other) or other.endswith(f".{host}"))

    return lambda step: any(
        covers(site)
        for site in (step["site"], step.get("landed"), *(target.get("site") for target in step["targets"]))
        if site
    )


def _since(text: str) -> Filter:
    now, word = datetime.now(), text.strip().lower()
    try:
        if age := _AGE.fullmatch(word):
            start = now.timestamp() - int(age[1]) * _UNIT_SECONDS[age[2][0]]
        elif word in ("today", "yesterday"):
            start = datetime.combine(now - timedelta(days=word == "yesterday"), datetime.min.time()).timestamp()
        else:
            start = datetime.fromisoformat(word.upper()).timestamp()
    except (ValueError, OverflowError, OSError):
        remedy = "Pass an age such as 30m, 2h or 7d, `today`, or a date such as 2026-03-01 or 2026-03-01T14:30."
        raise BridgeError("invalid_argument", f"--since {to_json(text)} is not a time. {remedy}") from None
    return lambda step: datetime.fromisoformat(step["time"]).timestamp() >= start


def _lines(steps: list[StepSummary]) -> str:
    rows = [
        [
            f"{local_time(step):%Y-%m-%d %H:%M:%S}",
            *(plain(text) or "-" for text in (step["session"], step["host"], place_text(step), tool_text(step))),
            plain(step["outcome"]),
            plain(target_text(step)),
        ]
        for step in steps
    ]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _write_page(path: Path, page: str) -> None:
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is a folder or a device")
        write_private(path.resolve(), page.encode())
    except OSError as error:
        message = f"{to_json(str(path))} cannot be written: {error.strerror}. Choose another path."
        raise BridgeError("invalid_argument", message) from None
