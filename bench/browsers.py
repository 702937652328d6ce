"""The browsers: the tests' ones with their stock settings, each on a display of its own so none covers another."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psutil

from tests.support.browser import Browser, Display
from tests.support.home import Home
from tests.support.waiting import wait_until


class _BareChromium(Browser):
    """The same flags and preferences, without our extension."""

    def _prepare_chrome(self, files: Any, preferences: Any) -> list[str]:
        flags = super()._prepare_chrome(files, preferences)
        return [flag for flag in flags if not flag.startswith("--load-extension")]


@contextmanager
def running_bridge(folder: Path) -> Iterator[Home]:
    home = Home(folder)
    try:
        home.start_bridge()
        yield home
    finally:
        home.kill_bridge()


@contextmanager
def running_browser(family: str, home: Home, *, headless: bool, extension: bool = True) -> Iterator[Browser]:
    # Peers attach through the port. Our Chrome opens it too, so that every Chromium runs with the same flags.
    flags = ["--headless"] * headless + ["--remote-debugging-port=0"] * (family == "chrome")
    with ExitStack() as stack:
        display = SimpleNamespace(env={}) if headless else stack.enter_context(closing(Display()))
        browser = (Browser if extension else _BareChromium)(
            family, home, display, remote_control=False, flags=flags, low_cpu=False
        )
        yield stack.enter_context(closing(browser)).start()


def debugging_port(browser: Browser) -> int:
    file = browser.profile / "DevToolsActivePort"
    wait_until(lambda: file.exists() and "\n" in file.read_text(), 90)
    return int(file.read_text().split()[0])


def processes_of(browser: Browser) -> list[psutil.Process]:
    assert browser.process
    main = psutil.Process(browser.process.pid)
    return [main, *main.children(recursive=True)]
