"""The popup and the request window of the unmodified builds, pressed as a person would."""

import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image, ImageStat
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.expected_conditions import alert_is_present

from tests.support.home import Home
from tests.support.selenium_browser import SeleniumBrowser
from tests.support.sharing import COUNTER, HttpAgent, owners
from tests.support.waiting import wait_until

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def browsers():
    started = {}
    yield started
    for browser in started.values():
        browser.close()
        browser.home.kill_bridge()


@pytest.fixture
def popup(family, browsers, display, tmp_path_factory):
    if family not in browsers:
        home = Home(tmp_path_factory.mktemp("popup"))
        home.run("setup", check=True)
        browsers[family] = SeleniumBrowser(family, home, display)
    browser = browsers[family]
    browser.home.start_bridge()
    browser.open_popup()
    browser.api("storage.local.remove('settings')")
    wait_until(lambda: browser.text("#status") == "Connected")
    return browser


@pytest.fixture
def session(popup):
    agent = HttpAgent(popup.home, "popup")
    yield agent
    agent.close(close="true")


def unfold(popup):
    for index in (1, 2, 3):
        popup.find(f"details:nth-of-type({index}) summary").click()


def retype(popup, field, *keys):
    popup.find(field).send_keys(Keys.CONTROL, "a")
    popup.find(field).send_keys(Keys.DELETE, *keys)


def badge(popup):
    return popup.api(f"{'action' if popup.family == 'chrome' else 'browserAction'}.getBadgeText({{}})")


def test_it_says_connected_or_why_not_and_switches_off(popup, site):
    home = popup.home
    assert badge(popup) == "on"
    popup.find("#enabled").click()
    wait_until(lambda: popup.text("#status") == "Switched off" and not home.status()["browsers"])
    assert badge(popup) == "off"
    popup.find("#enabled").click()
    wait_until(lambda: popup.text("#status") == "Connected" and home.status()["browsers"])

    home.kill_bridge()
    wait_until(lambda: f"No bridge is running on port {home.port}" in popup.text("#remedy"))
    assert popup.text("#status") == "Not connected"
    with closing(socket.create_server(("127.0.0.1", home.port))):
        wait_until(lambda: f"Port {home.port} is taken" in popup.text("#remedy"))
        assert badge(popup) == "!"
    home.start_bridge()
    wait_until(lambda: popup.text("#status") == "Connected")


def test_pairing_by_hand(popup, home):
    home.start_bridge()
    unfold(popup)
    retype(popup, "#port", str(home.port), Keys.ENTER)
    wait_until(lambda: "another token" in popup.text("#remedy"))
    retype(popup, "#token", home.token)
    wait_until(lambda: home.status()["browsers"])
    retype(popup, "#token")
    retype(popup, "#port", Keys.ENTER)
    wait_until(lambda: popup.home.status()["browsers"])


def test_sessions_show_as_text_and_a_tab_can_be_taken_back(popup, session, site):
    tab = session.open(site.page(COUNTER.replace("Counter", MARKUP)), sessionName=MARKUP)
    session.call("click", name="Add")
    wait_until(lambda: popup.text(".session .quiet") == "click, just now")
    assert popup.text(".session h3") == popup.text(f"#show-{tab}") == MARKUP
    wait_until(lambda: (popup.text(".steps li") or "").split()[1:] == ["click", "“Add”", "ok"])
    session.fails("click", name=MARKUP, timeoutMs=1000)
    wait_until(lambda: popup.text(".steps .failed") == "not_found")
    assert popup.text(".steps bdi") == f"“{MARKUP}”"
    assert popup.text("main :is(img, b)") is None
    assert badge(popup) == "1"
    popup.find(f"#release-{tab}").click()
    wait_until(lambda: popup.text("#sessions") == "No agent is using a tab.")
    assert "taken tab" in session.fails("click", name="Add")
    assert owners(session)[tab] == "user"
    session.call("close", tabId=tab)


def test_pause_and_the_site_lists_by_keyboard(popup, session, site):
    def keys(*sequence):
        ActionChains(popup.driver).send_keys(*sequence).perform()

    popup.find("#enabled").send_keys(Keys.TAB)
    keys(Keys.ENTER)
    wait_until(lambda: popup.text("#status") == "Connected, paused")
    assert session.fails("open", url=site.origin).startswith("paused:")
    keys(Keys.SPACE, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.TAB, "no<site", Keys.ENTER)
    assert "is not a site" in popup.find("#new-site").get_property("validationMessage")
    retype(popup, "#new-site", "https://Bank.example/login, 127.0.0.1", Keys.ENTER)
    wait_until(lambda: popup.text("#sites-summary") == "2 rules, others: Allowed")
    wait_until(lambda: popup.text("#status") == "Connected")
    assert stored_levels(popup) == {"bank.example": "blocked", "127.0.0.1": "blocked"}
    assert session.fails("open", url=site.origin).startswith("site_blocked:")
    popup.find("[aria-label='Remove 127.0.0.1']").send_keys(Keys.ENTER)
    wait_until(lambda: popup.text("#sites-summary") == "1 rule, others: Allowed")
    session.open(site.origin)


def stored_levels(popup):
    return {rule["site"]: rule["level"] for rule in popup.stored().get("siteAccess", {}).get("rules", ())}


def test_the_old_lists_show_as_levels_and_the_current_site_takes_one_click(popup, session, site):
    lists = {"version": 1, "allowedSites": ["127.0.0.1", "www.bank.example"], "blockedSites": ["bank.example"]}
    popup.api("storage.local.set({settings: arguments[0]})", lists)
    wait_until(lambda: popup.text("#sites-summary") == "2 rules, others: Blocked")
    session.open(site.page(COUNTER), active=True)
    here = f"127.0.0.1:{site.port}"
    wait_until(lambda: popup.text("#current-site") == here)
    assert popup.text("#current [aria-pressed=true]") == "Allowed"
    # The driver's own click would select the popup's tab.
    popup.driver.execute_script("document.querySelector('#current-read').click()")
    wait_until(lambda: stored_levels(popup) == {"127.0.0.1": "allowed", "bank.example": "blocked", here: "read"})
    assert lists.items() <= popup.stored().items()
    assert f'their rule for "{here}" is Read only' in session.fails("click", name="Add")
    assert site.seen("/hit") == []


def test_the_first_run_page_waits_unselected_and_ask_is_answered_in_the_popup(popup, session, site):
    (first_run,) = [tab for tab in popup.api("tabs.query({})") if tab["url"].endswith("/first-run.html")]
    assert not first_run["active"]
    popup.driver.get(first_run["url"])
    wait_until(lambda: popup.find("[value=allowed]").is_selected())
    popup.find("[value=ask]").click()
    wait_until(lambda: "Ask is in force" in popup.text("#saved"))
    popup.open_popup()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(session.open, site.page(COUNTER))
        wait_until(lambda: popup.text(".request h2") == f"Allow 127.0.0.1:{site.port}?")
        assert popup.text(".request code") == "open"
        assert site.requests == []
        popup.find("[id^=approve-]").click()
        waiting.result()
    assert len(site.requests) == 1
    wait_until(lambda: not any("request.html" in tab["url"] for tab in popup.api("tabs.query({})")))


def test_every_setting_is_saved_and_unknown_ones_are_kept(popup, session, site):
    popup.api("storage.local.set({settings: arguments[0]})", {"version": 7, "later": [1]})
    unfold(popup)
    retype(popup, "#profileName", MARKUP)
    retype(popup, "#idleHours", "0.5")
    retype(popup, "#promptText", "Ada")
    popup.find("option[value=accept]").click()
    switches = {"allowFiles": True, "allowPrivate": True, "cursor": False, "switchToNewTabs": True}
    if popup.family == "chrome":
        switches |= {"trustedInput": False, "keepDebugger": True}
    else:
        assert not popup.find("#trustedInput").is_displayed()
    for name in switches:
        popup.find(f"#{name}").click()
    typed = {"profileName": MARKUP, "idleHours": 0.5, "promptText": "Ada", "dialogPolicy": "accept"}
    wait_until(lambda: popup.stored() == {"version": 7, "later": [1], **typed, **switches})
    popup.open_popup()
    assert popup.find("#idleHours").get_property("value") == "0.5"
    assert MARKUP in popup.text("#remedy")

    tab = session.open(site.page("<button onclick='document.title = prompt()'>Ask</button>"), browser=MARKUP)
    assert '"Ada"' in session.call("click", name="Ask").partition("\n")[0]
    assert [row["tabId"] for row in session.json("tabs") if row["active"]] == [tab]


def test_a_task_is_recorded_named_and_saved(popup, site):
    url = site.page(
        "<title>Orders</title><input id=who aria-label=Customer><input id=word type=password aria-label=Word><button>Send</button>"
    )
    page = popup.api("tabs.create({url: arguments[0], active: false})", url)["id"]
    wait_until(lambda: popup.api(f"tabs.get({page})")["title"] == "Orders")
    popup.find("#record:enabled").click()
    wait_until(lambda: badge(popup) == "REC")
    popup.switch_to("Orders")
    popup.find("browser-bridge-recording")
    popup.find("#who").send_keys(MARKUP)
    popup.find("#word").send_keys("hunter2x")
    popup.find("button").click()
    popup.open_popup()
    wait_until(lambda: popup.text("#recorder-title") == "Recording, 4 steps")
    popup.find("#stop-recording").click()
    popup.find("#value-1").send_keys("customer")
    popup.find("#value-2").send_keys("shop")
    assert MARKUP in popup.text("#recorder") and "hunter" not in popup.text("#recorder")
    popup.find("#routine-name").send_keys("new order", Keys.ENTER)
    wait_until(lambda: "Saved as “new order”" in popup.text("#recorder"))
    assert badge(popup) != "REC"
    popup.api(f"tabs.remove({page})")
    popup.home.run("routine", "export", "new order", "--as", "js", check=True)
    steps = json.loads((popup.home.path / ".local/routines/new order.json").read_text())["steps"]
    assert [step.get("args") for step in steps] == [{"url": url}, {"text": "{customer}"}, {"secret": "shop"}, None]


@pytest.mark.only("chrome")
def test_it_follows_the_colour_scheme(popup):
    def brightness(scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        popup.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        return ImageStat.Stat(Image.open(io.BytesIO(popup.find("body").screenshot_as_png)).convert("L")).mean[0]

    assert brightness("dark") < 64
    assert brightness("light") > 192


def test_done_in_the_request_window_and_decline_in_the_popup(popup, session, site):
    tab = session.open(site.page(COUNTER))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(session.call, "request_human", message=MARKUP)
        popup.switch_to("An agent needs you")
        wait_until(lambda: popup.text(".message") == MARKUP)
        popup.find(f"#done-{tab}").click()
        assert "the user is done" in waiting.result()
        popup.open_popup()
        wait_until(lambda: len(popup.api("windows.getAll()")) == 1)

        waiting = pool.submit(session.call, "request_human", message="Pay")
        wait_until(lambda: badge(popup) == "?" and len(popup.api("windows.getAll()")) == 2)
        popup.open_popup()
        popup.find(f"#decline-{tab}").click()
        assert "the user declined" in waiting.result()


def test_a_dialog_that_the_person_raises_in_an_agents_tab_is_theirs(popup, session, site):
    popup.api("storage.local.set({settings: {trustedInput: false, dialogPolicy: 'dismiss'}})")
    session.open(
        site.page("""<title>Shared</title><button onclick="fetch('/said?' + confirm('Sure?'))">Delete</button>""")
    )
    session.call("focus")
    popup.switch_to("Shared")
    popup.find("button").click()
    wait_until(lambda: alert_is_present()(popup.driver)).accept()
    wait_until(lambda: site.seen("/said"))
    assert "was dismissed" in session.call("click", name="Delete")
    wait_until(lambda: len(site.seen("/said")) == 2)
    assert [list(request.query) for request in site.seen("/said")] == [["true"], ["false"]]
