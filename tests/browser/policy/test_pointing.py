"""The person points at elements, with a real pointer and the browser's own menu."""

import re

import pytest

from tests.support.agent import text_of
from tests.support.typist import xdotool
from tests.support.waiting import wait_until

pytestmark = pytest.mark.selects

# Each part is a third of the page's height. Whatever the page hears is in `heard`, unless it navigates.
HEARS = """<script>var heard = [];
for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click', 'dblclick', 'focusin'])
  document.addEventListener(type, (event) => event.button === 2 || heard.push(type), true);
setInterval(() => { document.title = !!document.querySelector('browser-bridge-picker') }, 50)</script>
<style>body { margin: 0 } body > * { display: block; box-sizing: border-box; width: 100%; height: 33vh; border: 0 }</style>"""
FRAME = HEARS + "<button style='height: 100vh' onclick=\"fetch('/acted')\">Inside</button>"
PAGE = HEARS + "<a href=/acted><b style='display: block; height: 100%'>Delete</b></a><button disabled>Off</button>"


@pytest.fixture
def page(site):
    return site.page(f"{PAGE}<iframe src={site.other.page(FRAME)}></iframe>")


@pytest.fixture
def move_to(person, display):
    """Moves the pointer to the left of one of the page's three parts, clear of the request window."""

    def move(tab, part):
        info = person.api("tabs.get", tab)
        window = person.api("windows.get", info["windowId"])
        top = window["top"] + window["height"] - info["height"]
        xdotool(display, "mousemove", window["left"] + 80, int(top + info["height"] * (part + 0.5) / 3))

    return move


def visible_windows(display):
    return set(xdotool(display, "search", "--onlyvisible", "--maxdepth", 1, "--name", "").split())


def state_of(person, tab, field):
    return person.follow("background/tabs/tabs", "knownTab", [tab], field)


def has_overlay(person, tab):
    return person.api("tabs.get", tab)["title"] == "true"


def test_a_pick_gives_a_ref_and_the_page_hears_no_click(agent, person, site, page, display, move_to):
    agent.open(page)
    for part, line in [(0, 'link "Delete"'), (1, 'button "Off" disabled'), (2, 'button "Inside"')]:
        asking = agent.start("request_human", message=f"Which one? {part}", pick=True)
        wait_until(lambda: any(tab["url"].endswith("request.html") for tab in person.tabs()))
        wait_until(lambda: has_overlay(person, agent.tab))
        move_to(agent.tab, part)
        xdotool(display, "click", "--repeat", 2, "--delay", 60, 1)
        picked = re.search(r"the user picked \[(\d+)\] (.*)", text_of(asking.result()))
        assert picked[2].startswith(line)
        wait_until(lambda: not any(tab["url"].endswith("request.html") for tab in person.tabs()))
    assert agent.evaluate("heard") == agent.evaluate("heard", ref=int(picked[1])) == []
    wait_until(lambda: not has_overlay(person, agent.tab))
    assert not site.seen("/acted") + site.other.seen("/acted")
    agent.call("click", ref=int(picked[1]))
    wait_until(lambda: site.other.seen("/acted"))

    agent.call("request_human", message="Another?", pick=True, wait=False)
    person.follow("background/access/human", "answerRequest", [agent.tab, True])
    assert "without picking" in agent.call("request_human", message="Another?", pick=True)
    wait_until(lambda: not has_overlay(person, agent.tab))


def test_a_pick_in_a_modal_dialog(agent, person, site, display, move_to):
    size = "width: 100vw; height: 100vh; max-width: none; max-height: none; padding: 0; border: 0"
    agent.open(
        site.page(f"{HEARS}<dialog style='{size}'><input type=checkbox aria-label=Agree style='{size}'></dialog>")
    )
    agent.evaluate("document.querySelector('dialog').showModal(), heard = []")
    agent.call("request_human", message="Which one?", pick=True, wait=False)
    wait_until(lambda: has_overlay(person, agent.tab))
    move_to(agent.tab, 1)
    xdotool(display, "click", 1)
    assert 'checkbox "Agree"' in agent.call("request_human", message="Which one?", pick=True)
    assert agent.evaluate("[document.querySelector('input').checked, heard.filter(type => type != 'focusin')]") == [
        False,
        [],
    ]


def test_show_to_agent_in_the_context_menu(environment, family, agent, person, site, page, display, move_to, new_agent):
    def shown(session):
        return [tab for tab in session.json("tabs") if tab.get("shown")]

    tab = person.open(page, active=True)
    person.follow("background/tabs/selection", "bringForward", [tab])
    assert not shown(agent)
    assert person.follow("background/tabs/tabs", "knownTab", [tab]) is None
    move_to(tab, 2)

    before = visible_windows(display)

    def menu_is_open():
        if visible_windows(display) - before:
            return True
        # A frame that has only just been drawn may lose the click.
        xdotool(display, "click", 3, "sleep", 1)
        return False

    wait_until(menu_is_open)
    # Chrome has four items for developers below those of extensions.
    xdotool(display, "key", "--delay", 100, *["Up"] * (5 if family == "chrome" else 1), "Return")
    wait_until(lambda: person.follow("background/tabs/tabs", "knownTab", [tab]))
    if family == "chrome":
        wait_until(lambda: state_of(person, tab, "isPicking"))
        assert "ref" not in shown(agent)[0]
        wait_until(lambda: has_overlay(person, tab))
        xdotool(display, "click", 1)
    wait_until(lambda: state_of(person, tab, "pickedFrameId"))
    (row,) = shown(agent)
    assert (row["tabId"], row["owner"]) == (tab, "user")
    assert row["element"].startswith(f'[{row["ref"]}] button "Inside"')
    assert not shown(agent)
    for sites, ref in [('["127.0.0.1", "localhost"]', row["ref"]), ('["127.0.0.1"]', None)]:
        assert shown(new_agent(env={"BROWSER_BRIDGE_READ_SITES": sites}))[0].get("ref") == ref
    assert not site.other.seen("/acted")
    agent.call("click", tabId=tab, ref=row["ref"])
    wait_until(lambda: site.other.seen("/acted"))
    agent.call("tabs", action="release", tabId=tab)
    person.api("tabs.update", environment.browser.user_tab, {"active": True})


def test_escape_shows_only_the_tab_and_a_blocked_site_gets_no_page_code(
    environment, agent, person, site, display, move_to
):
    tab = person.open(site.page(PAGE), active=True)
    person.follow("background/tabs/selection", "bringForward", [tab])
    person.follow("background/access/pointing", "showToAgents", [{}, person.api("tabs.get", tab)])
    wait_until(lambda: has_overlay(person, tab))
    move_to(tab, 0)
    xdotool(display, "click", 3, "key", "Escape")
    wait_until(lambda: not has_overlay(person, tab))
    (row,) = [one for one in agent.json("tabs") if one.get("shown")]
    assert (row["tabId"], row.get("ref")) == (tab, None)

    blocked = person.open(site.other.page(PAGE), active=True)
    person.set(blockedSites=["localhost"])
    person.follow("background/access/pointing", "showToAgents", [{}, person.api("tabs.get", blocked)])
    assert person.follow("background/tabs/tabs", "knownTab", [blocked], "ports", "size") == 0
    (row,) = [one for one in agent.json("tabs") if one.get("shown")]
    assert (row["tabId"], row["url"], row.get("ref")) == (blocked, "", None)
    person.api("tabs.update", environment.browser.user_tab, {"active": True})
