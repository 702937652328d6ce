"""`network` with `mock`. tests/browser/secrets/test_mocked_answers.py has the rules for named secrets."""

import json

import pytest

from tests.support.sharing import other_session
from tests.support.waiting import wait_until

PAGE = """<script>
const get = (url, init) => fetch(url, init).then(async (r) => `${r.status} ${await r.text()}`, () => "failed");
const send = (method, url, responseType = "") => new Promise((resolve) => {
  const request = Object.assign(new XMLHttpRequest(), { responseType }), events = [];
  for (const type of ["load", "error"]) request["on" + type] = () => events.push(type);
  request.onreadystatechange = () => request.readyState == 4 && events.push(request.status);
  request.onloadend = () => resolve([events, request.response, request.getResponseHeader("retry-after")]);
  request.open(method, url);
  request.send(method == "GET" ? null : "a=1");
});
</script>"""


def test_fetch_and_xhr_get_a_mocked_500_until_it_is_cleared(agent, site):
    site.page("real", "/api/orders", type="text/plain")
    agent.open(site.page(PAGE, headers={"Content-Security-Policy": f"connect-src 'self' {site.other.origin}"}))
    mock = {"url": "/api/orders*", "status": 500, "headers": {"Retry-After": "7"}, "body": {"error": "dówn"}}
    assert "1 mock in force" in agent.call("network", mock=[mock])
    body, far = '{"error":"dówn"}', f"{site.other.origin}/api/orders"
    calls = f"get('/api/orders'), get('/api/orders'), get(new Request('api/orders?a#b', {{method: 'POST', body: 'a'}})), get('{far}', {{method: 'DELETE'}})"
    assert agent.evaluate(f"Promise.all([{calls}])") == [f"500 {body}"] * 4
    facts = "fetch('/api/orders').then((r) => r.text() && [r.ok, r.url, r.headers.get('retry-after'), r.headers.get('content-type')])"
    assert agent.evaluate(facts) == [False, f"{site.origin}/api/orders", "7", "application/json; charset=utf-8"]
    assert agent.evaluate("send('GET', '/api/orders')") == [[500, "load"], body, "7"]
    assert agent.evaluate(f"send('POST', '{far}', 'json')")[:2] == [[500, "load"], json.loads(body)]
    assert [one for one in site.seen("/api/orders") + site.other.requests if one.method != "OPTIONS"] == []

    listed = wait_until(lambda: "pending" not in (text := agent.call("network", filter="mocked")) and text)
    lines = [line for line in listed.splitlines() if line.startswith("[")]
    assert len(lines) == 7
    assert all(" 500 fetch " in line and line.endswith(" mocked") for line in lines), listed
    assert '"/api/orders*" matched 7' in listed
    assert "dówn" in agent.call("network", requestId=lines[0].split()[0])

    agent.call("network", mock=[])
    assert agent.evaluate("get('/api/orders')") == "200 real"
    assert agent.evaluate("send('GET', '/api/orders')") == [[200, "load"], "real", None]
    assert "mocks are in force" not in agent.call("network")


def test_mocks_fail_delay_and_answer_from_a_pages_first_request(agent, site):
    for path in ("/slow", "/gone"):
        site.page("real", path, type="text/plain")
    agent.open("about:blank")
    mocks = [
        {"url": "**/gone", "method": "post", "abort": True},
        {"url": "**/slow", "delayMs": 400},
        {"url": "**/flag.js", "body": "flag = 'on'", "headers": {"Content-Type": "text/javascript"}},
        {"url": "**/first", "status": 204},
        {"url": "**/first", "status": 500},
    ]
    agent.call("network", mock=mocks)
    agent.call("navigate", url=site.page(PAGE + "<script>first = get('/first')</script><script src=/flag.js></script>"))
    assert agent.evaluate("first.then((answer) => [answer, flag])") == ["204 ", "on"]
    assert agent.evaluate("Promise.all([get('/gone'), get('/gone', {method: 'POST'})])") == ["200 real", "failed"]
    assert agent.evaluate("send('POST', '/gone')")[0] == [0, "error"]
    assert [request.method for request in site.seen("/gone")] == ["GET"]
    answer, ms = agent.evaluate("async () => { const at = Date.now(); return [await get('/slow'), Date.now() - at] }")
    assert answer == "200 real"
    assert ms >= 390
    assert "/slow" in agent.call("network", filter="delayed").splitlines()[-1]
    assert "flag.js 200" in agent.call("network", filter="mocked")


def test_a_page_is_mocked_in_chrome_and_says_why_not_in_firefox(agent, site):
    agent.open(site.page(PAGE))
    agent.call("network", mock=[{"url": "/down", "status": 503, "body": "<h1>Back soon</h1>"}])
    if agent.family == "chrome":
        assert 'heading "Back soon"' in agent.call("navigate", url=f"{site.origin}/down")
    else:
        sync = "() => { const r = new XMLHttpRequest(); r.open('GET', '/down', false); try { r.send() } catch { return 'failed' } }"
        assert agent.evaluate(sync) == "failed"
        assert "asynchronous XMLHttpRequest" in agent.call("network")
        assert "a mock was not applied: Firefox" in agent.fails("navigate", url=f"{site.origin}/down")
    assert site.seen("/down") == []


def test_mocks_keep_to_their_tab_and_end_with_its_release(agent, site, environment, cleanup):
    site.page("real", "/data", type="text/plain")
    url = site.page(PAGE)
    agent.open(url)
    agent.call("network", mock=[{"url": "/data", "status": 500}])
    other = other_session(environment, cleanup)
    other.open(url, browser=agent.family)
    assert other.json("evaluate", expression="get('/data')") == "200 real"
    assert agent.evaluate("get('/data')") == "500 "
    agent.call("tabs", action="release")
    assert agent.evaluate("get('/data')", tabId=agent.tab) == "200 real"


@pytest.mark.only("chrome")
def test_mocks_that_end_early_are_reported(agent, site):
    agent.open(site.page(PAGE))
    mock = [{"url": "/data", "status": 500}]
    agent.call("network", mock=mock)
    assert "mocks have ended, as the debugger came off" in agent.call("debugger", action="detach") + agent.call(
        "network"
    )
    assert agent.fails("network", mock=mock).startswith("unsupported:")


def test_site_rules_apply_to_mocks(agent, new_agent, site):
    site.other.page("real", "/data", type="text/plain", headers={"Access-Control-Allow-Origin": "*"})
    page = site.page(
        f"{PAGE}<button onclick=\"get('{site.other.origin}/data').then((t) => document.title = t)\">Go</button>"
    )
    limits = {"BROWSER_BRIDGE_SITES": '["127.0.0.1"]', "BROWSER_BRIDGE_READ_SITES": '["localhost"]'}
    limited = new_agent(env=limits)
    limited.open(page)
    assert limited.fails("network", mock=[{"url": "/data", "body": "code"}]).startswith("unsupported:")
    limited.call("network", mock=[{"url": "/data", "abort": True}])
    told = limited.call("click", name="Go", until={"settled": True})
    assert "a mock was not applied" in told
    assert "was sent unchanged" in told
    assert len(site.other.seen("/data")) == 1
    limited.open(site.other.page(PAGE))
    assert limited.fails("network", mock=[{"url": "/data", "abort": True}]).startswith("site_blocked:")
    limited.call("network", mock=[])
