import re

import pytest

from tests.support import slow_pages
from tests.support.slow_pages import DELAY_MS
from tests.support.waiting import wait_until

pytestmark = pytest.mark.only("chrome")

HAS_ENTRY = """new Promise((resolve) => new PerformanceObserver((list) => list.getEntries().some((one) => %s) && resolve())
  .observe({type: "%s", buffered: true, durationThreshold: 16}))"""
PAINTED_IMAGE = HAS_ENTRY % ("one.url", "largest-contentful-paint")
PAINTED = HAS_ENTRY % ("true", "largest-contentful-paint")
SHIFTED = HAS_ENTRY % ("true", "layout-shift")


@pytest.fixture
def stop(agent, tmp_path):
    def stop():
        answer = agent.call("performance", action="stop", path=str(tmp_path / "trace.json"))
        assert len(answer) < 2000
        return answer

    return stop


def planted(page, ready, *expected, marks=()):
    return pytest.param(page, ready, expected, id=page.__name__, marks=marks)


@pytest.mark.parametrize(
    ("page", "ready", "expected"),
    [
        planted(slow_pages.slow_image, PAINTED_IMAGE, r'"img#hero" /hero.png\?access_token=\[redacted\]', r"load duration (\d+) ms"),
        planted(slow_pages.image_added_by_script, PAINTED_IMAGE, r"load delay (\d+) ms", marks=pytest.mark.long),
        planted(slow_pages.slow_server, PAINTED, r'LCP \d+ ms: "h1#title"', r"first byte (\d+) ms", marks=pytest.mark.long),
        planted(slow_pages.blocking_style_sheet, PAINTED, r"render-blocking requests: 1\n (\d+) ms /theme.css", r"render delay (\d+) ms"),
        planted(slow_pages.unsized_image, SHIFTED, '"main#article" moved after "img#logo" loaded without a width and height'),
        planted(slow_pages.inserted_banner, SHIFTED, r'after "div#banner" was added by "showBanner" /page\d+:3', marks=pytest.mark.long),
        planted(slow_pages.removed_banner, SHIFTED, 'after "div#banner" was removed', marks=pytest.mark.long),
        planted(slow_pages.web_font, SHIFTED, "after a web font loaded", marks=pytest.mark.long),
        planted(slow_pages.late_style, SHIFTED, r'after "header#top" changed style by "growHeader"'),
        planted(slow_pages.long_task, HAS_ENTRY % ("one.duration > 390", "longtask"), r'\n \d{3} ms in "sortOrders" /app.js:1, under "start"', marks=pytest.mark.long),
    ],
)  # fmt: skip
def test_the_planted_cause_is_named(agent, site, stop, page, ready, expected):
    agent.open(site.page("<p>Start"))
    agent.call("performance", action="start")
    agent.call("navigate", url=page(site))
    agent.evaluate(ready)
    answer = stop()
    for pattern in expected:
        found = re.search(pattern, answer)
        assert found, answer
        assert all(int(time) >= DELAY_MS * 0.9 for time in found.groups()), answer
    assert ("layout shifts: none" in answer) == (ready != SHIFTED)
    assert ("render-blocking requests: none" in answer) == (page != slow_pages.blocking_style_sheet)
    assert "content.js" not in answer


def test_a_slow_click_without_a_page_load(agent, site, stop):
    agent.open(slow_pages.slow_click(site), waitUntil="load")
    agent.call("performance", action="start")
    agent.call("click", name="Pay")
    wait_until(lambda: agent.evaluate("performance.getEntriesByType('first-input').length"))
    answer = stop()
    assert "no page load was traced" in answer
    found = re.search(
        r'click on "button#pay"\n input delay \d+ ms, processing (\d+) ms.*\n \d+ ms in "addUpBasket"', answer
    )
    assert found, answer
    assert int(found[1]) >= 399


def test_findings_hold_no_entered_secret_and_no_blocked_site(new_agent, site, tmp_path):
    agent = new_agent(env={"BROWSER_BRIDGE_SITES": '["127.0.0.1"]'})
    site.other.page(f"function track() {{ {slow_pages.BUSY % 200} }}", "/track.js", type="text/javascript")
    page = f"""<script src="{site.other.origin}/track.js"></script><input type=password aria-label=Password oninput="this.nextElementSibling.id = value">
<button onclick="track()">Go</button>"""
    agent.open(site.page(page), waitUntil="load")
    agent.call("fill", name="Password", text="Tr0ub4dor&3")
    agent.call("performance", action="start")
    agent.call("click", name="Go", until={"settled": True})
    answer = agent.call("performance", action="stop", path=str(tmp_path / "trace.json"))
    assert 'click on "button#[redacted]"' in answer
    assert '"track" (a blocked site)' in answer
    assert "localhost" not in answer
