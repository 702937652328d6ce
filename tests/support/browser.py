"""Plain headed browsers with no driver, whose flags would hide what background tabs really do."""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import psutil

from bridge.extension.build import FIREFOX_ID, extension_files, zipped
from bridge.managed.chrome import QUIET_CHROME_FLAGS
from bridge.managed.firefox import FIREFOX_ENVIRONMENT, FIREFOX_PREFERENCES
from tests.support.low_cpu import LOW_CPU_FLAGS, LOW_CPU_PREFERENCES, LOW_CPU_USER_CHROME
from tests.support.person import Person
from tests.support.waiting import wait_until

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE *.localhost"
PROGRAMS = {"chrome": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


def program_of(family):
    found = os.environ.get(f"BROWSER_BRIDGE_{family.upper()}") or next(
        filter(None, map(shutil.which, PROGRAMS[family])), None
    )
    assert found, f"{PROGRAMS[family][0]} is not installed; scripts/test installs it"
    return found


def end_tree(process):
    with suppress(psutil.NoSuchProcess):
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


class Display:
    """Xvfb, with a window manager so that focus and minimising are real."""

    def __init__(self):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.name = f":{int(self._server.stdout.readline())}"
        self.env = {"DISPLAY": self.name}
        self._manager = subprocess.Popen(["openbox"], env=os.environ | self.env, stdout=-3, stderr=-3)

    def close(self):
        end_tree(self._manager)
        self._server.terminate()
        self._server.communicate()


class Browser:
    """`person` acts in it. With `remote_control=False` the extension is exactly what the build makes, and there is none.

    With `low_cpu=False` the browser keeps its toolbars and starts processes as a person's does.
    """

    def __init__(
        self,
        family,
        home,
        display,
        name="main",
        remote_control=True,
        flags=(),
        preferences=None,
        other_extension=None,
        low_cpu=True,
    ):
        self.family, self.home, self._display = family, home, display
        self.folder = home.path / f"{family}-{name}"
        self.profile, self.downloads = self.folder / "profile", self.folder / "downloads"
        self.downloads.mkdir(parents=True)
        # The files of another Chrome extension to load beside ours.
        self._other_extension = other_extension or {}
        self._low_cpu = low_cpu
        self.person = Person() if remote_control else None
        files = extension_files(family, home.settings)
        files = self.person.add_remote_control(files) if remote_control else files
        prepare = self._prepare_chrome if family == "chrome" else self._prepare_firefox
        self._command = [program_of(family), *prepare(files, preferences or {}), *flags]
        self.process = None

    def start(self, url="about:blank"):
        """Returns once it is connected to the bridge, if one runs."""
        before = {browser["id"] for browser in (self.home.status() or {}).get("browsers", ())}
        env = os.environ | self._display.env | FIREFOX_ENVIRONMENT | {"HOME": str(self.folder)}
        with (self.folder / "browser.log").open("a") as log:
            self.process = subprocess.Popen([*self._command, url], env=env, stdin=-3, stdout=log, stderr=log)
        if self.home.status():
            (self.id,) = wait_until(lambda: {browser["id"] for browser in self.home.status()["browsers"]} - before, 90)
        if self.person:
            self.user_tab = wait_until(self.person.selected, 60)[0]
        return self

    def kill(self):
        if self.process:
            end_tree(self.process)

    def kill_page_processes(self):
        """Ends the processes that hold web pages."""
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                command = " ".join(process.cmdline())
                if process.name().startswith("Isolated Web") or (
                    "--type=renderer" in command
                    and "--extension-process" not in command
                    and "--top-chrome-webui" not in command
                ):
                    process.kill()

    def close(self):
        self.kill()
        if self.person:
            self.person.close()

    def _prepare_chrome(self, files, preferences):
        extension = self.folder / "extension"
        for name, data in files.items():
            (extension / name).parent.mkdir(parents=True, exist_ok=True)
            (extension / name).write_bytes(data)
        if self._other_extension:
            (other_extension := self.folder / "other-extension").mkdir()
            for name, text in self._other_extension.items():
                (other_extension / name).write_text(text)
            extension = f"{extension},{other_extension}"
        (self.profile / "Default").mkdir(parents=True)
        preferences = {
            "download": {"default_directory": str(self.downloads)},
            # Without developer mode Chrome switches an unpacked extension off when it reloads.
            "extensions": {"ui": {"developer_mode": True}},
            "credentials_enable_service": False,
            **preferences,
        }
        (self.profile / "Default/Preferences").write_text(json.dumps(preferences))
        flags = [f"--user-data-dir={self.profile}", f"--load-extension={extension}", *QUIET_CHROME_FLAGS, LOOPBACK_ONLY]
        flags += ["--window-size=1280,900", "--password-store=basic", "--disable-gpu", "--enable-logging=stderr"]
        # A stock browser, which is what `low_cpu=False` asks for, has no WebMCP yet.
        flags += ["--enable-features=WebMCP"] * self._low_cpu
        return flags + LOW_CPU_FLAGS * self._low_cpu + ["--no-sandbox"] * (os.geteuid() == 0)

    def _prepare_firefox(self, files, preferences):
        (self.profile / "extensions").mkdir(parents=True)
        (self.profile / f"extensions/{FIREFOX_ID}.xpi").write_bytes(zipped(files))
        if self._low_cpu:
            preferences = LOW_CPU_PREFERENCES | preferences
            (self.profile / "chrome").mkdir()
            (self.profile / "chrome/userChrome.css").write_text(LOW_CPU_USER_CHROME)
        preferences = {
            **FIREFOX_PREFERENCES,
            "xpinstall.signatures.required": False,
            "extensions.autoDisableScopes": 0,
            "network.dns.disabled": True,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "signon.rememberSignons": False,
            "devtools.console.stdout.content": True,
            "devtools.console.stdout.chrome": True,
            **preferences,
        }
        lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
        (self.profile / "user.js").write_text("\n".join(lines))
        return ["--new-instance", "--profile", str(self.profile), "--width", "1280", "--height", "900"]
