"""The processor time that the bridge and the extensions take while nobody calls."""

import asyncio
import time
from contextlib import suppress

import psutil

from bench.browsers import processes_of
from bench.failure import Unconfirmed
from bench.report import verdict
from tests.support.browser import Browser

MOST_PERCENT = 0.5
# Firefox's hidden pages are kept moving for 30 s after a call, which is not idling.
REST_SECONDS = 35


def _extension_processes(browser: Browser) -> list[psutil.Process]:
    """A browser's built-in extensions are among them, so their time is an upper bound."""
    found = []
    for process in processes_of(browser):
        with suppress(psutil.NoSuchProcess):
            if process.name() == "WebExtensions" or "--extension-process" in " ".join(process.cmdline()):
                found.append(process)
    if not found:
        raise Unconfirmed(f"no extension process was found in {browser.family}")
    return found


def _seconds_used(processes: list[psutil.Process]) -> dict[int, float]:
    used = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            used[process.pid] = times.user + times.system
    return used


async def idle_rows(bridge: psutil.Process, browsers: list[Browser], seconds: float) -> list[list[str]]:
    await asyncio.sleep(REST_SECONDS)
    ours = {"bridge": [bridge]} | {f"{one.family} extension": _extension_processes(one) for one in browsers}
    groups = ours | {f"{one.family} as a whole, with its pages": processes_of(one) for one in browsers}
    before, started = {name: _seconds_used(group) for name, group in groups.items()}, time.monotonic()
    await asyncio.sleep(seconds)
    percent = {
        name: sum(used - before[name][pid] for pid, used in _seconds_used(group).items())
        / (time.monotonic() - started)
        * 100
        for name, group in groups.items()
    }
    rows = [[f"Idle {name}, % of a core", f"{value:.2f}", ""] for name, value in percent.items()]
    for browser in browsers:
        both = percent["bridge"] + percent[f"{browser.family} extension"]
        title = f"Idle bridge plus {browser.family} extension, % of a core"
        rows.append([title, f"{both:.2f} {verdict(both < MOST_PERCENT)}", str(MOST_PERCENT)])
    return rows
