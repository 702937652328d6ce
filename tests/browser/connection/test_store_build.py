"""The store build in a fresh profile, with a user folder of the test's own."""

import json
import re
import zipfile
from contextlib import closing

import pytest
from selenium.webdriver.common.keys import Keys

from bridge.extension.build import zipped
from bridge.shared.version import OLDEST_PROTOCOL, PROTOCOL
from tests.support.agent import Agent
from tests.support.browser import Browser
from tests.support.installation import USER_VARIABLES
from tests.support.pairing import mistyped, new_code
from tests.support.selenium_browser import SeleniumBrowser
from tests.support.waiting import wait_until

FORM = "<title>Form</title><form action=/sent><input aria-label=Name name=name><button>Send</button></form>"


def built_files(home, family):
    if family == "firefox":
        with zipfile.ZipFile(home.path / "build/store/firefox.xpi") as xpi:
            return {name: xpi.read(name) for name in xpi.namelist()}
    folder = home.path / "build/store/chrome"
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def change_build(home, family, name, pattern, replacement):
    """Makes the store build one of another release."""
    files = built_files(home, family)
    files[name], count = re.subn(pattern.encode(), replacement.encode(), files[name])
    assert count == 1
    if family == "firefox":
        (home.path / "build/store/firefox.xpi").write_bytes(zipped(files))
    else:
        (home.path / "build/store/chrome" / name).write_bytes(files[name])


def set_protocols(home, family, oldest, newest):
    for name, value in {"OLDEST_PROTOCOL": oldest, "PROTOCOL": newest}.items():
        change_build(home, family, "shared/version.js", rf"const {name} = \d+", f"const {name} = {value}")


def other_extension(family, site):
    """Asks the host as ours does, and tells the site what came of it."""
    script = f"""(globalThis.browser ?? chrome).runtime.sendNativeMessage("browser_bridge", {{version: 1}})
        .then(JSON.stringify, (error) => `refused: ${{error.message}}`)
        .then((outcome) => fetch("{site.origin}/other?" + new URLSearchParams({{outcome}}), {{mode: "no-cors"}}));"""
    manifest = {"name": "Other", "version": "1", "permissions": ["nativeMessaging"]}
    if family == "chrome":
        manifest |= {"manifest_version": 3, "background": {"service_worker": "other.js"}}
    else:
        manifest |= {"manifest_version": 2, "background": {"scripts": ["other.js"]}}
        manifest["browser_specific_settings"] = {"gecko": {"id": "other@extension.invalid"}}
    return {"manifest.json": json.dumps(manifest), "other.js": script}


@pytest.fixture
def set_up(family, home, display, monkeypatch, cleanup):
    """Runs `setup --store`, and gives a browser with that build, not yet started."""

    def set_up(change=None, **options):
        user = home.path / f"{family}-main"
        home.env = {name: value for name, value in home.env.items() if not name.startswith(USER_VARIABLES)}
        home.env |= {"HOME": str(user), "BROWSER_BRIDGE_NATIVE_MESSAGING": "true"}
        home.run("setup", "--store", check=True)
        if change:
            change()
        monkeypatch.setattr("tests.support.browser.extension_files", lambda *_: built_files(home, family))
        if family == "chrome":  # The profile is where Chromium keeps it by default.
            (user / "profile").symlink_to(user / ".config/chromium")
        return cleanup.enter_context(closing(Browser(family, home, display, **options)))

    return set_up


def test_it_connects_by_itself_also_after_a_restart_and_a_new_token(family, home, set_up, site, cleanup):
    other = other_extension(family, site)
    browser = set_up(remote_control=False, other_extension=other)
    if family == "firefox":
        (browser.profile / "extensions/other@extension.invalid.xpi").write_bytes(zipped(other))
    browser.start()
    (asked,) = wait_until(lambda: [one for one in site.requests if one.path == "/other"])
    assert asked.query["outcome"].startswith("refused: ")

    browser.kill()
    wait_until(lambda: not home.status()["browsers"])
    browser.start()

    home.run("rotate-token", check=True)
    old_token, home.token = home.token, json.loads(home.config.read_text())["token"]
    assert home.token != old_token
    agent = cleanup.enter_context(closing(Agent(home)))
    agent.open(site.page(FORM))
    if family == "chrome":
        assert agent.evaluate("document.title") == "Form"
    else:
        for tool, arguments in {
            "evaluate": {"expression": "1"},
            "click": {"name": "Send", "until": {"js": "1"}},
        }.items():
            assert agent.fails(tool, **arguments).startswith("unsupported: a store build runs")
    agent.call("fill", name="Name", text="Ada")
    agent.call("click", name="Send")
    assert [one.query for one in site.requests if one.path == "/sent"] == [{"name": "Ada"}]

    assert "FAULT" not in home.run("doctor").stdout
    home.run("uninstall", check=True)
    assert not list(browser.folder.rglob("browser_bridge.json")) and not home.status()


@pytest.mark.long
def test_no_received_code_runs_without_the_debugger(family, home, set_up, site, cleanup):
    browser = set_up().start()
    browser.person.set(trustedInput=False)
    agent = cleanup.enter_context(closing(Agent(home)))
    agent.open(site.page(FORM))
    assert "only through the debugger" in agent.fails("evaluate", expression="fetch('/ran')")
    assert "only through the debugger" in agent.fails("wait", js="fetch('/ran')")
    script = f"""
        const page = (await cua.getTab("{agent.tab}")).playwright;
        await page.route("**/a.js", (route) => route.fulfill({{contentType: "text/javascript", body: "fetch('/ran')"}}));
        await page.goto({json.dumps(site.page("<script src=/a.js></script>"))});"""
    assert "unsupported" in agent.result("run", code=script).content[0].text
    assert not [one for one in site.requests if one.path == "/ran"]


@pytest.mark.long
def test_without_a_host_the_popup_pairs_with_a_code(family, home, display, cleanup):
    home.run("setup", "--store", check=True)
    popup = cleanup.enter_context(closing(SeleniumBrowser(family, home, display, "build/store")))
    popup.open_popup()
    wait_until(lambda: popup.text("#status") == "Not paired")
    code = new_code(home)
    popup.find("#pairing-code").send_keys(mistyped(code), Keys.ENTER)
    wait_until(lambda: "not the code" in popup.text("#pairing-problem"))
    assert home.status()["browsers"] == []
    popup.find("#pairing-code").clear()
    popup.find("#pairing-code").send_keys(code.lower(), Keys.ENTER)
    wait_until(lambda: popup.text("#status") == "Connected")
    assert [browser["store"] for browser in home.status()["browsers"]] == [True]
    assert not popup.find("#pairing").is_displayed()


@pytest.mark.long
def test_a_build_of_another_release_works_and_names_the_remedy_for_what_it_lacks(family, home, set_up, site, cleanup):
    def change():
        set_protocols(home, family, OLDEST_PROTOCOL - 1, PROTOCOL + 1)
        change_build(home, family, "background/connection/profile.js", '"until",', "")
        change_build(home, family, "background/commands/index.js", r"\n  hover,", "")

    set_up(change, remote_control=False).start()
    agent = cleanup.enter_context(closing(Agent(home)))
    agent.open(site.page(FORM))
    for refusal in (agent.fails("click", name="Send", until={"text": "Sent"}), agent.fails("hover", name="Send")):
        assert refusal.startswith("unsupported: ") and "Update the extension from its store" in refusal
    assert not site.seen("/sent")
    agent.call("click", name="Send")
    assert site.seen("/sent")


@pytest.mark.long
@pytest.mark.parametrize(
    ("protocol", "in_popup", "for_agent"),
    [
        (OLDEST_PROTOCOL - 1, "Update the extension from its store", "If it is from a store, update it there"),
        (PROTOCOL + 1, "Upgrade browser-bridge", "Upgrade browser-bridge"),
    ],
    ids=["older", "newer"],
)
def test_with_no_protocol_in_common_both_sides_say_which_to_update(
    family, home, display, cleanup, protocol, in_popup, for_agent
):
    home.run("setup", "--store", check=True)
    set_protocols(home, family, protocol, protocol)
    popup = cleanup.enter_context(closing(SeleniumBrowser(family, home, display, "build/store")))
    popup.open_popup()
    wait_until(lambda: popup.text("#status") == "Not paired")
    popup.find("#pairing-code").send_keys(new_code(home), Keys.ENTER)
    wait_until(lambda: in_popup in popup.text("#remedy"))
    assert for_agent in cleanup.enter_context(closing(Agent(home))).fails("tabs", timeoutMs=1000)
