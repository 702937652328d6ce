from tests.support.agent import text_of
from tests.support.waiting import wait_until


def test_dispatch_drives_a_page(new_agent, site):
    compact = new_agent(args=["--tools", "compact"])
    compact.call("dispatch", action="open", args={"url": site.page("<button onclick=\"fetch('/hit')\">Go</button>")})
    result = compact.result("dispatch", action="browser_click", args={"name": "Go", "ref": None})
    assert not result.is_error
    assert result.structured_content is None
    wait_until(lambda: site.seen("/hit"))


def test_a_cancelled_request_does_not_happen_later(agent, site, person):
    agent.open(site.page("<button id=b disabled onclick='window.clicked = true'>Go</button>"))
    waiting = agent.start("click", name="Go", timeoutMs=60_000)
    wait_until(lambda: person.follow("background/core/call", "runningCalls", "size"))
    waiting.cancel()
    # It would otherwise keep the tab's turn for a minute.
    agent.evaluate("b.disabled = false", timeoutMs=20_000)
    assert agent.evaluate("await new Promise(done => setTimeout(done, 300)); window.clicked") is None


def test_a_long_wait_sends_progress(agent, site):
    agent.open(site.page("<p id=p>"))
    beats = []

    async def hear(progress, _total, _message):
        beats.append(progress)
        site.route("/go", "Ready")

    agent.evaluate("void setInterval(async () => p.textContent = await (await fetch('/go')).text(), 200)")
    result = agent.portal.call(agent.session.call_tool, "browser_wait", {"text": "Ready"}, None, hear)
    assert not result.is_error, text_of(result)
    assert beats
