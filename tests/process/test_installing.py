"""Installs as a user does, from what is committed. These need the package registries."""

import os
import subprocess
import sys

import pytest

from tests.process.test_commands import RECEIVED
from tests.support.home import ROOT

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


@pytest.fixture
def clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "a clone"], check=True)
    return tmp_path / "a clone"


@pytest.fixture
def outsider(cli):
    """No checkout in reach and no home chosen."""
    del cli.env["PYTHONPATH"], cli.env["BROWSER_BRIDGE_HOME"]
    cli.env |= {"BROWSER_BRIDGE_PORT": str(cli.port), "BROWSER_BRIDGE_NATIVE_MESSAGING": "false"}
    return cli


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_setup_and_demo_work_outside_the_checkout(outsider, clone, tmp_path, source):
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", clone], check=True)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", requirement], check=True)
    clone.rename(tmp_path / "gone")
    program = str(tmp_path / "venv/bin/browser-bridge")
    outsider.command = lambda *args: [program, *args]

    assert f'"command": "{program}"' in outsider.output("setup")
    assert (tmp_path / ".local/share/browser-bridge/build/firefox.xpi").is_file()
    for family in ("chrome", "firefox"):
        assert RECEIVED in outsider.output("demo", "--browser", family)
    outsider.output("install-skill")
    assert (tmp_path / ".agents/skills/browser-bridge/references/tools.md").is_file()


def test_start_ends_with_the_demo_in_a_fresh_clone(outsider, clone):
    # pip finds its configuration through the real user folder.
    outsider.env["HOME"] = os.environ["HOME"]
    outsider.command = lambda *args: [clone / ".venv/bin/browser-bridge", *args]
    printed = subprocess.check_output([clone / "scripts/start"], env=outsider.env, stdin=subprocess.DEVNULL, text=True)
    assert printed.strip().endswith(RECEIVED)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""
