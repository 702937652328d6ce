import hashlib
import random
import threading
from pathlib import Path

import pytest

from tests.support.site import Response
from tests.support.waiting import wait_until

DATA = random.Random(4).randbytes(300_000)
BLOB = "fetch('/raw').then((r) => r.blob()).then((blob) => { href = URL.createObjectURL(blob); b.hidden = false })"
SAVE = "Object.assign(document.createElement('a'), {href, download: 'report.bin'}).click()"
WAYS = {
    "link": "<a href=/file>Get</a>",
    "download attribute": "<a href=/raw download=report.bin>Get</a>",
    "redirect": "<a href=/moved>Get</a>",
    "download attribute and redirect": "<a href=/moved download>Get</a>",
    "post": "<form method=post action=/file><button>Get</button></form>",
    "blob": f'<button id=b hidden onclick="{SAVE}">Get</button><script>{BLOB}</script>',
}
ELSEWHERE = {
    "new tab": "<a href=/file target=_blank>Get</a>",
    "frame": "<iframe name=f></iframe><button onclick=\"f.location = '/file'\">Get</button>",
}


def attachment(body, name="report.bin", **headers):
    headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return Response(body, type="application/octet-stream", headers=headers)


@pytest.fixture
def files(site):
    site.route("/file", attachment(DATA))
    site.route("/raw", Response(DATA, type="application/octet-stream"))
    site.route("/moved", Response(status=302, headers={"Location": "/file"}))
    return site


def check_saved(row):
    assert (row["state"], row["bytes"]) == ("complete", len(DATA))
    assert hashlib.sha256(Path(row["path"]).read_bytes()).digest() == hashlib.sha256(DATA).digest()


@pytest.mark.parametrize("way", WAYS)
def test_an_action_names_its_download(agent, files, way):
    earlier = len(agent.json("downloads"))
    agent.open(files.page(WAYS[way]))
    assert 'download "report' in agent.call("click", name="Get")
    (row,) = agent.json("downloads", wait=True)[earlier:]
    check_saved(row)


@pytest.mark.parametrize("way", ELSEWHERE)
def test_a_download_elsewhere_is_named_in_a_later_result(agent, files, way):
    earlier = len(agent.json("downloads"))
    agent.open(files.page(ELSEWHERE[way]))
    clicked = agent.call("click", name="Get")
    (row,) = agent.json("downloads", wait=True)[earlier:]
    check_saved(row)
    wait_until(lambda: 'download "report' in clicked + agent.call("snapshot"))


def test_navigating_to_a_file_twice(agent, files):
    earlier = len(agent.json("downloads"))
    agent.open(files.page("<p>Start"))
    for _ in range(2):
        assert 'download "report' in agent.call("navigate", url=files.origin + "/file")
    first, second = agent.json("downloads", wait=True)[earlier:]
    check_saved(first)
    check_saved(second)
    assert first["path"] != second["path"]


@pytest.mark.only("chrome")
@pytest.mark.parametrize("way", ["link", "blob", "download attribute and redirect"])
def test_without_the_debugger(agent, files, way):
    earlier = len(agent.json("downloads"))
    agent.open(files.page(WAYS[way]))
    agent.call("debugger", action="detach")
    agent.call("click", name="Get")
    (row,) = agent.json("downloads", wait=True)[earlier:]
    check_saved(row)


def test_waiting_for_a_slow_download(agent, site):
    go_on = threading.Event()

    def body():
        yield DATA[:100_000]
        go_on.wait(30)
        yield DATA[100_000:]

    agent.open(site.page("<a href=/slow>Get</a>"))
    site.route("/slow", lambda _: attachment(body(), "slow.bin", **{"Content-Length": len(DATA)}))
    agent.call("click", name="Get")
    assert agent.json("downloads")[-1]["state"] == "in_progress"
    assert agent.fails("downloads", wait=True, timeoutMs=500).startswith("timeout: the download")
    waiting = agent.start("downloads", wait=True)
    go_on.set()
    assert "in_progress" not in waiting.result().content[0].text
    check_saved(agent.json("downloads")[-1])


def test_a_download_that_fails_says_why(agent, person, site):
    def endless():
        yield DATA
        site.closing.wait()

    url = site.route("/endless", lambda _: attachment(endless(), "endless.bin"))
    agent.open(site.page("<a href=/endless>Get</a>"))
    agent.call("click", name="Get")
    (item,) = wait_until(lambda: person.api("downloads.search", {"url": url}))
    person.api("downloads.cancel", item["id"])
    row = agent.json("downloads", wait=True)[-1]
    assert (row["url"], row["state"], row["path"], row["error"]) == (url, "interrupted", None, "USER_CANCELED")


def test_a_session_sees_only_its_own(agent, new_agent, person, files):
    earlier = len(agent.json("downloads"))
    agent.open(files.page(WAYS["link"]))
    agent.call("click", name="Get")
    agent.json("downloads", wait=True)
    users = person.api("downloads.download", {"url": files.origin + "/file"})
    wait_until(lambda: person.api("downloads.search", {"id": users})[0]["state"] == "complete")
    assert len(agent.json("downloads")) == earlier + 1
    agent.call("tabs", action="release")
    other = new_agent()
    assert "download" not in other.call("hover", tabId=agent.tab, name="Get")
    assert other.json("downloads") == []


def test_a_tab_lists_its_own_downloads(agent, files, new_agent):
    tabs = {}
    for name in ("a", "b"):
        files.route(f"/{name}", attachment(DATA, f"{name}.bin"))
        agent.open(files.page(f"<a href=/{name}>Get</a>"))
        agent.call("click", name="Get")
        tabs[name] = agent.tab
    for name, tab in tabs.items():
        assert [row["url"] for row in agent.json("downloads", tabId=tab)] == [f"{files.origin}/{name}"]
    assert new_agent().fails("downloads", tabId=agent.tab).startswith("tab_owned:")


def test_a_link_that_is_redirected_after_its_click_has_returned(agent, files):
    proceed = threading.Event()
    files.route("/slow", lambda _: proceed.wait(60) and Response(status=302, headers={"Location": "/file"}))
    agent.open(files.page("<a href=/slow download>Get</a>"))
    # Firefox takes the link for a navigation, and the click waits for that until its deadline.
    agent.result("click", name="Get", timeoutMs=8000)
    assert files.seen("/slow")
    proceed.set()
    (row,) = wait_until(lambda: agent.json("downloads", tabId=agent.tab, wait=True))
    check_saved(row)


def test_a_posted_form_that_is_answered_with_an_unknown_type(agent, site):
    headers = {"Content-Disposition": 'inline; filename="export.csv"'}
    site.route("/export", Response(DATA, type="application/download", headers=headers))
    agent.open(site.page("<form method=post action=/export><button>Export</button></form>"))
    assert "export" in agent.call("click", name="Export").partition("download")[2]
    check_saved(agent.json("downloads", wait=True)[-1])
