import json
import re
import threading

import pytest

from tests.support.agent import text_of
from tests.support.site import Response
from tests.support.waiting import wait_until


def test_vitals(agent, site):
    site.route("/slow.js", lambda _: threading.Event().wait(0.3) or Response("", type="text/javascript"))
    page = """<h1>Shop</h1><script src="/slow.js?access_token=SECRET"></script><button onclick="setTimeout(work, 600)">Go</button><script>
function work() {
  for (const end = Date.now() + 120; Date.now() < end; );
  document.body.style.paddingTop = "300px";
}</script>"""
    agent.open(site.page(page), waitUntil="load")
    vitals = agent.call("performance")
    assert int(re.search(r"^load: (\d+) ms", vitals, re.M)[1]) >= 300
    assert int(re.search(rf"^ (\d+) ms {site.origin}/slow.js", vitals, re.M)[1]) >= 300
    assert "SECRET" not in vitals
    if agent.family == "firefox":
        assert "CLS: not measured" in vitals
        assert "the tab was hidden" in vitals
        return
    agent.call("click", name="Go")
    wait_until(lambda: "CLS: 0.000" not in agent.call("performance"))
    vitals = agent.call("performance")
    assert int(re.search(r"longest (\d+) ms", vitals)[1]) >= 119
    assert re.search(r"^LCP: \d+ ms", vitals, re.M)


@pytest.mark.only("chrome")
def test_a_trace_has_the_pages_work(agent, site, tmp_path):
    path = tmp_path / "trace.json"
    agent.open(site.page("<button onclick=\"performance.mark('pressé')\">Go</button>"))
    assert agent.fails("performance", action="stop").startswith("invalid_argument:")
    agent.call("performance", action="start", path=str(path))
    assert agent.fails("performance", action="start").startswith("busy:")
    agent.call("click", name="Go")
    assert "folder" in agent.fails("performance", action="stop", path=str(tmp_path))
    assert str(path) in agent.call("performance", action="stop")
    events = json.loads(path.read_bytes())["traceEvents"]
    assert {"pressé", "EventDispatch", "FunctionCall"} <= {event["name"] for event in events}
    assert {"name": "CrRendererMain"} in [event["args"] for event in events if event["name"] == "thread_name"]


@pytest.mark.only("chrome")
def test_a_pdf_of_several_pieces(agent, site, tmp_path):
    noise = """<canvas id=c width=900 height=900></canvas><p style="break-before:page">Second<script>
const image = new ImageData(900, 900);
for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 == 3 ? 255 : Math.random() * 256;
c.getContext("2d").putImageData(image, 0, 0)</script>"""
    agent.open(site.page(noise))
    path = tmp_path / "new folder" / "page.pdf"
    result = agent.call("pdf", path=str(path))
    data = path.read_bytes()
    assert f"({len(data)} bytes)" in result
    assert len(data) > 2_000_000
    assert data.startswith(b"%PDF")
    assert data.rstrip().endswith(b"%%EOF")
    assert int(re.search(rb"/Count (\d+)", data)[1]) >= 2


def test_a_failure_leaves_the_old_file_and_no_other(agent, site, tmp_path):
    path, image = tmp_path / "kept.pdf", tmp_path / "kept.png"
    path.write_text("old")
    image.write_text("old")
    agent.open(site.page("<p>App"))
    if agent.family == "chrome":
        agent.call("debugger", action="detach")
    assert agent.fails("pdf", path=str(path)).startswith("unsupported:")
    assert agent.fails("performance", action="start", path=str(path)).startswith("unsupported:")
    assert agent.fails("screenshot", path=str(image), selector="#none", timeoutMs=1000).startswith("not_found:")
    assert "private folders" in agent.fails("pdf", path=str(agent.home.config))
    assert {one.name: one.read_text() for one in tmp_path.iterdir()} == {"kept.pdf": "old", "kept.png": "old"}


@pytest.mark.only("chrome")
def test_a_pdf_during_a_navigation_is_printed_again(agent, person, site, tmp_path):
    agent.open(site.page("<p>Start"))
    for number, server in enumerate([site, site.other] * 4):
        printing = agent.start("pdf", path=str(tmp_path / f"{number}.pdf"))
        person.api("tabs.update", agent.tab, {"url": server.page(f"<p>Page {number}")})
        assert not printing.result().is_error, text_of(printing.result())
        assert (tmp_path / f"{number}.pdf").read_bytes().startswith(b"%PDF")
        agent.call("wait", text=f"Page {number}")
