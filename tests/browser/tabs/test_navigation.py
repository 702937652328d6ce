import threading

import pytest

from tests.support.agent import text_of
from tests.support.home import free_port
from tests.support.site import Response
from tests.support.waiting import wait_until


def redirect(to, status=302):
    return Response(status=status, headers={"Location": to})


def test_open_answers_with_the_page_in_a_background_tab(agent, site, person):
    url = site.page("<title>Basket</title><h1>Two items</h1>")
    assert agent.open(url.removeprefix("http://")) == f'tab {agent.tab} "Basket" {url}\nheading "Two items" level=1'
    assert not person.api("tabs.get", agent.tab)["active"]
    assert len(person.api("windows.getAll")) == 1


def test_redirects_and_error_statuses_are_reported(agent, site):
    end = site.other.page("<p>Gone", status=410)
    text = agent.open(site.route("/start", redirect(site.route("/middle", redirect(end, 301)))))
    assert f"navigated to {end} (HTTP 410)" in text
    assert '"Gone"' in text


def test_a_page_that_sends_itself_on_is_followed(agent, site):
    end = site.page("<p>Arrived")
    assert '"Arrived"' in agent.open(site.page(f"<script>location.replace('{end}')</script><p>Passing"))


def test_a_failed_load_gives_the_browsers_reason_and_the_tab_recovers(agent, site):
    dead = f"http://127.0.0.1:{free_port()}/"
    agent.open(site.page(f"<a href='{dead}'>Dead</a>"))
    error = agent.fails("click", name="Dead")
    assert error.startswith("navigation_failed: the action was done")
    assert "CONNECTION_REFUSED" in error
    assert agent.fails("snapshot").startswith("navigation_failed:")
    assert "CONNECTION_REFUSED" in agent.fails("navigate", url=dead)
    assert agent.fails("navigate", url="http://127.0.0.1:1/").startswith("navigation_failed:")
    assert '"Back"' in agent.call("navigate", url=site.page("<p>Back"))


def test_history_and_reload(agent, site):
    first, second = site.page("<p>First"), site.other.page("<p>Second", path="/second")
    agent.open(first)
    assert "no page to go back" in agent.fails("navigate", action="back")
    agent.call("navigate", url=second)
    assert '"First"' in agent.call("navigate", action="back")
    assert '"Second"' in agent.call("navigate", action="forward")
    assert "no page to go forward" in agent.fails("navigate", action="forward")
    before = len(site.other.seen("/second"))
    assert '"Second"' in agent.call("navigate", action="reload")
    assert len(site.other.seen("/second")) == before + 1


def test_hash_and_history_changes_keep_the_document(agent, site):
    url = site.page("<a href=#b>B</a><button onclick=\"history.pushState(0,'','/pushed')\">Push</button>", path="/p")
    agent.open(url)
    agent.evaluate("window.kept = 1")
    for _ in range(2):
        assert agent.call("navigate", url=f"{url}#a").splitlines()[0].endswith("/p#a")
    assert f"navigated to {url}#b" in agent.call("click", name="B")
    assert f"navigated to {site.origin}/pushed" in agent.call("click", name="Push")
    assert agent.call("navigate", action="back").splitlines()[0].endswith("/p#b")
    assert agent.evaluate("window.kept") == 1


def test_no_content_leaves_the_page_in_place(agent, site):
    empty = site.route("/empty", Response(status=204))
    agent.open(site.page(f"<a href='{empty}'>Ping</a>"))
    assert "answered HTTP 204" in agent.call("navigate", url=empty)
    assert "answered HTTP 204" in agent.call("click", name="Ping")
    assert len(site.seen("/empty")) == 2


def test_a_load_that_never_ends_is_read_and_can_be_stopped(agent, site):
    def endless():
        yield "<!doctype html><p>So far</p>" + " " * 4096
        site.closing.wait()

    url = site.route("/endless", lambda _: Response(endless()))
    text = agent.open(url)
    assert "still loading" in text
    assert '"So far"' in text
    assert "has not reached load" in agent.fails("navigate", url=url, waitUntil="load", timeoutMs=2000)
    agent.call("navigate", action="stop")
    wait_until(lambda: agent.evaluate("document.readyState") != "loading")


def test_a_server_that_never_answers_times_out_and_the_next_navigation_wins(agent, site):
    agent.open(site.page("<p>Here"))
    silent = site.route("/silent", lambda _: site.closing.wait() and "")
    assert "has not answered yet" in agent.fails("navigate", url=silent, timeoutMs=1500)
    assert '"Elsewhere"' in agent.call("navigate", url=site.page("<p>Elsewhere"))


@pytest.mark.parametrize("state", ["load", "networkidle"])
def test_wait_until(agent, site, state):
    proceed = threading.Event()
    site.route("/slow", lambda _: proceed.wait() and "done")
    fetches = "<script>onload = () => fetch('/slow').then(r => r.text()).then(t => document.title = t)</script>"
    page = (
        fetches if state == "networkidle" else "<img src=/slow><script>onload = () => document.title = 'done'</script>"
    )
    agent.open("about:blank")
    loading = agent.start("navigate", url=site.page(page), waitUntil=state)
    wait_until(lambda: site.seen("/slow"))
    assert not loading.done()
    proceed.set()
    assert '"done"' in loading.result().content[0].text


def test_bad_arguments_open_nothing(agent, person):
    before = len(person.tabs())
    assert agent.fails("open", url="http://").startswith("invalid_argument:")
    assert len(person.tabs()) == before
    agent.open("about:blank")
    assert "exactly one" in agent.fails("navigate")
    agent.call("close")
    assert agent.fails("snapshot").startswith("no_tab:")


def test_back_may_move_only_a_frame(agent, site):
    first = site.page(f"<a href='{site.page('<p>Step two')}'>Step one</a>")
    agent.open(site.page(f"<iframe src='{first}'></iframe>"), waitUntil="load")
    assert "Step two" in agent.call("click", name="Step one")
    assert "Step one" in agent.call("navigate", action="back")


def test_a_service_workers_status_is_reported(agent, site):
    site.page(
        "onfetch = (event) => event.respondWith(new Response('Offline', {status: 503}))",
        path="/w.js",
        type="text/javascript",
    )
    agent.open(site.page("<p>Home"))
    active = "(await navigator.serviceWorker.ready).active.state"
    agent.evaluate("void await navigator.serviceWorker.register('/w.js')")
    wait_until(lambda: agent.evaluate(active) == "activated")
    # Firefox tells of about one such request in fifteen only after its page has arrived.
    for number in range(40):
        assert "(HTTP 503)" in agent.call("navigate", url=f"{site.origin}/page{number}")


def test_typing_stops_when_the_page_goes(agent, site):
    elsewhere = site.page("<input autofocus>")
    agent.open(site.page(f"<input oninput=\"location = '{elsewhere}'\">"))
    text = agent.result("type", selector="input", text="secret", delayMs=1500).content[0].text
    assert "typing stopped" in text
    agent.call("wait", url=elsewhere)
    assert agent.evaluate("document.querySelector('input').value") == ""


def test_a_navigation_result_leaves_out_the_bars_of_the_last_page(agent, site):
    bar = "<nav aria-label=Main>" + "".join(f"<a href=/next>Department {n}</a> " for n in range(150)) + "</nav>"
    site.page(f"{bar}<h1>The next page</h1>", "/next")
    assert "Department 7" in agent.open(site.page(f"{bar}<h1>Start</h1>"))
    text = agent.call("click", name="Department 7")
    assert "as on the last page" in text
    assert "Department" not in text
    assert 'heading "The next page"' in text
    assert "Department 149" in agent.call("snapshot")


@pytest.mark.parametrize("how", ["navigate", "click"])
@pytest.mark.parametrize("body", ["", ()], ids=["length", "no length"])
def test_an_error_status_without_a_body_is_named(agent, site, how, body):
    crash = site.route("/crash", Response(body, status=500))
    agent.open(site.page("<form method=post action=/crash><button>Save</button></form>"))
    # Firefox may show the empty page for a moment before its error page, and the call may end on either.
    assert "HTTP 500" in text_of(agent.result(how, **({"url": crash} if how == "navigate" else {"name": "Save"})))
