"""The first call after the computer has slept works."""

import time
from contextlib import closing, suppress

import psutil
import pytest

from tests.support.agent import Agent, text_of
from tests.support.waiting import wait_until


def suspend_for(seconds, processes):
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        time.sleep(seconds)
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@pytest.mark.long
@pytest.mark.timeout(400)
def test_the_first_call_after_a_minutes_sleep(home, launch, cleanup, site):
    bridge = psutil.Process(home.start_bridge())
    browsers = [launch(family) for family in ("chrome", "firefox")]
    agents = [cleanup.enter_context(closing(Agent(home, browser.family))) for browser in browsers]
    for agent in agents:
        agent.open(site.page("<button onclick=\"navigator.sendBeacon('/hit')\">Add</button>"))
    roots = [psutil.Process(browser.process.pid) for browser in browsers]
    processes = [process for root in roots for process in (root, *root.children(recursive=True))]
    for asleep in ([bridge, *processes], processes):
        site.requests.clear()
        suspend_for(60, asleep)
        for click in [agent.start("click", name="Add") for agent in agents]:
            assert not click.result().is_error, text_of(click.result())
        wait_until(lambda: len(site.seen("/hit")) == len(agents))
