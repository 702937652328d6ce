import re

import pytest

from tests.support.waiting import wait_until

POPUP = "<script>heard = []; onmessage = (event) => heard.push([event.data, event.source === opener])</script>Popup"


def open_popup(agent, site, url, script='popup = window.open(url, "helper", "width=300")'):
    agent.open(
        site.page(f"""<button onclick='{script}'>Open</button><script>url = "{url}"; heard = [];
        onmessage = (event) => heard.push([event.data, event.origin, event.source === popup]);
        function report(from, word) {{ heard.push([from.name, word]); }}</script>""")
    )
    return int(re.search(r"new tab (\d+)", agent.call("click", selector="button"))[1])


def test_a_popup_of_the_same_origin_calls_its_opener_and_closes(agent, site):
    popup = open_popup(agent, site, site.page(POPUP))
    agent.call("wait", tabId=popup, text="Popup")
    assert agent.evaluate("opener.report(window, 'done'), setTimeout(() => close(), 50), name", tabId=popup) == "helper"
    wait_until(lambda: agent.evaluate("[heard, popup.closed]", tabId=agent.tab) == [[["helper", "done"]], True])


def test_a_popup_of_another_origin_has_only_messages(agent, site):
    popup = open_popup(agent, site, site.other.page(POPUP))
    agent.call("wait", tabId=popup, text="Popup")
    talk = f"""try {{ opener.report(window, "call"); }} catch {{}} try {{ opener.heard = []; }} catch {{}}
        opener.postMessage("astray", "{site.other.origin}"); opener.postMessage({{code: 1}}, "{site.origin}")"""
    agent.evaluate(talk, tabId=popup)
    assert wait_until(lambda: agent.evaluate("heard", tabId=agent.tab)) == [[{"code": 1}, site.other.origin, True]]
    agent.evaluate("popup.postMessage('thanks', '*')", tabId=agent.tab)
    assert wait_until(lambda: agent.evaluate("heard", tabId=popup)) == [["thanks", True]]


def test_a_blank_popup_is_sent_somewhere(agent, site):
    open_popup(agent, site, site.page(POPUP, "/later"), "popup = window.open(); popup.location = url")
    wait_until(lambda: site.seen("/later"))


@pytest.mark.only("firefox")
def test_the_popup_blocker_still_stops_a_page_that_nobody_touched(agent, site):
    agent.open(site.page(f'<script>popup = window.open("{site.page(POPUP)}")</script>'))
    assert agent.evaluate("popup === null")


def test_a_form_that_targets_a_new_tab(agent, site):
    agent.open(site.page(f'<form target=_blank action="{site.page("Found", "/find")}"><input name=q></form>'))
    assert "new tab" in agent.call("type", selector="input", text="a b", pressEnter=True)
    assert [request.query for request in wait_until(lambda: site.seen("/find"))] == [{"q": "a b"}]


@pytest.mark.only("firefox")
def test_an_emulated_popup_cannot_reach_an_opener_that_is_another_sessions_now(agent, new_agent, site):
    popup = open_popup(agent, site, site.page(POPUP))
    agent.call("wait", tabId=popup, text="Popup")
    agent.call("tabs", action="release", tabId=agent.tab)
    other = new_agent()
    other.evaluate("1", tabId=agent.tab)
    # A popup's requests keep their order, so once it has closed the first has been dealt with.
    agent.evaluate("opener.report(window, 'intruder'), setTimeout(() => close()), 1", tabId=popup)
    wait_until(lambda: popup not in [tab["tabId"] for tab in agent.json("tabs")])
    assert other.evaluate("heard") == []
