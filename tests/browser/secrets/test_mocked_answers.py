"""A mock's answer is the agent's own, so it and a named secret exclude each other."""

PAGE = """<input type=password aria-label=Password>
<button onclick="fetch('/data').then((r) => r.text(), () => 'failed').then((t) => out.textContent = 'got ' + t)">Go</button><p id=out>"""
MOCK = [{"url": "/data", "body": "mock"}]


def test_a_mock_and_a_named_secret_exclude_each_other(agent, site, vault):
    agent.open(site.page(PAGE))
    agent.call("network", mock=MOCK)
    agent.call("click", name="Go", until={"text": "got mock"})
    assert agent.fails("fill", name="Password", secret="shop").startswith("restricted_page:")

    agent.call("navigate", action="reload")
    agent.call("fill", name="Password", secret="shop")
    told = agent.call("click", name="Go", until={"text": "got failed"})
    assert "a mock was not applied: a named secret was entered" in told
    assert site.seen("/data") == []
