import time

import pytest

from tests.support.site import Response
from tests.support.waiting import wait_until


def sent(agent, site, path="/echo"):
    agent.evaluate(f"fetch('{path}').then((r) => r.status)")
    return set(filter(None, site.seen(path)[-1].headers.get("Cookie", "").split("; ")))


@pytest.fixture
def jar(agent, site):
    agent.open(site.page("<p>Home"))
    for url in (site.origin, site.other.origin):
        agent.call("cookies", action="clear", url=url)


@pytest.mark.usefixtures("jar")
def test_set_get_delete_and_clear_touch_one_site(agent, site):
    expires = int(time.time()) + 3600
    agent.call("cookies", action="set", name="id", value="7", httpOnly=True, sameSite="strict", expires=expires)
    agent.call("cookies", action="set", name="id", value="8", path="/deep")
    agent.call("cookies", action="set", name="far", value="9", url=site.other.origin)
    assert sent(agent, site, "/deep/echo") == {"id=7", "id=8"}
    assert agent.evaluate("document.cookie") == ""
    (row,) = agent.json("cookies", path="/")
    assert (row["value"], row["httpOnly"], row["sameSite"], row["expires"]) == ("7", True, "Strict", expires)
    assert agent.json("cookies", action="delete", name="id", path="/deep") == {"deleted": 1}
    assert sent(agent, site, "/deep/echo") == {"id=7"}
    agent.evaluate("document.cookie = 'page=1; path=/other'")
    wait_until(lambda: agent.json("cookies", name="page"))
    assert agent.json("cookies", action="clear") == {"deleted": 2}
    assert sent(agent, site) == set()
    assert [row["name"] for row in agent.json("cookies", url=site.other.origin)] == ["far"]


@pytest.mark.usefixtures("jar")
def test_an_expired_cookie_is_gone(agent, site):
    agent.call("navigate", url=site.page("<p>Home", headers={"Set-Cookie": "brief=1; Max-Age=1"}))
    wait_until(lambda: not agent.evaluate("document.cookie"))
    assert agent.json("cookies") == []
    assert agent.json("cookies", action="clear") == {"deleted": 0}


@pytest.mark.usefixtures("jar")
def test_partitioned_cookies(agent, site):
    cookie = {"Set-Cookie": "chip=1; Secure; SameSite=None; Partitioned; Path=/"}
    inner = site.other.route("/embed", Response("<p>Widget", headers=cookie))
    agent.call("navigate", url=site.page(f"<iframe src={inner}></iframe>"), waitUntil="load")
    (row,) = agent.json("cookies", url=inner)
    assert (row["name"], row["partitioned"]) == ("chip", True)
    agent.call("cookies", action="set", url=inner, name="ours", value="2", partitioned=True, sameSite="None")
    agent.call("navigate", action="reload", waitUntil="load")
    assert set(site.other.seen("/embed")[-1].headers["Cookie"].split("; ")) == {"chip=1", "ours=2"}
    assert agent.json("cookies", action="clear", url=inner) == {"deleted": 2}


@pytest.mark.usefixtures("jar")
def test_bad_cookies_are_refused(agent):
    for arguments, code in [
        ({"action": "set", "name": "a"}, "invalid_argument"),
        ({"action": "delete"}, "invalid_argument"),
        ({"name": "a", "value": "forgot the action"}, "invalid_argument"),
        ({"action": "clear", "url": "*"}, "invalid_argument"),
        ({"action": "set", "name": "a", "value": "1", "domain": "elsewhere.localhost"}, "value_rejected"),
        ({"action": "set", "name": "a", "value": "1; HttpOnly"}, "value_rejected"),
        ({"action": "set", "name": "a", "value": "1", "expires": 5}, "value_rejected"),
    ]:
        assert agent.fails("cookies", **arguments).startswith(code), arguments
    assert agent.json("cookies") == []


@pytest.mark.only("firefox")
@pytest.mark.usefixtures("jar")
def test_a_container_has_its_own_cookies(agent, person, site):
    ordinary = agent.tab
    tab = person.api(
        "tabs.create", {"url": site.page("<p>Work"), "active": False, "cookieStoreId": "firefox-container-1"}
    )
    wait_until(lambda: person.api("tabs.get", tab["id"])["url"].startswith("http"))
    agent.call("cookies", action="set", name="work", value="1", tabId=tab["id"])
    assert sent(agent, site) == {"work=1"}
    assert agent.json("cookies", tabId=ordinary) == []


@pytest.mark.usefixtures("jar")
def test_a_url_needs_no_tab_when_the_person_has_closed_it(agent, person, site):
    agent.evaluate("document.cookie = 'kept=1'")
    wait_until(lambda: agent.json("cookies"))
    person.api("tabs.remove", agent.tab)
    wait_until(lambda: agent.result("snapshot").is_error)
    assert [row["name"] for row in agent.json("cookies", url=site.origin)] == ["kept"]
    assert agent.fails("cookies").startswith("no_tab:")
