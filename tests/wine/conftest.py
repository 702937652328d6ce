"""The product on Windows' Python and Node, under Wine. `scripts/test --long` installs them in .venv/wine."""

import os
import subprocess
from contextlib import closing

import pytest

from tests.support.home import ROOT, Home
from tests.support.releases import install_checkout

PROGRAMS = ROOT / ".venv/wine/python"
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class WindowsHome(Home):
    """Its commands run from `installation`, which is no checkout."""

    def __init__(self, folder, wine_env):
        super().__init__(folder / "home é x")
        self.folder, self.installation = folder, install_checkout(folder / "installation")
        self.errors = folder / "stderr.log"
        self.env |= wine_env | {
            "BROWSER_BRIDGE_HOME": windows_path(self.path),
            "PYTHONPATH": windows_path(self.installation),
            "WINEPATH": windows_path(PROGRAMS),
        }

    def command(self, *args):
        return self._python_command("-m", "mcp_client", *args)

    def output(self, *args):
        return self._succeeds(self.command(*args))

    def python(self, code, *args):
        return self._succeeds(self._python_command("-c", code, *args))

    def _python_command(self, *args):
        # Python under Wine needs pipes for all three streams. Wine hands stderr on to the bridge, which keeps it open,
        # so that pipe cannot be the one that the caller reads to its end.
        logging_errors = ["bash", "-c", 'exec wine "$@" 2> >(exec cat >>"$0" 2>&1)', self.errors]
        return list(map(str, [*logging_errors, PROGRAMS / "python.exe", "-P", *args]))

    def _succeeds(self, command):
        options = {"input": "", "stdout": subprocess.PIPE, "encoding": "utf-8", "timeout": 150}
        ran = subprocess.run(command, env=self.env, cwd=self.folder, **options)
        assert ran.returncode == 0, ran.stdout + self.errors.read_text(errors="replace")
        return ran.stdout

    def close(self):
        if self.status():
            self.output("stop")


@pytest.fixture(scope="session")
def wine_env(tmp_path_factory):
    """A Windows 10 of the tests' own."""
    assert (PROGRAMS / "python.exe").exists(), "scripts/test --long installs Windows' Python"
    prefix = tmp_path_factory.mktemp("wine")
    own = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    own |= {"DISPLAY": "", "LC_ALL": "C.UTF-8"}
    env = os.environ | own
    # Started now, so that Wine's own processes inherit no pipe of a command and keep it open.
    subprocess.run(["wineserver", "--persistent"], env=env, check=True, **QUIET)
    try:
        for command in (["wineboot", "--init"], ["wine", "winecfg", "/v", "win10"]):
            subprocess.run(command, env=env, check=True, **QUIET)
        yield own
    finally:
        subprocess.run(["wineserver", "--kill"], env=env, **QUIET)


@pytest.fixture
def home(tmp_path, wine_env):
    with closing(WindowsHome(tmp_path, wine_env)) as own:
        yield own
