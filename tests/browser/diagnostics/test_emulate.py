import io

import pytest
from PIL import Image

from tests.support.waiting import wait_until

POSITION = "new Promise((done) => navigator.geolocation.getCurrentPosition((p) => done([p.coords.latitude, p.coords.longitude])))"
# Without an emulated position the page would have to ask the person, and is refused.
REAL_POSITION = (
    "new Promise((done) => navigator.geolocation.getCurrentPosition(() => done(false), (e) => done(e.code === 1)))"
)
DEVICE = """[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0,
  matchMedia('(prefers-color-scheme: dark)').matches, Intl.DateTimeFormat().resolvedOptions().timeZone]"""
VIEWPORT = '<meta name=viewport content="width=device-width,initial-scale=1">'
SQUARE = '<div onclick="window.hit = true" style="position:absolute;left:200px;top:300px;width:40px;height:40px;background:red"></div>'


@pytest.mark.parametrize("undo", [{"tool": "emulate", "reset": True}, {"tool": "tabs", "action": "release"}], ids=str)
def test_user_agent_and_location_last_until_undone_in_that_tab_only(agent, site, undo):
    url = site.page("<script>first = navigator.userAgent</script>", "/app")
    agent.open(url)
    other, real = agent.tab, agent.evaluate("first")
    agent.open(url)
    agent.call("emulate", userAgent="Probe/1.0")
    agent.call("emulate", latitude=0, longitude=-2.5)
    assert agent.evaluate(POSITION) == [0, -2.5]
    agent.call("navigate", action="reload")
    assert site.seen("/app")[-1].headers["User-Agent"] == agent.evaluate("first") == "Probe/1.0"
    assert agent.evaluate(POSITION) == [0, -2.5]
    agent.call("navigate", action="reload", tabId=other)
    assert site.seen("/app")[-1].headers["User-Agent"] == agent.evaluate("first") == real
    agent.call(undo["tool"], tabId=agent.tab, **{key: value for key, value in undo.items() if key != "tool"})
    wait_until(lambda: agent.evaluate(REAL_POSITION, tabId=agent.tab))
    agent.call("navigate", action="reload")
    assert site.seen("/app")[-1].headers["User-Agent"] == agent.evaluate("first") == real
    assert agent.evaluate(REAL_POSITION)


def test_offline(agent, site):
    agent.open(site.page("<p>App"))
    probe = "fetch('/ping').then(() => 'reached', () => 'failed').then((how) => [how, navigator.onLine])"
    online = agent.evaluate("navigator.onLine")
    agent.call("emulate", offline=True)
    assert agent.evaluate(probe) == ["failed", False]
    assert not site.seen("/ping")
    assert agent.call("emulate", offline=False).endswith("no emulation")
    assert agent.evaluate(probe) == ["reached", online]


@pytest.mark.only("chrome")
def test_a_device_outlasts_navigation_and_idleness(agent, person, site):
    tab = person.open(site.page(VIEWPORT))
    real = agent.evaluate(DEVICE, tabId=tab)
    agent.call("emulate", width=390, height=700, deviceScaleFactor=3, mobile=True, colorScheme="dark")
    agent.call("emulate", timezone="Asia/Tokyo")
    assert agent.fails("emulate", width=500, timezone="Mars/Base").startswith("invalid_argument:")
    agent.call("navigate", url=site.other.page(VIEWPORT))
    person.follow("background/tabs/tabs", "knownTab", [tab], "age", [120_000])
    assert agent.call("debugger").endswith("\nattached")
    assert agent.evaluate(DEVICE) == [390, 700, 3, True, True, "Asia/Tokyo"]
    agent.call("emulate", reset=True)
    wait_until(lambda: agent.evaluate(DEVICE)[2:] == real[2:])
    wait_until(lambda: agent.evaluate("innerWidth") == real[0])


@pytest.mark.only("chrome")
@pytest.mark.parametrize("head", [VIEWPORT, ""], ids=["mobile page", "desktop page"])
def test_screenshots_and_clicks_line_up(agent, site, head):
    agent.open(site.page(head + SQUARE))
    agent.call("emulate", width=390, height=700, deviceScaleFactor=2, mobile=True)
    for full_page in (True, False):
        _, data = agent.image("screenshot", format="png", fullPage=full_page)
        assert Image.open(io.BytesIO(data)).convert("RGB").getpixel((220, 320)) == (255, 0, 0)
    agent.call("click", x=220, y=320)
    assert agent.evaluate("[window.hit, devicePixelRatio]") == [True, 2]


@pytest.mark.only("chrome")
def test_latency_and_bandwidth_slow_requests_down(agent, site):
    site.page("x" * 50_000, "/data")
    agent.open(site.page("<p>App"))
    agent.call("emulate", latencyMs=400, downloadKbps=800)
    took = "const start = performance.now(); await (await fetch('/data')).text(); return performance.now() - start"
    assert agent.evaluate(took) > 800


@pytest.mark.only("firefox")
def test_what_firefox_lacks_is_refused_before_anything_changes(agent, site):
    agent.open(site.page("<p>App"))
    real = agent.evaluate("navigator.userAgent")
    for more in ({"width": 400}, {"timezone": "Asia/Tokyo"}, {"latencyMs": 5}, {"colorScheme": "dark"}):
        assert agent.fails("emulate", userAgent="Probe/1.0", **more).startswith("unsupported:")
    assert agent.evaluate("navigator.userAgent") == real
    assert agent.fails("debugger", action="attach").startswith("unsupported:")
    assert "detached" in agent.call("debugger")
    assert not {"viewport", "timezone", "throttling", "pdf", "trace"} & set(agent.json("list")[0]["capabilities"])


@pytest.mark.only("chrome")
def test_the_debugger_stays_off_until_it_is_attached_again(agent, site):
    agent.open(site.page("<button onclick='window.trusted = event.isTrusted'>Go</button>"))
    agent.call("emulate", userAgent="Probe/1.0")
    assert "emulation has ended" in agent.call("debugger", action="detach")
    assert "DOM input was used" in agent.call("click", name="Go")
    assert agent.evaluate("[trusted, navigator.userAgent === 'Probe/1.0']") == [False, False]
    assert agent.fails("emulate", width=400).startswith("unsupported:")
    assert agent.call("debugger", action="attach").endswith("\nattached")
    agent.call("click", name="Go")
    assert agent.evaluate("trusted")
