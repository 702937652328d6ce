"""What a person on Windows does, from setup to stop. The browser is Linux's, with the extension that Windows built."""

import json
from contextlib import closing
from urllib.parse import parse_qsl

import pytest
from PIL import Image

from bridge.shared.version import installed_build
from tests.support.agent import Agent
from tests.support.releases import install_checkout, install_release
from tests.support.site import Response
from tests.support.waiting import wait_until
from tests.wine.conftest import windows_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]

FORM = """<meta charset=utf-8><body style="background: #00f"><form method=post action=/sent>
<label>Name <input name=name></label> <button>Send</button></form>"""
JAVASCRIPT = """const tab = await cua.createBrowserTab("chrome", URL);
await tab.playwright.getByLabel("Name").fill(`${(await import("node:os")).platform()} é 🙂`);
await tab.playwright.getByRole("button").click();"""
PYTHON = """import sys
tab = await cua.create_browser_tab("chrome", URL)
await tab.playwright.get_by_label("Name").fill(f"{sys.platform} ü 🙂")
await tab.playwright.get_by_role("button").click()"""


@pytest.fixture
def start_browser(home, launch):
    return lambda: launch("chrome", remote_control=False, flags=[f"--load-extension={home.path}/build/chrome"])


@pytest.fixture
def names_sent(site):
    site.route("/sent", Response("<p>Thank you"))
    return lambda: [dict(parse_qsl(request.body.decode()))["name"] for request in site.seen("/sent")]


def test_setup_a_session_both_kernels_and_stop(home, start_browser, site, names_sent):
    assert windows_path(home.path / "build/chrome") in home.output("setup")
    start_browser()
    assert "FAULT" not in home.output("doctor")
    url = site.page(FORM)
    with closing(Agent(home, "chrome")) as agent:
        agent.open(url)
        agent.call("screenshot", path=windows_path(picture := home.folder / "bild ü.png"))
        with Image.open(picture) as image:
            assert image.convert("RGB").getpixel((image.width // 2, image.height // 2)) == (0, 0, 255)
        agent.call("fill_form", fields=[{"name": "Name", "value": "Zoë 🙂"}], submit=True)
        for language, code in (("javascript", JAVASCRIPT), ("python", PYTHON)):
            agent.call("run", language=language, code=code.replace("URL", json.dumps(url)), timeoutMs=90_000)
            agent.call("run", language=language, code="kept = 6")
            assert "42" in agent.call("run", language=language, code="kept * 7")
        wait_until(lambda: names_sent() == ["Zoë 🙂", "win32 é 🙂", "win32 ü 🙂"])

        # Windows has no signal that breaks into a loop, so the kernel is replaced.
        assert "timeout" in agent.fails("run", language="python", code="while True: pass", timeoutMs=2000)
        assert "42" in agent.call("run", language="python", code="6 * 7", timeoutMs=90_000)

    assert home.status()
    home.output("stop")
    assert home.status() is None


def test_an_upgrade_replaces_the_bridge_and_keeps_the_tabs(home, start_browser, site, names_sent):
    def call(tool, **arguments):
        return home.output("call", tool, json.dumps(arguments), "--session", "test")

    install_release(home.installation)
    home.output("setup")
    assert "build" not in home.status()
    start_browser()
    call("open", url=site.page(FORM))
    call("fill", name="Name", text="Kept")
    config = home.config.read_bytes()

    install_checkout(home.installation)
    home.output("setup")
    assert home.status()["build"]["digest"] == installed_build().digest
    assert home.config.read_bytes() == config
    call("click", name="Send")
    wait_until(lambda: names_sent() == ["Kept"])
