import hashlib
import json
import random
import re
import threading

import pytest

from tests.support.home import free_port
from tests.support.site import Response
from tests.support.waiting import wait_until


def line_for(agent, text, **arguments):
    """The last finished request whose line has `text`."""

    def find():
        lines = agent.call("network", filter=text, **arguments).splitlines()
        return lines[-1].startswith("[") and "pending" not in lines[-1] and lines[-1]

    return wait_until(find)


def details(agent, text):
    return agent.call("network", requestId=int(re.match(r"\[(\d+)\]", line_for(agent, text))[1]))


def test_the_list_has_redirects_and_failures_but_no_static_files(agent, site):
    site.route("/style.css", Response("p {}", type="text/css"))
    site.route("/old", Response(status=302, headers={"Location": "/new"}))
    site.route("/new", Response("12345", type="text/plain"))
    url = site.page("<link rel=stylesheet href=/style.css><script src=/gone.js></script>")
    agent.open(url, waitUntil="load")
    closed = f"http://127.0.0.1:{free_port()}/refused"
    agent.evaluate(f"fetch('/old').then((r) => r.text()).then(() => fetch('{closed}')).catch(() => 0)")
    assert re.search(r"failed .*REFUSED", line_for(agent, "/refused"))
    assert re.fullmatch(rf"\[\d+\] GET {site.origin}/new 200 fetch 5 B \d+ ms", line_for(agent, "/new"))
    assert re.search(rf" 302 fetch .*-> {site.origin}/new$", line_for(agent, "/old"))
    listing = agent.call("network")
    assert f"GET {url} 200 document" in listing
    assert "/gone.js 404 script" in listing
    assert "style.css" not in listing
    assert "style.css 200 stylesheet" in agent.call("network", includeStatic=True, clear=True)
    assert agent.call("network").endswith("no requests")
    assert agent.fails("network", requestId="1").startswith("not_found:")


def test_credentials_are_redacted(agent, site):
    answer = '{"greeting":"héllo","access_token":"SECRET-5","apiToken":"SECRET-8","jwt":"SECRET-9"}'
    site.route(
        "/api", Response(answer, type="application/json", headers={"Set-Cookie": "id=SECRET-1", "X-Trace": "t1"})
    )
    agent.open(site.page("<script>document.cookie = 'c=SECRET-2'</script>"))
    headers = {"Authorization": "Basic SECRET-3", "X-Api-Key": "SECRET-4", "Content-Type": "application/json"}
    init = {"method": "POST", "headers": headers, "body": '{"user":"ann","newPassword":"SECRET-\\"6"}'}
    agent.evaluate(f"fetch('/api?api_key=SECRET-7&page=2', {json.dumps(init)}).then((r) => r.text())")
    result = details(agent, "/api")
    assert "SECRET" not in result
    for shown in ["ann", "héllo", "page=2", '"t1"']:
        assert shown in result
    for header in ["cookie", "set-cookie", "authorization", "x-api-key"]:
        assert f' {header}: "[redacted]"' in result.lower()
    assert site.seen("/api")[0].headers["Authorization"] == "Basic SECRET-3"


@pytest.mark.parametrize("encoding", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_a_password_field_is_redacted_whatever_its_name(agent, site, encoding):
    site.page("<p>Welcome", "/login")
    fields = "<input name=u value=ann><input name=q type=password><button>Go</button>"
    agent.open(site.page(f"<form method=post action=/login enctype={encoding}>{fields}</form>"))
    agent.call("fill", selector="[name=q]", text="open sesame&é")
    agent.call("click", name="Go")
    result = details(agent, "/login")
    assert b"sesame" in site.seen("/login")[0].body
    assert "sesame" not in result
    assert re.search(r"request body .*ann.*\[redacted\]", result)
    assert "Welcome" in result


def test_large_and_binary_bodies_reach_the_page_whole(agent, site):
    data = random.Random(5).randbytes(1_500_000)
    site.route("/text", Response(data.hex(), type="text/plain"))
    site.route("/binary", Response(data, type="application/octet-stream"))
    agent.open(site.page("<p>App"))
    for path, body in [("/text", data.hex().encode()), ("/binary", data)]:
        code = f"fetch('{path}').then((r) => r.arrayBuffer()).then((b) => crypto.subtle.digest('SHA-256', b))"
        assert bytes(agent.evaluate(f"{code}.then((b) => [...new Uint8Array(b)])")) == hashlib.sha256(body).digest()
    text = details(agent, "/text")
    assert f'"{data.hex()[:10_000]}" cut at 10000 characters' in text
    assert 'response body binary "application/octet-stream", 1500000 bytes' in details(agent, "/binary")


def test_a_stream_is_not_held_up(agent, site):
    go_on = threading.Event()

    def events():
        yield "data: one\n\n"
        go_on.wait(30)
        yield "data: two\n\n"
        site.closing.wait()

    site.route("/events", lambda _: Response(events(), type="text/event-stream"))
    agent.open(site.page("<script>got = []; new EventSource('/events').onmessage = (e) => got.push(e.data)</script>"))
    wait_until(lambda: agent.evaluate("got") == ["one"])
    line = agent.call("network", filter="/events").splitlines()[-1]
    assert line.endswith("pending 1 message")
    agent.call("network", requestId=line.split()[0])
    go_on.set()
    wait_until(lambda: agent.evaluate("got") == ["one", "two"])


def test_an_error_body_outlasts_a_navigation(agent, site):
    site.route("/fails", Response("out of stock", 409, type="text/plain"))
    agent.open(site.page("<p>App"))
    agent.evaluate("fetch('/fails').then((r) => r.status)")
    line_for(agent, "/fails")
    agent.call("navigate", url=site.other.page("<p>Elsewhere"))
    assert 'response body "out of stock"' in details(agent, "/fails")


def test_a_page_that_did_not_load_is_in_the_list(agent, site):
    agent.open(site.page("<p>App"))
    agent.fails("navigate", url=f"http://127.0.0.1:{free_port()}/down")
    assert "failed" in line_for(agent, "/down")


def test_blocked_sites_stay_out_of_the_logs(agent, person, site):
    inner = site.other.page(f"<script>console.error('private'); fetch('{site.origin}/from-blocked')</script>")
    agent.open(site.page(f"<iframe src={inner}></iframe>"), waitUntil="load")
    wait_until(lambda: "private" in agent.call("console"))
    line_for(agent, "/from-blocked")
    person.set(blockedSites=["localhost"])
    assert agent.call("console").endswith("no messages")
    listing = agent.call("network", includeStatic=True)
    assert "localhost" not in listing
    assert "from-blocked" not in listing
    assert agent.fails("cookies", url=inner).startswith("site_blocked:")


@pytest.mark.only("chrome")
def test_without_the_debugger_requests_are_still_listed(agent, site):
    agent.open(site.page("<p>App"))
    agent.call("debugger", action="detach")
    agent.evaluate("fetch('/missing').then((r) => r.text())")
    result = details(agent, "/missing")
    assert "/missing 404 fetch" in result
    assert "response body not available" in result
