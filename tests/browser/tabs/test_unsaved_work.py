"""The person's draft is never lost unasked, and no beforeunload prompt takes their keyboard."""

import time

import pytest

from tests.support.typist import xdotool
from tests.support.waiting import wait_until

FIELD = """<textarea aria-label=Draft style="position: fixed; inset: 0; width: 100%; height: 90%"
oninput="navigator.sendBeacon('/typed')"></textarea>"""
GUARDS = {
    "handler": "onbeforeunload = (event) => event.preventDefault()",
    "returned text": "onbeforeunload = () => 'Stay'",
    "early listener": "addEventListener('beforeunload', (event) => { event.returnValue = 'Stay' }, true)",
}
EVERY_GUARD = f"<script>{GUARDS['returned text']}; {GUARDS['early listener']};" + (
    "addEventListener('beforeunload', (event) => event.preventDefault(), true)</script>"
)


@pytest.fixture
def type_in(environment, person, display, site):
    """The person selects a tab, types in its draft, and goes back to their own."""

    def type_in(tab, site=site):
        before = len(site.seen("/typed"))
        person.follow("background/tabs/selection", "bringForward", [tab])
        window = person.api("windows.getLastFocused")
        middle = (window["left"] + window["width"] // 2, window["top"] + window["height"] // 2)

        def has_typed():
            xdotool(display, "mousemove", *middle, "click", 1, "key", "a", "sleep", 0.2)
            return len(site.seen("/typed")) > before

        wait_until(has_typed)
        person.api("tabs.update", environment.browser.user_tab, {"active": True})
        return tab

    return type_in


def is_open(person, tab):
    return tab in [one["id"] for one in person.tabs()]


@pytest.mark.parametrize("guard", GUARDS)
def test_a_draft_is_kept_until_it_is_discarded(agent, person, site, type_in, guard):
    url, elsewhere = site.page(f"{FIELD}<script>{GUARDS[guard]}</script>"), site.page("<p>Elsewhere")
    tab = type_in(person.open(url))
    activations = person.activations()
    agent.call("dialog", tabId=tab, action="policy", policy="accept")
    ways = [{"url": elsewhere}, *({"action": action} for action in ("reload", "back", "forward"))]
    for error in [*(agent.fails("navigate", **way) for way in ways), agent.fails("close")]:
        assert error.startswith("dialog_open:") and 'textbox "Draft"' in error and "discard" in error, error
    agent.call("navigate", url=f"{url}#end")
    assert "a" in agent.evaluate("document.querySelector('textarea').value")
    assert len(site.requests) == 1 + len(site.seen("/typed"))
    assert '"Elsewhere"' in agent.call("navigate", url=elsewhere, discard=True)
    assert person.activations() == activations


def test_a_draft_in_a_frame_is_kept_and_a_script_can_discard_it(agent, person, site, type_in):
    inner = site.other.page(FIELD + EVERY_GUARD)
    url = site.page(f"<iframe src={inner} style='position: fixed; inset: 0; width: 100%; height: 100%'></iframe>")
    tab = type_in(person.open(url), site.other)
    activations = person.activations()
    assert 'textbox "Draft"' in agent.fails("close", tabId=tab)
    assert "dialog_open" in agent.fails("run", code="const tab = await cua.getTab(); await tab.reload()")
    agent.call("run", code="await (await cua.getTab()).close({discard: true})")
    assert not is_open(person, tab)
    assert person.activations() == activations


def test_a_page_that_does_not_object_is_left(agent, person, site, type_in):
    tab = type_in(person.open(site.page(f"{FIELD}<script>onbeforeunload = () => {{}}</script>")))
    assert '"Elsewhere"' in agent.call("navigate", tabId=tab, url=site.page("<p>Elsewhere"))


def test_a_link_does_not_lose_the_draft(agent, person, site, type_in):
    link = "<a href=/away style='position: fixed; bottom: 0'>Away</a>"
    tab = type_in(person.open(site.page(FIELD + link + EVERY_GUARD)))
    activations = person.activations()
    error = agent.fails("click", tabId=tab, name="Away")
    assert error.startswith("dialog_open:") and 'textbox "Draft"' in error, error
    assert "a" in agent.evaluate("document.querySelector('textarea').value")
    assert not site.seen("/away")
    assert person.activations() == activations


def test_cleanup_keeps_what_the_person_typed_in_an_agents_tab(new_agent, person, site, type_in):
    agent, url = new_agent(env={"BROWSER_BRIDGE_CLOSE_ON_EXIT": "true"}), site.page(FIELD + EVERY_GUARD)
    agent.open(url)
    theirs = type_in(agent.tab)
    activations = person.activations()
    assert agent.fails("close").startswith("dialog_open:")
    agent.open(url)
    agent.call("type", name="Draft", text="mine")
    agent.close()
    wait_until(lambda: not is_open(person, agent.tab))
    person.follow("background/tabs/cleanup", "sweep", [(time.time() + 5 * 3600) * 1000])
    assert is_open(person, theirs)
    assert person.activations() == activations
    new_agent().call("close", tabId=theirs, discard=True)


def test_an_agents_own_work_raises_no_prompt(agent, person, site):
    url, activations = site.page(FIELD + EVERY_GUARD), person.activations()
    agent.open(url)
    agent.call("click", name="Draft")
    if agent.family == "chrome":
        assert agent.fails("navigate", action="reload").startswith("dialog_open:")
        agent.call("dialog", action="accept")
        assert len([request for request in site.requests if url.endswith(request.path)]) == 2
        agent.call("click", name="Draft")
    agent.call("navigate", action="reload", discard=True)
    agent.call("click", name="Draft")
    agent.call("close")
    assert person.activations() == activations
