"""`page.route`. What the rules refuse is tried in tests/browser/policy/ and tests/browser/secrets/."""

import json
from uuid import uuid4

import pytest

from tests.support.sharing import other_session
from tests.support.site import Response
from tests.support.waiting import wait_until

PAGE = """<script>
const get = (url, init) => fetch(url, init).then(async (r) => `${r.status} ${await r.text()}`, () => "failed");
const begin = (url) => void get(url).then((outcome) => fetch("/outcome?is=" + outcome));
</script>"""
JAVASCRIPT = """const page = (await cua.getTab(null, {emit: false})).playwright;
const get = (url, init) => page.evaluate(([url, init]) => get(url, init), [url, init ?? {}]);"""
PYTHON = """page = (await cua.get_tab(emit=False)).playwright
get = lambda url: page.evaluate("(url) => get(url)", url)
"""


@pytest.fixture
def run(agent, site):
    site.page("real", "/data", type="text/plain")
    agent.open(site.page(PAGE, headers={"Set-Cookie": "login=cookie-0815"}))
    agent.call("run", code=JAVASCRIPT)
    yield lambda code, **options: agent.call("run", code=code, **options).strip()
    agent.call("reset")


def outcomes(site):
    return [request.query["is"] for request in site.seen("/outcome")]


def test_handlers_fulfil_abort_continue_and_fall_back(run, agent, site, tmp_path):
    file = tmp_path / "answer.txt"
    file.write_text("from a file")
    found = run(f"""
      const order = [], seen = [];
      await page.route("**/json", (route) => route.fulfill({{json: {{a: "é"}}}}));
      await page.route("**/{{bytes,other}}", (route) => route.fulfill({{body: Buffer.from("bytes")}}));
      await page.route("**/file", (route) => route.fulfill({{path: {json.dumps(str(file))}}}));
      await page.route("**/moved", (route) => route.fulfill({{status: 302, headers: {{location: "/data?moved"}}}}));
      await page.route("**/swapped", (route) => route.continue({{url: "{site.origin}/data?swapped"}}));
      await page.route((url) => url.pathname === "/gone", (route) => route.abort());
      await page.route(/DATA\\?(?<n>h)/i, (route, request) => {{
        order.push("first");
        return route.continue({{headers: {{...request.headers(), second: "2", dropped: undefined}}}});
      }});
      await page.route("**/data?h", (route) => {{
        order.push("last");
        return route.fallback({{headers: {{...route.request().headers(), first: "1"}}}});
      }});
      await page.route("**/data?once", (route) => route.fulfill({{body: "once"}}), {{times: 1}});
      for (const url of ["/json", "/bytes", "/file", "/moved", "/swapped", "/gone", "/data?once", "/data?once"])
        seen.push(await get(url));
      await get("/data?h", {{headers: {{dropped: "yes"}}}});
      await page.unroute(/DATA\\?(?<n>h)/i);
      await page.unroute("**/json");
      JSON.stringify([...seen, await get("/json"), order])""")
    fulfilled = ['200 {"a":"é"}', "200 bytes", "200 from a file"]
    others = ["200 real", "200 real", "failed", "200 once", "200 real", "404 not found", ["last", "first"]]
    assert found.startswith("["), found
    assert json.loads(found) == fulfilled + others
    assert [request.path for request in site.requests[1:]] == ["/data"] * 4 + ["/json"]
    headers = site.seen("/data")[-1].headers
    assert [headers[name] for name in ("first", "second", "dropped", "cookie")][:3] == ["1", "2", None]
    assert "login=cookie-0815" in headers["cookie"]

    # Routes last between cells, and the other language's come on top.
    python = """import re
await page.route(re.compile("/(file|bytes)"), lambda r: r.fallback() if "file" in r.request.url else r.fulfill(json=[1]))
print(await get("/bytes"), await get("/file"))"""
    assert run(PYTHON + python, language="python") == "200 [1] 200 from a file"
    assert agent.evaluate("get('/bytes')") == "200 [1]"
    run("await page.unroute_all()", language="python")
    assert agent.evaluate("get('/bytes')") == "200 bytes"
    run("await page.unrouteAll({behavior: 'wait'})")
    assert agent.evaluate("get('/bytes')") == "404 not found"


def test_what_only_chrome_can_do_fails_the_request_in_firefox(run, site, family):
    found = run("""
      await page.route("**/status", (route) => route.fulfill({status: 503, body: "down"}));
      await page.route("**/data", (route) => route.continue({method: "PUT", postData: {b: 2}}));
      await page.route("**/mock", (route) => route.fulfill({contentType: "text/html", body: "<title>Mock</title>"}));
      console.log(await get("/status"), await get("/data", {method: "POST", body: "a"}));
      console.log(await page.goto(page.url().replace(/page\\d+/, "mock")).then(() => page.title(), () => "no page"))""")
    sent = [(request.method, request.body) for request in site.requests[1:]]
    if family == "chrome":
        assert (found, sent) == ("503 down 200 real\nMock", [("PUT", b'{"b":2}')])
    else:
        assert (found.count("unsupported: Firefox"), sent) == (2, [])
        assert "503 down failed" in found


def test_a_route_does_not_let_a_page_round_cors(run, site):
    other = site.other
    found = run(f"""
      await page.route("**/*", (route) => route.continue());
      await page.route("**/mock", (route) => route.fulfill({{body: "mock"}}));
      [await get("{other.origin}/mock"), await get("{other.origin}/mock", {{method: "DELETE"}}),
       await get("{other.origin}/account", {{method: "DELETE"}})].join()""")
    assert "200 mock,200 mock,failed" in found.splitlines()
    assert {request.method for request in other.requests} == {"OPTIONS"}


def test_a_handler_sees_nothing_that_the_network_log_hides(run, agent, site):
    site.route("/in", Response(status=307, headers={"Location": "/data"}))
    found = run("""
      await page.evaluate(() => void (document.body.innerHTML = "<input type=password value=Tr0ub4dor>"));
      await page.route("**/in*", async (route, request) => {
        console.log(request.url(), JSON.stringify(await request.allHeaders()), request.postData());
        await route.continue({headers: {...request.headers(), added: "yes"}, postData: request.postData()});
      });
      await get("/in?access_token=token-1", {method: "POST", headers: {Authorization: "Basic b3du"}, body: "k=Tr0ub4dor"})""")
    assert "k=[redacted]" in found
    assert [word for word in ("Tr0ub4dor", "token-1", "b3du", "cookie-0815") if word in found] == []
    for (request,) in site.seen("/in"), site.seen("/data"):
        assert [request.headers["authorization"], request.headers["added"]] == ["Basic b3du", "yes"]
        assert request.body == b"k=Tr0ub4dor"


def test_a_handler_that_goes_wrong_fails_its_request(run, site):
    found = run("""
      await page.route("**/data?throws", () => { throw new Error("mine") });
      await page.route("**/data?header", (route) => route.fulfill({headers: {"a b": "c"}}));
      await page.route("**/data?url", (route) => route.continue({url: "file:///none"}));
      await page.route("**/data?twice", async (route) => { await route.abort(); await route.continue() });
      for (const kind of ["twice", "throws", "header", "url"]) console.log(await get("/data?" + kind))""")
    assert found.splitlines().count("failed") == 4
    assert [part for part in ("mine", "headers", "cannot go to", "already handled") if part not in found] == []
    assert site.seen("/data") == []


HOLDS = {
    "javascript": """await new Promise(async (held) => {
      await page.route("**/data", held); await page.evaluate("begin('/data')") });""",
    "python": f"""{PYTHON}import asyncio
held = asyncio.Event()
await page.route("**/data", lambda: held.set())
await page.evaluate("begin('/data')")
await held.wait()
""",
}


@pytest.mark.parametrize(
    ("language", "ending"),
    [("javascript", "reset"), ("javascript", "process.exit()"), ("python", "await asyncio.sleep(60)")],
)
def test_no_request_outlasts_its_script(run, agent, site, language, ending):
    run(HOLDS[language], language=language)
    assert outcomes(site) == []
    if ending == "reset":
        agent.call("reset")
    else:
        agent.fails("run", code=ending, language=language, timeoutMs=500)
    assert wait_until(lambda: outcomes(site), 5) == ["failed"]
    assert "routes have ended" in agent.call("snapshot")
    assert agent.evaluate("get('/data')") == "200 real"


def test_no_request_outlasts_the_lease_of_its_tab(agent, site, person):
    site.page("real", "/data", type="text/plain")
    tab = person.open(site.page(PAGE))
    agent.call("run", code=JAVASCRIPT.replace("null", str(tab)) + HOLDS["javascript"])
    agent.call("tabs", action="release", tabId=tab)
    assert wait_until(lambda: outcomes(site), 5)
    assert agent.evaluate("get('/data')", tabId=tab) == "200 real"
    agent.call("reset")


def test_where_evaluate_is_off_a_request_can_only_be_sent_or_failed(environment, cleanup, site, family):
    site.page("real", "/data", type="text/plain")
    session = other_session(environment, cleanup, uuid4().hex)
    limits = {"sites": json.dumps([f"127.0.0.1:{site.port}"])}
    session.home.http("POST", "/v1/tools/browser_tabs", session.name, params=limits, json={})
    session.open(site.page(PAGE + "<button onclick=\"begin('/data')\">Go</button>"), browser=family)
    router = {"router": "r", "browser": family}
    session.call("set_routes", urlParts=["/data"], **router)
    refused = [{"action": "fulfill"}, {"action": "continue", "headers": [["a", "b"]]}]
    for count, decision in enumerate([*refused, {"action": "continue"}], 1):
        session.call("click", name="Go")
        (held,) = session.json("take_requests", **router)
        if decision in refused:
            assert "`evaluate`" in session.fails("decide_request", hold=held["hold"], decision=decision, **router)
        else:
            session.call("decide_request", hold=held["hold"], decision=decision, **router)
        wait_until(lambda count=count: len(outcomes(site)) == count)
    assert outcomes(site) == ["failed", "failed", "200 real"]


def test_a_routed_request_gives_its_response(run):
    code = """let request;
      await page.route("**/data", (route) => { request = route.request(); return route.continue() });
      await get("/data");
      const response = await request.response();
      `${response.status()} ${await response.text()}`"""
    assert run(code) == "200 real"


def test_fetch_on_a_route_names_what_to_use(run):
    code = """let error;
      await page.route("**/data", async (route) => {
        try { await route.fetch() } catch (caught) { error = caught }
        await route.continue();
      });
      await get("/data");
      error.message"""
    assert "Route.fetch does not exist here. Get the data" in run(code)
