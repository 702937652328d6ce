"""What the person allows: pause, the site lists, local files, and the pages that are never an agent's."""

import threading

import pytest

from tests.support.agent import text_of
from tests.support.sharing import COUNTER, badge, calls_running, owners, tab_ids
from tests.support.site import Response
from tests.support.waiting import wait_until

SECRET = "<title>Balance</title><button>Pay 4711</button>"


def block(person, **lists):
    person.set(**lists or {"blockedSites": ["localhost"]})
    person.follow("background/access/blocking", "updateBlocking", [])


def refusal(agent, tool, **arguments):
    text = agent.fails(tool, **arguments)
    assert not any(word in text for word in ("Balance", "4711", "localhost")), text
    return text.partition(":")[0]


def test_pause_stops_running_and_queued_work(agent, person, site, family):
    agent.open(site.page(COUNTER))
    running = agent.start("wait", text="never")
    wait_until(lambda: calls_running(person))
    queued = [agent.start("click", name="Add") for _ in range(3)]
    wait_until(lambda: sum(session["calls"] for session in agent.home.status()["sessions"]) == 4)
    person.set(paused=True)
    assert [text_of(call.result()).partition(":")[0] for call in (running, *queued)] == ["paused"] * 4
    for tool, arguments in [("snapshot", {}), ("tabs", {}), ("open", {"url": site.origin})]:
        assert refusal(agent, tool, **arguments) == "paused"
    assert "paused" in agent.fails("run", code="await cua.call('click', {name: 'Add'})")
    assert agent.json("list")[0]["paused"]
    assert badge(person, family) == "II"
    person.set(paused=False)
    assert agent.evaluate("document.querySelector('p').textContent") == "0"


def test_a_blocked_tab_of_the_user_shows_nothing_and_cannot_be_touched(agent, person, site):
    url = site.other.page(SECRET)
    tab = person.open(url)
    agent.call("snapshot", tabId=tab)
    block(person)
    (row,) = [row for row in agent.json("tabs") if row["tabId"] == tab]
    assert (row["title"], row["url"], row["blocked"]) == ("", "", True)
    for tool, arguments in [
        *((tool, {}) for tool in ("snapshot", "read", "screenshot", "close", "focus", "console", "network")),
        ("click", {"name": "Pay"}),
        ("evaluate", {"expression": "document.title"}),
        ("navigate", {"url": site.origin}),
        ("tabs", {"action": "duplicate"}),
        ("tabs", {"action": "frames"}),
    ]:
        assert refusal(agent, tool, tabId=tab, **arguments) == "site_blocked", tool
    assert refusal(agent, "cookies", action="get", url=url) == "site_blocked"
    assert "site_blocked" in agent.fails("run", code=f"await cua.getTab('{tab}')")
    assert owners(agent)[tab] == "user"


@pytest.mark.parametrize("kind", ["blocked", "blocked port", "allowed", "allowed port"])
def test_a_closed_site_is_never_requested(agent, person, site, kind):
    secret = site.other.page(SECRET)
    detour = site.route("/detour", Response(status=302, headers={"Location": secret}))
    links = f'<a href="{secret}">Here</a> <a href="{secret}" target=_blank>New</a><iframe src="{secret}"></iframe>'
    start = site.page(f"<h1>Start</h1>{links}")
    lists = {
        "blocked": {"blockedSites": ["localhost"]},
        "blocked port": {"blockedSites": [f"localhost:{site.other.port}", "127.0.0.1:80"]},
        "allowed": {"allowedSites": ["127.0.0.1"]},
        "allowed port": {"allowedSites": [f"127.0.0.1:{site.port}", "localhost:80"]},
    }
    block(person, **lists[kind])
    before = tab_ids(person)
    assert refusal(agent, "open", url=secret.replace("localhost", "LocalHost.")) == "site_blocked"
    assert tab_ids(person) == before
    assert "Start" in agent.open(start, waitUntil="load")
    agent.image("screenshot")
    assert "closed this site" in text_of(agent.result("click", name="New"))
    assert refusal(agent, "click", name="Here") == "site_blocked"
    assert refusal(agent, "navigate", url=detour) == "site_blocked"
    assert "Start" in agent.call("navigate", url=start)
    assert site.other.requests == []


def test_code_in_an_owned_tab_cannot_fetch_a_blocked_site_until_it_is_released(agent, person, site):
    secret = site.other.page(SECRET, "/secret")
    agent.open(site.page("<p>Start"))
    block(person)
    assert agent.evaluate(f"fetch('{secret}', {{mode: 'no-cors'}}).then(() => 'got', () => 'refused')") == "refused"
    assert site.other.requests == []
    agent.call("tabs", action="release")
    person.api("tabs.update", agent.tab, {"url": secret})
    wait_until(lambda: site.other.seen("/secret"))


def test_a_blocked_frame_that_is_already_there_is_neither_read_nor_pictured(agent, person, site):
    inner = site.other.page(f'{SECRET}<iframe sandbox="allow-scripts" srcdoc="Pay 4711"></iframe>')
    tab = person.open(site.page(f'<h1>Shop</h1><iframe src="{inner}" style="position:fixed;top:0;left:0"></iframe>'))
    assert "4711" in agent.call("snapshot", tabId=tab)
    block(person)
    for tool in ("snapshot", "read"):
        text = agent.call(tool)
        assert "Shop" in text
        assert "4711" not in text
    frames = agent.json("tabs", action="frames")
    assert len(frames) == 3
    assert "localhost" not in str(frames)
    for frame in frames[1:]:
        assert (
            refusal(agent, "evaluate", frameId=frame["frameId"], expression="document.body.innerText") == "site_blocked"
        )
    assert refusal(agent, "screenshot") == "site_blocked"
    assert refusal(agent, "click", x=30, y=20) == "site_blocked"
    agent.call("navigate", action="reload", waitUntil="load")
    agent.image("screenshot")


@pytest.mark.only("chrome")
def test_a_blocked_frames_dialog_shows_no_text(agent, person, site):
    go = threading.Event()
    site.other.route("/go", lambda _: go.wait(30) and "")
    inner = site.other.page("<script>fetch('/go').then(() => alert('Pay 4711'))</script>")
    agent.open(site.page(f'<iframe src="{inner}"></iframe>'), waitUntil="load")
    wait_until(lambda: site.other.seen("/go"))
    block(person)
    go.set()
    wait_until(lambda: agent.result("snapshot").is_error)
    assert refusal(agent, "snapshot") == "dialog_open"


def test_blocking_a_site_ends_the_call_that_is_on_it(agent, person, site):
    agent.open(site.other.page(SECRET))
    running = agent.start("evaluate", expression="new Promise(() => {})")
    wait_until(lambda: calls_running(person))
    block(person)
    assert text_of(running.result()).startswith("site_blocked:")
    assert "Balance" not in agent.call("close")


def test_javascript_urls_are_refused_in_any_spelling(agent, site):
    agent.open(site.page("<title>Plain</title>"))
    for scheme in ("javascript:", " JaVaScRiPt:", "java\nscript:", "\x01javascript:", "j\tavascript://%0a"):
        for tool in ("navigate", "open"):
            assert refusal(agent, tool, url=f"{scheme}document.title='ran'") == "invalid_argument"
    for url in ("view-source:javascript:1", "data:text/html,<title>ran</title>", "blob:javascript:1"):
        assert refusal(agent, "navigate", url=url) == "restricted_page"
    assert agent.evaluate("document.title") == "Plain"


def test_the_extensions_own_pages_are_out_of_reach(agent, person, site):
    popup = person.api("runtime.getURL", "popup/popup.html")
    agent.open(site.page("<p>Start"))
    for url in (
        popup,
        popup.upper(),
        f" \t{popup}",
        f"view-source:{popup}",
        f"blob:{popup}",
        popup.replace("-", "-\n", 1),
    ):
        for tool in ("navigate", "open"):
            assert refusal(agent, tool, url=url) == "restricted_page"
    pairing = person.api("runtime.getURL", "pairing.json")
    assert agent.evaluate(f"fetch('{pairing}').then(() => 'got', () => 'refused')") == "refused"

    tab = person.open(popup)
    assert tab not in owners(agent)
    for tool, arguments in [("click", {"name": "Pause"}), ("evaluate", {"expression": "1"}), ("close", {})]:
        assert refusal(agent, tool, tabId=tab, **arguments) == "restricted_page"

    person.api("tabs.update", agent.tab, {"url": popup})
    wait_until(lambda: person.follow("background/tabs/tabs", "knownTab", [agent.tab], "url") == popup)
    assert agent.tab not in owners(agent)
    for tool, arguments in [("click", {"x": 9, "y": 9}), ("evaluate", {"expression": "1"}), ("screenshot", {})]:
        assert refusal(agent, tool, **arguments) == "restricted_page"


def test_files_are_closed_until_the_person_allows_them(agent, person, family, tmp_path):
    (file := tmp_path / "note.html").write_text("<p>On disk")
    for url in (file.as_uri(), f" FILE:{file}", f"view-source:{file.as_uri()}"):
        assert refusal(agent, "open", url=url) == "restricted_page"
    person.set(allowFiles=True)
    if family == "firefox":
        # Firefox lets no extension open a file.
        assert refusal(agent, "open", url=file.as_uri()) == "unsupported"
        return
    assert "On disk" in agent.open(file.as_uri())
    person.set(allowFiles=False)
    assert refusal(agent, "snapshot") == "restricted_page"
