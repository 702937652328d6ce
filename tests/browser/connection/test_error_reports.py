"""An error says whose fault it is, and whether anything was done."""

import re

from tests.support.agent import text_of
from tests.support.sharing import COUNTER, calls_running
from tests.support.waiting import wait_until


def test_a_fault_of_the_extension_is_internal_and_has_its_stack(agent, person, site):
    agent.open(site.page(COUNTER))
    ports = ("background/tabs/tabs", "knownTab", [agent.tab], "ports")
    person.follow(*ports, "set", [99, {"url": site.origin}], "size")
    try:
        error = agent.fails("snapshot", frameId=99)
    finally:
        person.follow(*ports, "delete", [99])
    assert error.startswith("internal:")
    assert "TypeError" in error

    def dispatch(command, args):
        request = {"id": -1, "command": command, "args": args, "session": "test"}
        request["deadline"] = person.follow("globalThis", "Date", "now", []) + 10_000
        return person.follow("background/connection/dispatch", "dispatch", [request])["error"]

    assert re.search(r"run.*connection/dispatch\.js:\d+", dispatch("checkAccess", None)["detail"])


def test_an_action_that_is_stopped_while_it_waits_for_its_target_did_nothing(agent, person, site):
    agent.open(site.page("<button disabled>Add</button><input aria-label=Name disabled>"))
    for tool, arguments in [("click", {"name": "Add"}), ("fill", {"name": "Name", "text": "x"})]:
        running = agent.start(tool, timeoutMs=20_000, **arguments)
        wait_until(lambda: calls_running(person))
        first_call = ("background/core/call", "runningCalls", "values", [], "next", [], "value")
        wait_until(lambda path=first_call: person.follow(*path, "waitingFor"))
        person.set(paused=True)
        error = text_of(running.result())
        person.set(paused=False)
        assert error.startswith("paused:")
        assert "Nothing was done" in error
