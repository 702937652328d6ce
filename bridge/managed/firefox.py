"""Starts Firefox and installs the extension as a temporary add-on, the one way that release Firefox takes it unsigned.

This uses the DevTools server, which unlike WebDriver BiDi can listen on a private socket file.
"""

import json
import os
import socket
import subprocess
import sys
import time
from io import BufferedRWPair
from pathlib import Path
from typing import Any

from bridge.managed.spec import Spec

# No first-run pages and no traffic of Firefox's own. Nothing here changes how a page behaves.
FIREFOX_PREFERENCES: dict[str, bool | int | str] = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.aboutwelcome.enabled": False,
    # The downloads panel takes the keyboard. Without the second, it still opens for a profile's first download.
    "browser.download.alwaysOpenPanel": False,
    "browser.download.panel.shown": True,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.preonboarding.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.safebrowsing.provider.google4.updateURL": "",
    "browser.safebrowsing.provider.google5.updateURL": "",
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.search.update": False,
    "browser.sessionstore.resume_from_crash": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "termsofuse.bypassNotification": True,
    # After a few crashes Firefox would otherwise stop at its safe mode dialog.
    "toolkit.startup.max_resumed_crashes": -1,
    "toolkit.telemetry.enabled": False,
}
# Release builds ignore services.settings.server without this.
FIREFOX_ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}

_INSTALL_PREFERENCES = {
    "devtools.chrome.enabled": True,
    "devtools.debugger.remote-enabled": True,
    "devtools.debugger.prompt-connection": False,
    # A temporary add-on is uninstalled at exit, and the popup's settings would go with it.
    "extensions.webextensions.keepStorageOnUninstall": True,
    "extensions.webextensions.keepUuidOnUninstall": True,
}
_QUIT = "Services.startup.quit(Ci.nsIAppStartup.eForceQuit)"
_CLOSE_SECONDS = 5
_OUR_LINE_MARKER = b" // browser-bridge"


def write_preferences(profile: Path) -> None:
    """Lines of the user's own are kept, and come last, so they win."""
    file = profile / "user.js"
    theirs = (
        [line for line in file.read_bytes().splitlines() if not line.endswith(_OUR_LINE_MARKER)]
        if file.exists()
        else []
    )
    preferences = FIREFOX_PREFERENCES | _INSTALL_PREFERENCES
    ours = [
        f'user_pref("{name}", {json.dumps(value)});'.encode() + _OUR_LINE_MARKER for name, value in preferences.items()
    ]
    file.write_bytes(b"\n".join([*ours, *theirs, b""]))


class Firefox:
    def __init__(self, spec: Spec, private_folder: Path) -> None:
        self._spec = spec
        self._address: str | tuple[str, int]
        if sys.platform == "win32":
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self._address = probe.getsockname()
            self._family, listen = socket.AF_INET, str(self._address[1])
        else:
            self._family = socket.AF_UNIX
            self._address = listen = str(private_folder / "devtools")
        write_preferences(spec.profile)
        command = [spec.executable, "--new-instance", "--profile", str(spec.profile), "--start-debugger-server", listen]
        if sys.platform == "win32":
            command.append("--wait-for-browser")  # Else the launcher exits at once, leaving a process unknown to us.
        if spec.headless:
            command.append("--headless")
        environment = os.environ | FIREFOX_ENVIRONMENT
        self.process = subprocess.Popen([*command, *spec.extra_arguments, "about:blank"], env=environment)

    def load_extension(self, seconds: float) -> None:
        with self._connect(seconds) as connection, connection.makefile("rwb") as stream:
            _receive(stream, "root")
            addons = _request(stream, to="root", type="getRoot")["addonsActor"]
            _request(stream, to=addons, type="installTemporaryAddon", addonPath=str(self._spec.extension))

    def close(self) -> None:
        """A signal ends Firefox at once, before it has written what pages stored in the last seconds."""
        try:
            with self._connect(_CLOSE_SECONDS) as connection, connection.makefile("rwb") as stream:
                _receive(stream, "root")
                parent = _request(stream, to="root", type="getProcess", id=0)["processDescriptor"]["actor"]
                console = _request(stream, to=parent, type="getTarget")["process"]["consoleActor"]
                _request(stream, to=console, type="evaluateJSAsync", text=_QUIT)
                stream.read()
        except (OSError, EOFError, RuntimeError):
            self.process.terminate()

    def _connect(self, seconds: float) -> socket.socket:
        deadline = time.monotonic() + seconds
        while self.process.poll() is None:
            if time.monotonic() > deadline:
                raise TimeoutError
            connection = socket.socket(self._family)
            if connection.connect_ex(self._address) == 0:
                connection.settimeout(seconds)
                return connection
            connection.close()
            time.sleep(0.05)
        raise EOFError


def _request(stream: BufferedRWPair, to: str, **fields: str | int) -> dict[str, Any]:
    body = json.dumps({"to": to, **fields}).encode()
    stream.write(b"%d:%s" % (len(body), body))
    stream.flush()
    return _receive(stream, to)


def _receive(stream: BufferedRWPair, actor: str) -> dict[str, Any]:
    """The actor's next answer. Packets are `length:JSON`; those with a type are events."""
    while True:
        length = b""
        while (byte := stream.read(1)) != b":":
            if not byte:
                raise EOFError
            length += byte
        packet: dict[str, Any] = json.loads(stream.read(int(length)))
        if "error" in packet:
            raise RuntimeError(packet.get("message", packet["error"]))
        if packet["from"] == actor and "type" not in packet:
            return packet
