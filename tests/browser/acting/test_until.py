"""Results that come after the outcome, or say that it is still to come."""

import threading

import pytest

from tests.support.site import Response
from tests.support.sockets import socket_server
from tests.support.waiting import wait_until

SAVING = """<p id=state></p><script>clicks = 0; later = (work) => { clicks++; setTimeout(work, 700) }</script>
<button onclick="state.textContent = 'Working'; later(() => state.textContent = 'Saved')">Save</button>
<button onclick="later(() => this.after('Copied'))">Copy</button>
<button onclick="clicks++">Nothing</button>
<button onclick="later(() => location = '/next')">Leave</button>"""


def test_an_action_waits_for_its_outcome(agent, site):
    site.page("<h1>Next page</h1>", "/next")
    agent.open(site.page(SAVING))
    for until in [{}, "Saved", {"txt": "a"}, {"text": "a", "url": "b"}, {"selector": "a["}, {"js": "1 +"}]:
        assert agent.fails("click", name="Save", until=until).startswith(("invalid_argument:", "script_error:"))
    assert agent.evaluate("clicks") == 0

    assert agent.call("click", name="Save", until={"text": "Saved"}).splitlines()[1:] == ['+ "Saved"']
    # What is left from the last time counts only once it has gone and come back.
    assert "already" not in agent.call("click", name="Save", until={"text": "Saved"})
    assert agent.evaluate("state.textContent") == "Saved"
    assert 'text "Saved" was already visible' in agent.call("click", name="Nothing", until={"text": "Saved"})
    assert "Copied" in agent.call("click", name="Copy", until={"settled": True})

    error = agent.fails("click", name="Save", until={"text": "Published"}, timeoutMs=2500)
    assert error.startswith('timeout: the action was done, but text "Published" is not visible')
    assert agent.evaluate("clicks") == 5
    assert 'heading "Next page"' in agent.call("click", name="Leave", until={"url": "/next"})


def test_a_missing_outcome_comes_with_what_changed(agent, site):
    agent.open(site.page("<input aria-label=Name oninput=\"this.after('Not allowed')\">"))
    error = agent.fails("fill", name="Name", text="a", until={"text": "Welcome"}, timeoutMs=2000)
    assert error.startswith("timeout:")
    assert '+ "Not allowed"' in error.splitlines()


def test_open_and_navigate_wait_for_an_app(agent, site):
    start = "<script>setTimeout(() => document.body.innerHTML = '<button>Start</button>', 700)</script>"
    assert 'button "Start"' in agent.open(site.page(f"<body>{start}"))
    shell = site.page(f"<h1>Shell</h1>{start}")
    assert 'button "Start"' in agent.open(shell, until={"text": "Start"})
    error = agent.fails("navigate", url=shell, until={"selector": "table"}, timeoutMs=3000)
    assert error.startswith("timeout: the navigation was done")
    assert 'button "Start"' in error
    assert "still empty" in agent.call("navigate", url=site.page("<script></script>"))


def test_a_result_says_that_work_is_pending(agent, site, cleanup):
    proceed = threading.Event()
    cleanup.callback(proceed.set)
    url = cleanup.enter_context(socket_server(lambda message: (message == "quick" or proceed.wait()) and message))
    page = f"""<p id=state></p><button onclick="socket.send('quick')">Quick</button>
    <button onclick="socket.send('slow')">Slow</button>
    <button onclick="state.innerHTML = '<progress></progress>'">Bar</button>
    <button onclick="state.innerHTML = '<i class=wheel></i>'">Wheel</button>
    <style>.wheel {{ display: block; width: 20px; height: 20px; animation: turn 1s infinite }}
    @keyframes turn {{ to {{ transform: rotate(1turn) }} }}</style>
    <script>socket = new WebSocket("{url}"); socket.onmessage = ({{data}}) => state.textContent = `Got ${{data}}`</script>"""
    agent.open(site.page(page), until={"js": "socket.readyState == 1"})
    assert agent.call("click", name="Quick").splitlines()[1:] == ['+ "Got quick"']
    assert "WebSocket has no answer yet" in agent.call("click", name="Slow")
    proceed.set()
    agent.call("wait", text="Got slow")
    for name in ("Bar", "Wheel"):
        assert "busy indicator" in agent.call("click", name=name)
    assert "busy indicator" in agent.fails("wait", settled=True, timeoutMs=1000)


def test_what_is_still_loading_is_marked(agent, site):
    def endless():
        yield "<!doctype html><p>So far</p>" + " " * 4096
        site.closing.wait()

    site.route("/silent", lambda _: site.closing.wait() and "")
    site.route("/endless", lambda _: Response(endless()))
    script = "<script async src=/silent?script></script>"
    text = agent.open(site.page(f"<iframe title=A src=/silent></iframe><iframe title=B src=/endless></iframe>{script}"))
    assert "requests of the page are still in flight" in text
    assert 'iframe "A" (still loading)' in text
    assert 'iframe "B" (still loading)' in text


def test_what_the_old_page_does_is_not_taken_for_a_navigation(agent, site):
    rewriting = site.page("<p>Old<script>n = 0; setInterval(() => history.replaceState(0, '', `?${n++}`), 4)</script>")
    agent.open(rewriting)
    assert '"New"' in agent.call("navigate", url=site.page("<p>New"))

    site.route("/silent", lambda _: site.closing.wait() and "")
    site.route("/asked", lambda _: wait_until(lambda: site.seen("/silent")) and "")
    site.page("<p>Its own", "/own")
    agent.call("navigate", url=site.page("<p>Old<script>fetch('/asked').finally(() => location = '/own')</script>"))
    assert agent.fails("navigate", url=f"{site.origin}/silent").startswith("navigation_failed:")


def test_a_page_with_a_worker_settles(agent, site):
    site.page("postMessage(1)", path="/worker.js", type="text/javascript")
    agent.open(
        site.page("""<button onclick="new Worker('/worker.js').onmessage = () => this.append('!')">Go</button>""")
    )
    agent.call("click", name="Go", until={"settled": True})
    assert agent.evaluate("document.querySelector('button').textContent") == "Go!"


def test_the_result_has_the_panel_that_follows_a_fade(agent, site):
    html = """<button onclick="panel.style.opacity = 0; setTimeout(() => panel.outerHTML = '<p>Shipping', 200)">Next</button>
    <div id=panel style="height: 200px; transition: opacity 0.3s">Items</div>"""
    agent.open(site.page(html))
    assert '"Shipping"' in agent.call("click", name="Next")


def test_a_save_that_the_server_refuses_is_noted(agent, site):
    site.route("/save", Response(status=500))
    buttons = [f"<button onclick=\"fetch('/save', {{method: '{one}'}})\">{one}</button>" for one in ("GET", "POST")]
    agent.open(site.page("".join(buttons)))
    assert "failed" not in agent.call("click", name="GET", until={"settled": True})
    assert "failed (POST, HTTP 500)" in agent.call("click", name="POST", until={"settled": True})


def test_a_search_of_a_page_that_is_still_arriving_says_so(agent, site):
    def body():
        yield "<div id=list></div><h1>Start</h1>" + " " * 2000
        site.closing.wait()

    agent.open(site.route("/slow", lambda _: Response(body())), waitUntil="commit")
    agent.call("wait", text="Start")
    assert 'no match for "End" (still loading)' in agent.call("snapshot", find="End")
    assert "nothing is shown in this target (still loading)" in agent.call("snapshot", selector="#list")


def test_a_page_is_not_settled_before_the_search_that_an_edit_has_timed(agent, site):
    agent.open(site.page("<input aria-label=Search oninput=\"setTimeout(() => this.after('6 found'), 1200)\">"))
    assert '"6 found"' in agent.call("fill", name="Search", text="Oak", until={"settled": True})


def test_the_result_has_what_a_dialog_says_once_it_has_come_in(agent, site):
    html = """<style>div { position: fixed; inset: 0; opacity: 0; pointer-events: none; transition: opacity 0.3s }</style>
    <button onclick="show(backdrop, () => show(box, () => box.append('Delete product 5?')))">Delete</button>
    <div id=backdrop></div><div id=box><h2>Confirm</h2></div>
    <script>const show = (one, then) => { one.style.opacity = 1; setTimeout(then, 200) }</script>"""
    agent.open(site.page(html))
    assert "Delete product 5?" in agent.call("click", name="Delete")


@pytest.mark.parametrize("kind", ["type=search", "placeholder=Search"])
def test_a_search_that_is_still_to_come_is_noted(agent, site, kind):
    agent.open(site.page(f"<input {kind} aria-label=Tasks oninput=\"setTimeout(() => this.after('1 found'), 1400)\">"))
    assert "still be to come" in agent.call("type", name="Tasks", text="a")
    assert "still be to come" not in agent.call("type", name="Tasks", text="b", until={"settled": True})


def test_a_page_that_writes_itself_anew_is_followed(agent, site):
    site.route("/save", Response(status=400))
    agent.open(
        site.page("""<button onclick="save()">Save</button><script>count = 0;
        async function save() {
          await fetch("/save", {method: "PUT"});
          document.open();
          document.write(`<p>Answer ${++count}</p><button onclick="save()">Save</button>`);
          document.close();
        }</script>""")
    )
    for count in 1, 2, 3:
        result = agent.call("click", name="Save", until={"settled": True}, timeoutMs=10_000)
        assert f'+ "Answer {count}"' in result
        assert "HTTP 400" in result


def test_a_deletion_that_waits_for_an_undo_is_noted(agent, site):
    agent.open(
        site.page("""<button onclick="this.remove(); setTimeout(fetch, 5000, '/delete')">Delete</button>
        <button onclick="this.remove(); fetch('/send'); setTimeout(() => {}, 5000)">Send</button>""")
    )
    assert "a timer of 5 s" in agent.call("click", name="Delete")
    assert "timer" not in agent.call("click", name="Send")
