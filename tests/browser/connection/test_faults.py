"""Each fault gives a true error, repeats nothing, and the next call works."""

import random
import signal
import time
from collections import Counter
from contextlib import closing, suppress
from types import SimpleNamespace

import psutil
import pytest

from tests.support.agent import Agent, text_of
from tests.support.browser import Browser
from tests.support.waiting import wait_until

PAGE = "<title>Home</title><button onclick=\"navigator.sendBeacon('/did')\">Do</button>"


def kill_bridge(environment, _tab):
    environment.home.kill_bridge()


def end_worker(environment, _tab):
    environment.browser.person.end_worker()


def reload_extension(environment, _tab):
    environment.browser.person.reload_extension()


def switch_off_and_on(environment, _tab):
    person = environment.browser.person
    person.set(enabled=False)
    wait_until(lambda: person.follow("background/connection/socket", "connection", "state") == "off")
    person.set(enabled=True)


def close_tab(environment, tab):
    with suppress(RuntimeError):
        environment.browser.person.api("tabs.remove", tab)


def crash_tab(environment, _tab):
    environment.browser.kill_page_processes()


def navigate_away(environment, tab):
    with suppress(RuntimeError):
        environment.browser.person.api("tabs.reload", tab)


def faults_of(family):
    common = [kill_bridge, reload_extension, switch_off_and_on, close_tab, crash_tab, navigate_away]
    return common + [end_worker] * (family == "chrome")


@pytest.fixture
def own_environment(family, home, launch, cleanup):
    """A browser that a test may break."""
    home.start_bridge()
    return SimpleNamespace(home=home, browser=launch(family), agent=cleanup.enter_context(closing(Agent(home, family))))


@pytest.mark.timeout(600)
def test_a_fault_in_mid_call_is_reported_and_the_next_call_works(own_environment, site, family):
    agent = own_environment.agent
    url = site.page(PAGE)
    for count, fault in enumerate(faults_of(family), 1):
        agent.open(url)
        running = agent.start("evaluate", expression="fetch('/began'); new Promise(() => {})", timeoutMs=120_000)
        wait_until(lambda count=count: len(site.seen("/began")) >= count)
        fault(own_environment, agent.tab)
        error = text_of(running.result(30))
        assert error.startswith("no_tab:" if fault is close_tab else "disconnected:"), (fault, error)
        assert "may have happened" in error, (fault, error)
        if fault is close_tab:
            assert agent.fails("snapshot").startswith("no_tab:")
            continue
        if fault is crash_tab:
            assert "crashed" in agent.fails("snapshot")
            agent.call("navigate", action="reload")
        clicks = len(site.seen("/did"))
        agent.call("click", name="Do")
        assert [tab["owner"] for tab in agent.json("tabs") if tab["tabId"] == agent.tab] == ["you"], fault
        assert len(site.seen("/began")) == count
        wait_until(lambda clicks=clicks: len(site.seen("/did")) == clicks + 1)
        agent.call("close")
    assert len(site.seen("/did")) == len(faults_of(family)) - 1


@pytest.mark.long
@pytest.mark.timeout(600)
def test_no_fault_leaves_a_routed_request_hanging(own_environment, site, family):
    agent = own_environment.agent
    faults = [kill_bridge, switch_off_and_on, reload_extension] + [end_worker] * (family == "chrome")
    hold = """const {playwright: page} = await cua.getTab(null, {emit: false});
      await new Promise(async (held) => {
        await page.route("**/held", held);
        await page.evaluate(() => void fetch("/held").finally(() => fetch("/over")));
      })"""
    for count, fault in enumerate(faults, 1):
        agent.open(site.page(PAGE))
        agent.call("run", code=hold)
        assert len(site.seen("/over")) == count - 1
        fault(own_environment, agent.tab)
        wait_until(lambda count=count: len(site.seen("/over")) == count, 15)
        assert agent.evaluate("fetch('/held').then((response) => response.status)") == 404, fault


def test_after_the_browser_quits_its_old_tab_is_never_mistaken(own_environment, site):
    agent, browser = own_environment.agent, own_environment.browser
    agent.open(site.page(PAGE))
    running = agent.start("evaluate", expression="fetch('/began'); new Promise(() => {})")
    wait_until(lambda: site.seen("/began"))
    profile = browser.id
    # A clean exit, so that the profile's id is on disk.
    browser.person.start("platform/api", "api", "windows", "remove", [browser.person.tabs()[0]["windowId"]])
    assert text_of(running.result(20)).startswith(("disconnected:", "no_tab:"))
    browser.process.wait(60)
    assert agent.fails("snapshot").startswith("no_browser:")
    assert browser.start().id == profile
    browser.person.open(site.page("<title>The person's own</title>"))
    assert agent.fails("snapshot").startswith("no_tab:")
    assert agent.fails("snapshot", tabId=agent.tab).startswith("no_tab:")
    assert '"Home"' in agent.open(site.page(PAGE))


def test_a_browser_frozen_as_in_sleep_is_noticed_and_does_nothing_late(own_environment, site):
    agent = own_environment.agent
    agent.open(site.page(PAGE))
    browser = psutil.Process(own_environment.browser.process.pid)
    frozen = [browser, *browser.children(recursive=True)]
    for process in frozen:
        process.send_signal(signal.SIGSTOP)
    error = agent.fails("click", name="Do", timeoutMs=60_000)
    for process in frozen:
        process.send_signal(signal.SIGCONT)
    assert error.startswith("disconnected:")
    assert "may have happened" in error
    wait_until(lambda: own_environment.home.status()["browsers"])
    assert agent.evaluate("document.title") == "Home"
    assert len(site.seen("/did")) <= 1


def test_a_page_in_an_endless_loop_times_out_delays_nobody_and_can_be_closed(agent, site, hanging_site, person):
    agent.open(site.page("<title>Calm</title>"))
    calm = agent.tab
    agent.open(hanging_site.page("<button>Go</button>"))
    agent.evaluate("void setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); }, 50)")
    wait_until(lambda: agent.result("snapshot", timeoutMs=1500).is_error)
    assert "Nothing was done" in agent.fails("click", name="Go", timeoutMs=2000)
    stuck = agent.start("snapshot", tabId=agent.tab, timeoutMs=100_000)
    assert agent.evaluate("document.title", tabId=calm) == "Calm"
    agent.call("close", tabId=agent.tab)
    assert text_of(stuck.result(30)).startswith("no_tab:")
    assert agent.tab not in [tab["id"] for tab in person.tabs()]


@pytest.mark.only("chrome")
def test_another_extensions_frame_turns_input_to_dom_until_it_is_gone(home, display, site, cleanup, family):
    browser = cleanup.enter_context(closing(Browser("chrome", home, display, other_extension=MANAGER)))
    home.start_bridge()
    browser.start()
    agent = cleanup.enter_context(closing(Agent(home, family)))
    agent.open(
        site.page("<input><button onclick='this.textContent = `real ${event.isTrusted} ${confirm(1)}`'>Go</button>")
    )
    agent.call("dialog", action="policy", policy="accept")
    assert "real true true" in agent.call("click", selector="button")
    agent.result("click", selector="input")
    wait_until(lambda: site.seen("/menu"))
    result = agent.call("click", selector="button")
    assert "real false true" in result
    assert "another extension's frame" in result
    agent.evaluate("document.querySelector('iframe').remove()")
    wait_until(lambda: "real true true" in agent.call("click", selector="button"))


# Adds its own frame beside a field, as password managers do.
MANAGER = {
    "manifest.json": """{"name": "manager", "version": "1", "manifest_version": 3,
        "content_scripts": [{"matches": ["<all_urls>"], "js": ["fill.js"]}],
        "web_accessible_resources": [{"matches": ["<all_urls>"], "resources": ["menu.html"]}]}""",
    "menu.html": "Passwords",
    "fill.js": """document.querySelector("input")?.addEventListener("click", () => document.body.append(
        Object.assign(document.createElement("iframe"), {src: chrome.runtime.getURL("menu.html"), onload: () => fetch("/menu")})))""",
}


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("count", [8, pytest.param(100, marks=pytest.mark.long)])
def test_seeded_faults_amid_numbered_actions(own_environment, site, family, count):
    """A hundred in each browser."""
    agent, chance = own_environment.agent, random.Random(8)
    buttons = "".join(
        f"<button data-n={n} onclick=\"navigator.sendBeacon('/did?n={n}')\">Do {n}</button>" for n in range(count * 3)
    )
    url = site.page(buttons)
    agent.open(url)
    succeeded, untouched = set(), set()
    for round_ in range(count):
        numbers = range(round_ * 3, round_ * 3 + 3)
        calls = {n: agent.start("click", selector=f"[data-n='{n}']", timeoutMs=15_000) for n in numbers[:2]}
        # Where in the calls the fault lands is what the seed varies.
        time.sleep(chance.random() * 0.03)
        fault = chance.choice(faults_of(family))
        fault(own_environment, agent.tab)
        for number, call in calls.items():
            result = call.result(20)
            if not result.is_error:
                # A beacon dies with its page, which is no fault of the click.
                if fault not in (crash_tab, close_tab):
                    succeeded.add(number)
            elif "Nothing was done" in text_of(result) or "nothing was sent" in text_of(result):
                untouched.add(number)
        if fault in (close_tab, crash_tab):
            agent.result("close")
            agent.open(url)
        elif fault is navigate_away:
            # Another address, so that the reload cannot pass for this navigation.
            agent.call("navigate", url=f"{url}?after={round_}")
        agent.call("click", selector=f"[data-n='{numbers[2]}']")
        wait_until(lambda last=str(numbers[2]): any(request.query["n"] == last for request in site.seen("/did")))
    done = Counter(int(request.query["n"]) for request in site.seen("/did"))
    assert max(done.values()) == 1
    assert succeeded <= done.keys()
    assert not untouched & done.keys()
    agent.close()
    assert own_environment.home.run("stop").returncode == 0
    ours = [
        p
        for p in psutil.process_iter(["environ", "cmdline"])
        if (p.info["environ"] or {}).get("BROWSER_BRIDGE_HOME") == str(own_environment.home.path)
    ]
    assert [p.info["cmdline"] for p in ours] == []
