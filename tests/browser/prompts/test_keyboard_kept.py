"""While the person types without pause, an agent meets each of the browser's own prompts and windows ten times."""

from contextlib import closing, suppress

import pytest

from tests.support.agent import Agent
from tests.support.browser import Browser, Display
from tests.support.surfaces import CALLS, click, serve_surfaces
from tests.support.typist import OtherProgram, typing, xdotool
from tests.support.waiting import wait_until

ROUNDS = 10
# By the name of what is clicked, what the result says.
GROUPS = {
    "calls": {name: note for name, _, note, _ in CALLS},
    "navigations": {
        **dict.fromkeys(["App link", "Mail", "App script", "App redirect"], "another program"),
        "Staff": "sign-in",
        "Order": "Thank you",
    },
    "downloads": dict.fromkeys(["Export", "Save"], "download"),
    "windows": {
        **dict.fromkeys(
            ["New tab", "Submit by script", "Pop up", "Pop up window", "Written popup", "Named tab"], "new tab"
        ),
        # These need no preventing, as they take no keys.
        **dict.fromkeys(["Colour", "Size", "Calendar", "Raise"], "tab"),
    },
}
# Firefox's default, in a profile that has downloaded before. A managed profile never opens the panel.
PREFERENCES = {"firefox": {"browser.download.alwaysOpenPanel": True}}
DRAFT = "<textarea oninput='document.title = value.length' style='width:99vw;height:99vh'></textarea><title>0</title>"


def meet(agent, url, name, note):
    said = click(agent, name)
    # On a slow machine a new tab is named in a later result.
    if note == "new tab" and note not in said:
        wait_until(lambda: note in agent.call("snapshot"))
    else:
        assert note in said, name
    if name == "Order":
        assert agent.fails("navigate", action="reload").startswith("browser_prompt:")
        assert "`resubmit: true`" in agent.call("click", name="Refresh")
    if name in ("Order", "Staff", "App script"):
        agent.call("navigate", url=url)


def type_in_own_tab(person, display, draft):
    """Returns a function that counts the keys which have arrived."""
    xdotool(display, "mousemove", "--window", xdotool(display, "getactivewindow"), 400, 500, "click", 1)
    return lambda: int(person.api("tabs.get", draft)["title"])


def type_in_other_program(person, display, log, cleanup):
    other = cleanup.enter_context(closing(OtherProgram(display, log)))
    cleanup.enter_context(person.minimising())
    xdotool(display, "windowactivate", "--sync", other.window)
    return lambda: len(other.text())


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize("place", ["own tab", "other program"])
def test_every_key_arrives(family, place, group, home, site, cleanup, tmp_path):
    display = cleanup.enter_context(closing(Display()))
    home.start_bridge()
    browser = Browser(family, home, display, low_cpu=False, preferences=PREFERENCES.get(family))
    person = cleanup.enter_context(closing(browser)).start().person
    agent = cleanup.enter_context(closing(Agent(home, family)))
    url = serve_surfaces(site.other)
    agent.open(url)
    draft = person.open(site.page(DRAFT), active=True)
    if place == "own tab":
        received = type_in_own_tab(person, display, draft)
    else:
        received = type_in_other_program(person, display, tmp_path / "keys", cleanup)

    def desktop():
        windows = [window["state"] for window in person.api("windows.getAll")]
        return xdotool(display, "getactivewindow"), person.selected(), windows

    before, keys, posts = desktop(), 0, 0

    def outcome():
        return received(), len(site.other.seen("/order")), desktop()

    for name, note in GROUPS[group].items():
        with typing(display) as typed:
            for _ in range(ROUNDS):
                meet(agent, url, name, note)
        keys += len("".join(typed))
        # Firefox's popup blocker stops a form that posts into a new tab.
        posts += ROUNDS * (name == "Order" or (name in ("New tab", "Submit by script") and family == "chrome"))
        expected = (keys, posts, before)
        with suppress(AssertionError):
            wait_until(lambda expected=expected: outcome() == expected)
        assert outcome() == expected, name
        for tab in person.tabs():
            if tab["id"] not in (draft, agent.tab, browser.user_tab):
                person.api("tabs.remove", tab["id"])
    # Firefox's placeholder downloads leave nothing behind.
    wait_until(lambda: not list(browser.downloads.glob("browser-bridge*")))
