"""`wait`. Each page changes only when its server lets it, which is after the wait has begun."""

import threading
from concurrent.futures import wait as settled

import pytest

from tests.support.agent import text_of
from tests.support.site import Response


def check_wait(agent, site, html, change, headers=None, **condition):
    gate = threading.Event()
    url = site.route(
        f"/gate{id(gate)}", lambda request: gate.wait(60) and Response(headers={"Access-Control-Allow-Origin": "*"})
    )
    page = f"{html}<script nonce=n>fetch('{url}').then(() => {{ {change} }})</script>"
    agent.open(site.page(page, headers=headers or {}))
    waiting = agent.start("wait", **condition)
    try:
        assert not settled([waiting], timeout=0.2).done, text_of(waiting.result())
    finally:
        gate.set()
    assert not waiting.result().is_error, text_of(waiting.result())


SHADOW = "<div id=h></div><script>root = h.attachShadow({mode: 'closed'})</script>"


@pytest.mark.parametrize(
    ("html", "change", "condition"),
    [
        ("<p id=p hidden>All <b>done</b></p>", "p.hidden = false", {"text": "all done"}),
        ("<p id=p>Loading</p>", "p.hidden = true", {"text": "Loading", "state": "hidden"}),
        ("<p id=p hidden>x</p>", "p.remove()", {"selector": "#p", "state": "detached"}),
        ("<body>", "document.body.innerHTML = '<p hidden>'", {"selector": "p", "state": "attached"}),
        ("<p>Ready</p><p id=p>no</p>", "p.textContent = 'Ready'", {"selector": "#p", "text": "Ready"}),
        ("<style>p{display:none}</style><p>x", "document.styleSheets[0].deleteRule(0)", {"selector": "p"}),
        (SHADOW, "root.innerHTML = 'Inside'", {"text": "Inside"}),
        ("<body>", "document.body.innerHTML = `<iframe srcdoc='Framed'></iframe>`", {"text": "Framed"}),
        ("<body>", "document.body.innerHTML = `<iframe srcdoc='<b>x'></iframe>`", {"selector": "iframe >>> b"}),
        ("", "history.pushState(0, '', '/orders/7')", {"url": "*/orders/*"}),
    ],
    ids=["text", "hidden", "detached", "attached", "both", "css", "shadow", "frame", "into frame", "history"],
)
def test_it_ends_with_the_change(agent, site, html, change, condition):
    check_wait(agent, site, html, change, **condition)


def test_an_expression_under_a_strict_policy(agent, site):
    policy = {"Content-Security-Policy": "script-src 'nonce-n'; require-trusted-types-for 'script'"}
    check_wait(agent, site, "", "window.app = {ready: true}", policy, js="app.ready")


@pytest.mark.parametrize(
    "condition", [{"text": "Arrived"}, {"selector": "h1"}, {"url": "/next"}, {"js": "window.arrived"}], ids=str
)
def test_it_survives_a_navigation(agent, site, condition):
    there = site.other.page("<h1>Arrived</h1><script>arrived = true</script>", "/next")
    check_wait(agent, site, "<p>Start", f"location = '{there}'", **condition)


def test_load_state(agent, site):
    gate = threading.Event()
    site.route("/slow.png", lambda request: gate.wait(60) and "")
    agent.open(site.page("<img src=/slow.png>"))
    try:
        assert agent.fails("wait", loadState="load", timeoutMs=600).startswith("timeout:")
    finally:
        gate.set()
    agent.call("wait", loadState="load")
    assert agent.evaluate("document.readyState") == "complete"


def test_a_timeout_says_what_was_there(agent, site):
    url = site.page("<p>Payment failed</p><p id=h hidden>Thanks</p>")
    agent.open(url)
    for condition, seen in [
        ({"text": "Paid"}, 'The page shows "Payment failed"'),
        ({"text": "Thanks"}, "but hidden"),
        ({"selector": "p", "state": "hidden"}, 'still there, with the text "Payment failed"'),
        ({"url": "/done"}, url),
        ({"js": "document.links.length"}, 'Its value is "0"'),
        ({"js": "missing.value"}, "ReferenceError"),
    ]:
        error = agent.fails("wait", timeoutMs=800, **condition)
        assert error.startswith("timeout:") and seen in error, error


def test_bad_conditions_fail_at_once(agent, site):
    agent.open(site.page("<p>x"))
    for condition in (
        {},
        {"text": " "},
        {"text": "a", "url": "b"},
        {"selector": "p["},
        {"url": "a", "state": "hidden"},
    ):
        assert agent.fails("wait", **condition).startswith("invalid_argument:")
    assert agent.fails("wait", js="1 +* 2").startswith("script_error:")


def test_a_wait_for_a_text_says_that_a_canvas_cannot_be_read(agent, site):
    agent.open(
        site.page(
            "<canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillText('Paid', 9, 9)</script>"
        )
    )
    assert "canvas cannot be read" in agent.fails("wait", text="Paid", timeoutMs=1500)
