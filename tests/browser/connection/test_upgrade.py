"""An upgrade in place from the last release, while its bridge, its extensions and one of its clients are running."""

import json
from contextlib import closing

import pytest

from bridge.extension.build import FIREFOX_ID, zipped
from bridge.shared.version import VERSION, extension_version, installed_build
from tests.support.agent import Agent, ref_of
from tests.support.home import is_running
from tests.support.installation import Installation
from tests.support.releases import install_checkout, install_release, run_from
from tests.support.waiting import wait_until

FAMILIES = ("chrome", "firefox")
PAGE = """<title>Kept</title><button onclick="navigator.sendBeacon('/clicked' + location.pathname)">Do</button>"""
POPUP_SETTINGS = {"allowedSites": ["127.0.0.1", "localhost"], "blockedSites": ["localhost"], "idleHours": 9}


def built_files(home, family):
    folder = home.path / "build" / family
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def reload_with(browser, files):
    files = browser.person.add_remote_control(files)
    if browser.family == "firefox":
        (xpi := browser.folder / "new.xpi").write_bytes(zipped(files))
        xpi.replace(browser.profile / f"extensions/{FIREFOX_ID}.xpi")
    else:
        for name, data in files.items():
            (path := browser.folder / "extension" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    browser.person.reload_extension()


@pytest.mark.timeout(600)
def test_a_home_made_by_the_release_upgrades_with_nothing_lost(home, launch, site, tmp_path, cleanup, monkeypatch):
    def call(session, tool, **arguments):
        return home.http("POST", f"/v1/tools/browser_{tool}", session, json=arguments).json()["content"][0]["text"]

    def extension_versions():
        return [browser["extensionVersion"] for browser in home.status()["browsers"]]

    def has_clicks(page, count):
        return wait_until(lambda: len(site.seen(f"/clicked/{page}")) == count)

    installation = install_release(tmp_path / "installation")
    run_from(home, installation)
    config = json.loads(home.config.read_text()) | {"timeout_ms": 45_000, "file_roots": [str(tmp_path)], "mine": [1]}
    home.config.write_text(json.dumps(config))
    home.run("setup", check=True)
    old_bridge = home.status()
    assert "build" not in old_bridge
    monkeypatch.setattr("tests.support.browser.extension_files", lambda family, _settings: built_files(home, family))
    browsers = [launch(family) for family in FAMILIES]
    tabs, refs = {}, {}
    for browser in browsers:
        name = browser.family
        browser.person.follow("background/settings", "saveSettings", [POPUP_SETTINGS | {"profileName": f"My {name}"}])
        opened = call(name, "open", url=site.page(PAGE, f"/{name}"), browser=name)
        tabs[name], refs[name] = int(opened.split()[1]), ref_of(opened, '"Do"')
    old_client = cleanup.enter_context(closing(Agent(home, "chrome")))
    old_ref = ref_of(old_client.open(site.page(PAGE, "/old")), '"Do"')

    install_checkout(installation)
    doctor = home.run("doctor").stdout
    assert [line.split()[1] for line in doctor.splitlines() if line.startswith("FAULT")] == [
        "build", "bridge", "extension", "extension"
    ]  # fmt: skip
    assert home.status()["pid"] == old_bridge["pid"]

    # The new client replaces the bridge. The extensions and the other client are still the release's.
    for name in FAMILIES:
        clicked = home.run("call", "click", json.dumps({"ref": refs[name]}), "--session", name)
        assert clicked.returncode == 0, clicked.stderr
        has_clicks(name, 1)
        assert f'[{refs[name]}] button "Do"' in call(name, "snapshot")
        limited = {"params": {"sites": '["127.0.0.1"]'}, "json": {"url": f"{site.origin}/blocked", "browser": name}}
        assert "does not know `SITES`" in home.http("POST", "/v1/tools/browser_open", "limited", **limited).text
    new_bridge = home.status()
    assert not is_running(old_bridge["pid"])
    assert new_bridge["build"]["digest"] == installed_build().digest
    assert extension_versions() == [VERSION] * 2
    old_client.call("click", ref=old_ref)
    has_clicks("old", 1)
    assert home.status()["pid"] == new_bridge["pid"]
    home.kill_bridge()
    old_client.call("click", ref=old_ref)
    has_clicks("old", 2)
    assert home.status()["build"] == new_bridge["build"]

    wait_until(lambda: len(extension_versions()) == 2)
    assert home.run("setup", check=True).stdout.count("reload the extension (or") == 2
    for browser in browsers:
        reload_with(browser, built_files(home, browser.family))
    wait_until(lambda: extension_versions() == [extension_version()] * 2)
    assert home.run("doctor").returncode == 0
    assert {one["id"]: one["name"] for one in home.status()["browsers"]} == {
        browser.id: f"My {browser.family}" for browser in browsers
    }
    for browser in browsers:
        name = browser.family
        assert POPUP_SETTINGS.items() <= browser.person.api("storage.local.get", "settings")["settings"].items()
        assert call("other", "snapshot", browser=name, tabId=tabs[name]).startswith("tab_owned:")
        call(name, "click", name="Do")
        has_clicks(name, 2)
        assert call(name, "open", url=f"http://localhost:{site.port}/blocked").startswith("site_blocked:")
    assert site.seen("/blocked") == []
    assert json.loads(home.config.read_text()) == config


def test_a_managed_browser_that_the_release_started_is_found_and_stopped(tmp_path, cleanup):
    cli = cleanup.enter_context(closing(Installation(tmp_path)))
    installation = install_release(tmp_path / "installation")
    run_from(cli, installation)
    cli.output("launch", "chrome")
    run_file = cli.path / ".local/browsers/managed-chrome/run.json"
    run = json.loads(run_file.read_text())

    install_checkout(installation)
    assert "Managed Chrome" in cli.output("launch", "chrome")
    assert json.loads(run_file.read_text()) == run
    assert "then `browser-bridge launch chrome`" in cli.output("status")
    assert "Stopped the bridge, Managed Chrome" in cli.output("stop")
    assert cli.processes() == []
