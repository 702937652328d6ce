"""Read only, Ask, and the limits of one session. test_hostile_page.py tries to get round them."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.support.sharing import COUNTER, HttpAgent, badge, other_session, tab_ids
from tests.support.site import Response
from tests.support.waiting import wait_until


@pytest.fixture
def session(environment, cleanup):
    return other_session(environment, cleanup, uuid4().hex)


def site_requests(person):
    return person.follow("background/access/approvals", "siteRequests", [])


def answering(person, choice, call, *args, **arguments):
    """Makes a call, and answers the request that it raises. Returns the request and the call's result."""
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(call, *args, **arguments)
        wait_until(lambda: site_requests(person) or waiting.done())
        assert not waiting.done(), waiting.result()
        (request,) = site_requests(person)
        person.follow("background/access/approvals", "answerSiteRequest", [request["id"], choice])
        return request, waiting.result()


def test_read_only_reads_scrolls_and_follows_links_with_no_click(agent, person, site):
    second = site.page("<h1>Second</h1>")
    links = f"<a href={second}><b>Next</b></a> <a href={second} target=_blank>Beside</a>"
    report = (
        "<script>addEventListener('pointerdown', () => fetch('/hit')); onscroll = () => fetch('/scrolled')</script>"
    )
    first = site.page(f"{COUNTER}{links}{report}<p style='margin-top: 3000px'>End")
    person.set_access("read")
    assert "Add" in agent.open(first)
    assert "End" in agent.call("read")
    agent.image("screenshot")
    assert [row.get("readOnly") for row in agent.json("tabs") if row["tabId"] == agent.tab] == [True]
    for tool, arguments in [
        ("click", {"name": "Add"}),
        ("click", {"name": "Next", "button": "right"}),
        ("hover", {"name": "Add"}),
        ("mouse", {"type": "mousePressed"}),
        ("element_action", {"name": "Add", "action": "dispatchEvent", "type": "click"}),
        ("evaluate", {"expression": "1"}),
        ("cookies", {}),
        ("emulate", {"userAgent": "Other"}),
        ("dialog", {"action": "accept"}),
        ("close", {"tabId": person.open(second)}),
    ]:
        text = agent.fails(tool, **arguments)
        assert text.startswith("site_blocked:"), text
        assert "their default for other sites is Read only" in text and "popup" in text
    agent.call("scroll", direction="down")
    wait_until(lambda: site.seen("/scrolled"))
    before = tab_ids(person)
    agent.call("click", name="Beside")
    assert len(tab_ids(person) - before) == 1
    followed = agent.call("click", selector="b")
    assert "Second" in followed and "no click" in followed
    assert site.seen("/hit") == []

    person.set_access("read", {f"127.0.0.1:{site.port}": "allowed"})
    agent.call("navigate", url=first)
    agent.call("click", name="Add")
    wait_until(lambda: site.seen("/hit"))


def test_an_action_may_lead_to_a_read_only_site_but_posts_nothing_there(agent, person, site):
    news = site.other.page("<h1>News</h1>")
    start = site.page(f"<a href={news}>Read</a><form method=post action={news}><button>Send</button></form>")
    person.set_access("allowed", {"localhost": "read"})
    agent.open(start)
    assert "News" in agent.call("click", name="Read", until={"selector": "h1"})
    agent.call("navigate", url=start)
    assert 'their rule for "localhost" is Read only' in agent.fails("click", name="Send")
    assert [request.method for request in site.other.requests] == ["GET"]


def test_ask_holds_the_first_call_and_asks_once(session, agent, person, site, family):
    url = site.page(COUNTER)
    person.set_access("ask")
    window = person.api("windows.getLastFocused")["id"]
    unanswered = session.fails("open", url=url, timeoutMs=1000)
    assert unanswered.startswith("not_approved:")
    assert "Nothing was" in unanswered and "default for other sites is Ask" in unanswered and "popup" in unanswered
    assert site.requests == []
    assert badge(person, family) == "?"
    shown = wait_until(lambda: [tab for tab in person.tabs() if "request.html" in tab["url"]])[0]
    assert not shown["active"] and person.api("windows.getLastFocused")["id"] == window
    assert session.fails("snapshot", tabId=shown["id"]).startswith("restricted_page:")

    request, _ = answering(person, "session", session.open, url)
    assert (request["site"], request["tool"]) == (f"127.0.0.1:{site.port}", "open")
    session.call("click", name="Add")
    wait_until(lambda: site.seen("/hit"))

    theirs = person.open(url)
    (row,) = [row for row in agent.json("tabs") if row["tabId"] == theirs]
    assert (row["title"], row["url"], row["needsApproval"]) == ("", f"{site.origin}/", True)
    _, refused = answering(person, "no", agent.fails, "click", name="Add", tabId=theirs)
    assert refused.startswith("not_approved:") and "answered no" in refused
    assert "answered no" in agent.fails("snapshot", tabId=theirs)
    assert site_requests(person) == []
    assert len(site.seen("/hit")) == 1

    session.close()
    answering(person, "always", session.call, "click", name="Add", tabId=theirs)
    wait_until(lambda: len(site.seen("/hit")) == 2)
    assert person.settings()["siteAccess"]["rules"] == [{"site": request["site"], "level": "allowed"}]
    assert "Counter" in agent.open(url)


def test_a_link_a_redirect_and_a_form_wait_for_approval_and_a_frame_asks_nothing(session, person, site):
    there = site.other.page("<h1>There</h1>", "/there")
    detour = site.route("/detour", Response(status=302, headers={"Location": there}))
    link = f"<a href={there} onclick=\"navigator.sendBeacon('/clicked')\">Go</a>"
    start = site.page(
        f"{link}<form method=post action={there}><button>Send</button></form><iframe src={there}></iframe>"
    )
    person.set_access("allowed", {"localhost": "ask"})

    def begin():
        session.close(close="true")
        site.other.requests.clear()
        session.open(start, waitUntil="load")
        assert site_requests(person) == site.other.requests == []

    begin()
    assert "There" in answering(person, "session", session.call, "click", name="Go")[1]
    assert len(site.seen("/clicked")) == len(site.other.requests) == 1
    begin()
    assert "There" in answering(person, "session", session.call, "navigate", url=detour)[1]
    begin()
    assert "the form was not sent" in answering(person, "session", session.fails, "click", name="Send")[1]
    assert site.other.requests == []
    begin()
    assert session.fails("navigate", url=detour, timeoutMs=2500).startswith("not_approved:")
    assert site.other.requests == []


def test_a_limited_session_has_no_code_and_binds_no_other_session(agent, new_agent, person, site):
    limited = new_agent(env={"BROWSER_BRIDGE_SITES": json.dumps(["127.0.0.1", "closed.localhost"])})
    elsewhere = site.other.page("<h1>Elsewhere</h1>", "/elsewhere")
    image = f"<img src={site.other.origin}/image>"
    start = site.page(f"{COUNTER}{image}<button onclick=\"window.open('{elsewhere}')\">Pop</button>")
    limited.open(start, waitUntil="load")
    assert site.other.seen("/image")
    for tool, arguments in [
        ("evaluate", {"expression": "fetch('/hit')"}),
        ("wait", {"js": "fetch('/hit')"}),
        ("click", {"name": "Add", "until": {"js": "true"}}),
        ("run", {"code": "1"}),
    ]:
        text = limited.fails(tool, **arguments)
        assert text.startswith("unsupported:") and "BROWSER_BRIDGE_SCRIPTS=true" in text, text
    assert site.seen("/hit") == []
    assert 'SITES is ["127.0.0.1","closed.localhost"]' in limited.fails("navigate", url=elsewhere)

    agent.open(start)
    agent.call("click", name="Pop")
    wait_until(lambda: site.other.seen("/elsewhere"))
    person.set_access("allowed", {"closed.localhost": "blocked"})
    assert "their rule for it is Blocked" in limited.fails("open", url=f"http://closed.localhost:{site.port}/")


@pytest.mark.long
def test_a_limit_outlives_the_bridge_and_a_reload_of_the_extension(family, home, launch, site):
    home.start_bridge()
    person = launch(family).person
    session = HttpAgent(home, "limited")
    home.http("POST", "/v1/tools/browser_tabs", session.name, params={"sites": '["127.0.0.1"]'}, json={})
    tab = session.open(site.page("<p>Start"))
    home.kill_bridge()
    person.reload_extension()
    wait_until(lambda: person.follow("background/access/new-tabs", "guardedTabs", [], "length"))
    wait_until(lambda: person.api("declarativeNetRequest.getSessionRules"))
    home.start_bridge()
    wait_until(lambda: home.status()["browsers"])
    detour = site.route("/detour", Response(status=302, headers={"Location": site.other.origin}))
    assert session.fails("navigate", url=detour, tabId=tab).startswith("site_blocked:")
    assert site.other.requests == []
