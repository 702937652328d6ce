"""Release Firefox from conda-forge, which `scripts/test --long` installs."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.process.test_commands import RECEIVED
from tests.support.agent import Agent
from tests.support.home import ROOT
from tests.support.selenium_browser import SeleniumBrowser

pytestmark = pytest.mark.long

FOLDER = Path(os.environ.get("FIREFOX_RELEASES", ROOT / ".venv/firefox"))


def program(release):
    return str(FOLDER / release / "bin/FirefoxApp/firefox")


@pytest.mark.parametrize("release", ["oldest", "newest"])
def test_the_demo_passes(cli, release):
    env = {"BROWSER_BRIDGE_FIREFOX": program(release)}
    assert RECEIVED in cli.output("demo", "--browser", "firefox", env=env)


def test_the_store_build_pairs_by_itself_in_the_newest(home, display, site, monkeypatch, cleanup):
    """As a temporary add-on, since release Firefox keeps only a signed one."""
    monkeypatch.setenv("BROWSER_BRIDGE_FIREFOX", program("newest"))
    home.env = {name: value for name, value in home.env.items() if not name.startswith("XDG_")}
    home.env |= {"HOME": str(home.path), "BROWSER_BRIDGE_NATIVE_MESSAGING": "true"}
    home.run("setup", "--store", check=True)
    cleanup.enter_context(closing(SeleniumBrowser("firefox", home, display, "build/store")))
    agent = cleanup.enter_context(closing(Agent(home)))
    agent.open(site.page("<form action=/sent><input aria-label=Name name=name></form>"))
    agent.call("fill_form", fields=[{"name": "Name", "value": "Ada"}], submit=True)
    assert [request.query for request in site.seen("/sent")] == [{"name": "Ada"}]
