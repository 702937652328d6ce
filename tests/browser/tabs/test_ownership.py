"""A tab has at most one owner, whatever breaks, and comes back to the person when its session is over."""

from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.support.agent import ref_of, text_of
from tests.support.sharing import COUNTER, calls_running, group_of, other_session, owner_of, owners, tab_ids
from tests.support.waiting import wait_until

MINUTE_MS = 60_000
HOOKED = "!dispatchEvent(new Event('browser-bridge-hooked', {cancelable: true}))"


def age(person, tab, minutes):
    person.follow("background/tabs/tabs", "knownTab", [tab], "age", [minutes * MINUTE_MS])


def test_another_sessions_tab_is_unlisted_and_refused_on_every_route(environment, agent, site, cleanup):
    other = other_session(environment, cleanup)
    tab = other.open(site.page(COUNTER))
    ref = ref_of(other.call("snapshot"), "Add")
    assert tab not in owners(agent)
    assert tab not in [one for window in agent.json("tabs", action="windows") for one in window["tabIds"]]
    needs = {
        "click": {"ref": ref},
        "hover": {"ref": ref},
        "fill": {"ref": ref, "text": "x"},
        "fill_form": {"fields": [{"ref": ref, "value": "x"}]},
        "type": {"text": "x"},
        "press": {"key": "Enter"},
        "select": {"ref": ref, "values": ["x"]},
        "scroll": {"direction": "down"},
        "drag": {"ref": ref, "toRef": ref},
        "upload": {"ref": ref, "files": [__file__]},
        "wait": {"text": "x"},
        "dom": {"ref": ref},
        "evaluate": {"expression": "1"},
        "navigate": {"action": "reload"},
        "mark": {"mark": "handoff"},
        "tabs": {"action": "release"},
        "request_human": {"message": "x"},
        "cookies": {"action": "get"},
        "emulate": {"userAgent": "x"},
        "pdf": {"path": str(environment.home.path / "page.pdf")},
    }
    names = [tool.name.removeprefix("browser_") for tool in agent.tools() if "tabId" in tool.input_schema["properties"]]
    codes = {name: agent.fails(name, tabId=tab, **needs.get(name, {})).partition(":")[0] for name in names}
    # What Firefox cannot do at all it refuses before it looks at the tab.
    lacking = {"accessibility", "debugger", "pdf"} if agent.family == "firefox" else set()
    assert {name for name, code in codes.items() if code != "tab_owned"} <= lacking, str(codes)
    assert "tab_owned" in agent.fails("run", code=f"await cua.getTab('{tab}')")
    assert not site.seen("/hit")
    assert owners(other)[tab] == "you"


def test_a_popup_belongs_to_the_session_but_a_tab_that_the_user_opens_does_not(
    environment, agent, person, site, cleanup
):
    agent.open(site.page(f"<button onclick=\"window.open('{site.page('<p>Child')}')\">Open</button>"))
    before = tab_ids(person)
    agent.call("click", name="Open")
    (popup,) = wait_until(lambda: tab_ids(person) - before)
    assert owners(agent)[popup] == "you"
    assert wait_until(lambda: group_of(person, popup) == group_of(person, agent.tab))
    assert popup not in owners(other_session(environment, cleanup))
    theirs = person.api("tabs.create", {"url": site.origin, "openerTabId": agent.tab, "active": False})["id"]
    assert owners(agent)[theirs] == "user"


def test_reading_leaves_a_users_tab_free_and_one_of_two_actions_leases_it(environment, person, site, cleanup):
    tab = person.open(site.page(COUNTER))
    rivals = [other_session(environment, cleanup, name) for name in ("one", "two")]
    for rival in rivals:
        assert "Add" in rival.call("snapshot", tabId=tab)
        assert owners(rival)[tab] == "user"
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda rival: rival.result("click", name="Add"), rivals))
    (refusal,) = [text for failed, text in results if failed]
    assert refusal.startswith("tab_owned:")
    assert len(wait_until(lambda: site.seen("/hit"))) == 1
    assert group_of(person, tab) == -1
    for rival in rivals:
        rival.close(close="true")
    assert tab in tab_ids(person)
    assert owner_of(person, tab) is None


def test_a_lease_lapses_after_ten_minutes_but_an_opened_tab_stays(agent, person, site):
    leased = person.open(site.page(COUNTER))
    agent.call("click", tabId=leased, name="Add")
    agent.open(site.page(COUNTER))
    age(person, leased, 9)
    assert owners(agent)[leased] == "you"
    age(person, leased, 1)
    age(person, agent.tab, 600)
    assert [owners(agent)[tab] for tab in (leased, agent.tab)] == ["user", "you"]


def test_a_released_tab_is_only_leased_by_the_next_session(environment, agent, person, site, cleanup):
    agent.open(site.page(COUNTER))
    assert agent.json("tabs", action="release")["owner"] == "user"
    assert agent.fails("click", name="Add").startswith("no_tab:")
    other = other_session(environment, cleanup)
    other.call("click", tabId=agent.tab, name="Add")
    other.close(close="true")
    assert owners(agent)[agent.tab] == "user"


def test_release_takes_off_the_debugger_hooks_and_emulation(environment, person, site, cleanup):
    report = f"fetch('/state?hooked=' + {HOOKED})"
    session = other_session(environment, cleanup)
    tab = session.open(site.page(f"<script>onhashchange = () => {report}</script>"))
    session.call("emulate", userAgent="Emulated")
    url = session.json("evaluate", expression="location.href")

    def state(step):
        site.requests.clear()
        person.api("tabs.update", tab, {"url": f"{url}#{step}"})
        seen = wait_until(lambda: site.seen("/state"))[0]
        attached = environment.browser.family == "chrome" and any(
            target["attached"] for target in person.api("debugger.getTargets") if target.get("tabId") == tab
        )
        return seen.headers["user-agent"] == "Emulated", attached or seen.query["hooked"] == "true"

    assert state("owned") == (True, True)
    session.close()
    steps = iter(range(10_000))
    wait_until(lambda: state(next(steps)) == (False, False))


def test_a_killed_client_is_noticed_and_close_on_exit_spares_marked_and_leased_tabs(person, new_agent, site):
    before = set(psutil.Process().children())
    doomed = new_agent(env={"BROWSER_BRIDGE_CLOSE_ON_EXIT": "true"})
    (process,) = set(psutil.Process().children()) - before
    leased = person.open(site.page(COUNTER))
    doomed.call("click", tabId=leased, name="Add")
    doomed.open(site.origin)
    plain = doomed.tab
    doomed.open(site.origin)
    doomed.call("mark", mark="deliverable")
    process.kill()
    wait_until(lambda: plain not in tab_ids(person), 10)
    wait_until(lambda: [owner_of(person, tab) for tab in (leased, doomed.tab)] == [None, None])
    assert {leased, doomed.tab} <= tab_ids(person)


def test_a_client_that_exits_leaves_its_tabs_to_the_user(agent, new_agent, site):
    leaving = new_agent()
    leaving.open(site.origin)
    leaving.close()
    wait_until(lambda: owners(agent).get(leaving.tab) == "user")


def test_releasing_a_session_drops_its_queued_actions(environment, person, site, cleanup):
    session = other_session(environment, cleanup)
    tab = session.open(site.page(COUNTER))
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(session.fails, "wait", text="never")]
        wait_until(lambda: calls_running(person))
        calls.append(pool.submit(session.fails, "click", name="Add"))
        wait_until(lambda: sum(one["calls"] for one in environment.home.status()["sessions"]) == 2)
        session.close()
    assert [call.result().partition(":")[0] for call in calls] == ["no_tab", "no_tab"]
    assert owner_of(person, tab) is None
    assert not site.seen("/hit")


def end_worker(person):
    before = person.connections
    (worker,) = [
        one
        for one in person.api("debugger.getTargets")
        if one["url"].endswith("/background.js") and one["url"].startswith(person.api("runtime.getURL", ""))
    ]
    person.api("debugger.attach", {"targetId": worker["id"]}, "1.3")
    close = [{"targetId": worker["id"]}, "Target.closeTarget", {"targetId": worker["id"]}]
    person.start("platform/api", "api", "debugger", "sendCommand", close)
    wait_until(lambda: person.connections > before, 60)


def test_ownership_and_refs_survive_the_bridge_the_worker_and_a_reload(environment, agent, person, site, cleanup):
    other = other_session(environment, cleanup)
    leased = person.open(site.page(COUNTER))
    agent.call("click", tabId=leased, name="Add")
    agent.open(site.page(COUNTER))
    faults = [environment.home.kill_bridge, person.reload_extension]
    for fault in faults + [lambda: end_worker(person)] * (agent.family == "chrome"):
        fault()
        environment.home.start_bridge()
        wait_until(lambda: person.follow("background/connection/socket", "connection", "state") == "connected")
        for tab in (leased, agent.tab):
            assert other.fails("click", tabId=tab, name="Add").startswith("tab_owned:")
        assert agent.call("click", name="Add").startswith(f"tab {agent.tab} ")


def test_a_reload_that_cannot_recognise_its_tabs_keeps_them_from_others(environment, agent, person, cleanup):
    agent.open("about:blank")
    records = person.api("storage.local.get", "records")["records"]
    person.api("storage.local.set", {"records": records | {"tabs": [tab | {"witness": 1} for tab in records["tabs"]]}})
    person.reload_extension()
    wait_until(lambda: person.follow("background/connection/socket", "connection", "state") == "connected")
    assert person.follow("background/tabs/tabs", "browserRun", []) != records["run"]
    assert other_session(environment, cleanup).fails("close", tabId=agent.tab).startswith("tab_owned:")
    assert owners(agent)[agent.tab] == "you"


def test_calls_on_a_tab_keep_their_order_and_a_stuck_one_delays_no_other(environment, agent, person, site, cleanup):
    agent.open(site.page("<script>log = []</script>"))
    first = agent.tab
    gate = site.route("/gate", lambda _: site.closing.wait(60) and "")
    calls = [agent.start("evaluate", tabId=first, expression=f"fetch('{gate}').then(() => log.push(0))")]
    wait_until(lambda: site.seen("/gate"))
    for number in (1, 2, 3):
        calls.append(agent.start("evaluate", tabId=first, expression=f"log.push({number})"))
        wait_until(lambda: sum(one["calls"] for one in environment.home.status()["sessions"]) == len(calls))
    assert "Add" in agent.open(site.other.page(COUNTER))
    other = other_session(environment, cleanup)
    assert other.fails("snapshot", tabId=first).startswith("tab_owned:")
    assert not any(call.done() for call in calls)
    site.closing.set()
    assert [text_of(call.result()) for call in calls] == ["1", "2", "3", "4"]
