"""A developer's whole task: the faults of a small shop are found with the diagnostic tools alone, and filmed."""

import json
import re

import pytest

from tests.support.site import Response
from tests.support.slow_pages import ARTICLE, BUSY, DELAY_MS, late, picture
from tests.support.sockets import socket_server
from tests.support.video import PLAY, backgrounds, is_near
from tests.support.waiting import wait_until

PAGE = f"""<body bgcolor=yellow><h1>Tea shop</h1><button id=orders>Orders</button><p id=result role=status></p>
<img id=hero src=/hero.png width=600 height=300 style="display: block">{ARTICLE}<script async src=/shop.js></script>"""
SCRIPT = """function showBanner() {
  document.body.insertAdjacentHTML("afterbegin", "<div id=banner style='height: 120px'>Sale</div>");
}
function rankTeas() { %s }
const stock = new WebSocket("%s");
stock.onopen = () => stock.send(JSON.stringify({watch: "stok", token: "abc-123"}));
hero.decode().then(() => setTimeout(() => { showBanner(); rankTeas(); setTimeout(() => result.textContent = "Ready", 300) }, 300));
orders.onclick = async () => {
  const response = await fetch("/api/orders");
  document.bgColor = response.ok ? "lime" : "red";
  result.textContent = response.ok ? `${(await response.json()).length} orders` : `Sorry, error ${response.status}`;
};"""


@pytest.mark.selects
def test_four_faults_the_error_page_and_a_video_of_it(agent, site, tmp_path):
    site.route("/hero.png", late(picture(600, 300)))
    site.page("[1, 2]", "/api/orders", type="application/json")
    film = tmp_path / "shop.webm"
    with socket_server(lambda message: json.dumps({"error": f"no channel {json.loads(message)['watch']}"})) as url:
        site.page(SCRIPT % (BUSY % 300, url), "/shop.js", type="text/javascript")
        agent.open(site.page(PAGE))
        agent.call("screenshot", video="start", path=str(film))
        if agent.family == "chrome":
            agent.call("performance", action="start")
            agent.call("navigate", action="reload", until={"text": "Ready"})
            found = agent.call("performance", action="stop", path=str(tmp_path / "trace.json"))
            assert len(found) < 2000
            assert re.search(r'^LCP \d+ ms: "img#hero" /hero.png', found, re.M), found
            assert int(re.search(r"load duration (\d+) ms", found)[1]) >= DELAY_MS * 0.9
            assert 'moved after "div#banner" was added by "showBanner" /shop.js:2' in found
            assert re.search(r'^ \d{3} ms in "rankTeas" /shop.js:4', found, re.M), found
        else:
            assert agent.fails("performance", action="start").startswith("unsupported:")
        sockets = wait_until(lambda: re.findall(r"^\[(\d+)\] .*websocket.* 2 messages", agent.call("network"), re.M))
        messages = agent.call("network", requestId=sockets[-1])
        assert r'received "{\"error\": \"no channel stok\"}"' in messages
        assert "abc-123" not in messages

    agent.call("network", mock=[{"url": "**/api/orders", "status": 500}])
    assert "Sorry, error 500" in agent.call("click", name="Orders", until={"text": "Sorry"})
    assert re.search(r"/api/orders 500 .*mocked", agent.call("network"))
    assert not site.seen("/api/orders")
    agent.call("network", mock=[])
    agent.call("click", name="Orders", until={"text": "2 orders"})
    agent.call("screenshot", video="stop")

    assert backgrounds(film)[-3:] == ["yellow", "red", "lime"]
    site.route("/film.webm", Response(film.read_bytes(), type="video/webm"))
    agent.open(site.page("<video muted></video>"))
    # Firefox plays nothing in a tab that has never been selected.
    agent.call("focus")
    seconds, *last = agent.evaluate(PLAY)
    assert seconds >= 0.9
    assert is_near(last[:3], (0, 255, 0))
