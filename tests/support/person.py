"""The person at the browser, acting through tests/support/remote-control.js."""

import itertools
import json
import threading
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.waiting import wait_until


class Person:
    def __init__(self):
        # Counts the starts of the extension's background.
        self.connections = 0
        self._socket = None
        self._ids = itertools.count(1)
        self._answers = {}
        self._server = serve(self._read_answers, "127.0.0.1", 0, ping_interval=None, max_size=None, close_timeout=0.1)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def add_remote_control(self, files):
        """Adds the remote control to an extension's files."""
        modules = [name for name in files if name.startswith(("background/", "platform/")) and name.endswith(".js")]
        lines = [f'import * as m{index} from "./{name}";' for index, name in enumerate(modules)]
        roots = ", ".join(f'"{name[:-3]}": m{index}' for index, name in enumerate(modules))
        port = self._server.socket.getsockname()[1]
        lines += [
            'import { connectRemoteControl } from "./remote-control.js";',
            f"connectRemoteControl({port}, {{ globalThis, {roots} }});",
        ]
        remote_control = Path(__file__).with_name("remote-control.js").read_bytes()
        return files | {
            "remote-control.js": remote_control,
            "background.js": files["background.js"] + "\n".join(lines).encode(),
        }

    def start(self, *path):
        """Like `follow`, but returns a future: for steps that end the background."""
        request_id = next(self._ids)
        answer = self._answers[request_id] = Future()
        wait_until(lambda: self._socket, 60).send(json.dumps({"id": request_id, "path": path}))
        return answer

    def follow(self, *path):
        """From a module, as in follow("background/tabs/tabs", "knownTab", [7], "owner"). A list calls."""
        return self.start(*path).result(30)

    def api(self, name, *args):
        """An extension API, as in api("tabs.query", {})."""
        return self.follow("platform/api", "api", *name.split("."), list(args))

    def settings(self):
        return self.follow("background/policy/settings", "settings")

    def set(self, **settings):
        """Changes what the popup would."""
        self.follow("background/policy/settings", "saveSettings", [settings])
        wait_until(lambda: settings.items() <= self.settings().items())

    def set_access(self, default, sites=None):
        """Access by site, as in set_access("ask", {"localhost": "read"}). Returns once requests are ruled by it."""
        rules = [{"site": site, "level": level} for site, level in (sites or {}).items()]
        self.set(siteAccess={"version": 1, "default": default, "rules": rules})
        self.follow("background/access/blocking", "updateBlocking", [])

    def tabs(self):
        return self.api("tabs.query", {})

    def selected(self):
        return [tab["id"] for tab in self.tabs() if tab["active"]]

    def activations(self):
        """The tabs that have been selected so far, however briefly."""
        return self.follow("activations")

    def open(self, url, active=False):
        """A tab of the person's own, loaded. Returns its id."""
        tab_id = self.api("tabs.create", {"url": url, "active": active})["id"]
        wait_until(
            lambda: (tab := self.api("tabs.get", tab_id))["status"] == "complete" and tab["url"] != "about:blank"
        )
        return tab_id

    @contextmanager
    def minimising(self):
        """Yields the window's id."""
        window = self.api("windows.getLastFocused")["id"]
        self._set_state(window, "minimized")
        try:
            yield window
        finally:
            self._set_state(window, "normal")

    def _set_state(self, window, state):
        self.api("windows.update", window, {"state": state})
        wait_until(lambda: (self.api("windows.get", window)["state"] == "minimized") == (state == "minimized"))

    def reload_extension(self):
        before = self.connections
        self.start("platform/api", "api", "runtime", "reload", [])
        wait_until(lambda: self.connections > before, 60)

    def end_worker(self):
        """Returns once Chrome has started another."""
        before = self.connections
        script = self.api("runtime.getURL", "background.js")
        target = {"targetId": next(one["id"] for one in self.api("debugger.getTargets") if one["url"] == script)}
        # The attachment from an earlier time may have outlived that worker.
        with suppress(RuntimeError):
            self.api("debugger.attach", target, "1.3")
        self.start("platform/api", "api", "debugger", "sendCommand", [target, "Target.closeTarget", target])
        wait_until(lambda: self.connections > before, 60)

    def close(self):
        self._server.shutdown()

    def _read_answers(self, socket):
        self._socket = socket
        self.connections += 1
        with suppress(ConnectionClosed):
            for message in map(json.loads, socket):
                answer = self._answers.pop(message["id"])
                if "error" in message:
                    answer.set_exception(RuntimeError(message["error"]))
                else:
                    answer.set_result(message.get("value"))
        if self._socket is socket:
            self._socket = None
