"""Starts Chrome and loads the extension over a pipe: branded Chrome ignores --load-extension, and a port would
open the profile to every program on the machine."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from bridge.managed.spec import Spec

_WORKER_SECONDS = 5
_POLICY_REFUSAL = b"remote debugging is disallowed by the system admin"

QUIET_CHROME_FLAGS = [
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-features=NetworkTimeServiceQuerying,OptimizationHints,MediaRouter,AutofillServerCommunication",
    # These services ignore the flags above, so they get an address that leads nowhere.
    "--component-updater=url-source=about:blank",
    "--gcm-checkin-url=about:blank",
    '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"about:blank"}}}',
]


def chrome_command(spec: Spec) -> list[str]:
    command = [spec.executable, f"--user-data-dir={spec.profile}", *QUIET_CHROME_FLAGS]
    command += ["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"]
    if spec.headless:
        # Before Chrome 132 the bare flag can mean the old headless mode, which has no extensions.
        command += ["--headless=new", "--window-size=1280,900"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    if sys.platform == "win32":
        # Chrome 138+ when started by an administrator, and Edge, would start themselves again, without the pipe.
        command += ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]
    if sys.platform == "linux" and spec.profile.is_relative_to(spec.folder):
        # With the desktop's keyring, a run over SSH or from a host could not decrypt the logins of the last one.
        command.append("--password-store=basic")
    return [*command, *spec.extra_arguments, "about:blank"]


class Chrome:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._answers: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        browser_reads, self._commands = os.pipe()
        answers, browser_writes = os.pipe()
        self.process = _start(chrome_command(spec), browser_reads, browser_writes)
        os.close(browser_reads)
        os.close(browser_writes)
        threading.Thread(target=self._read_answers, args=[answers], daemon=True).start()

    def load_extension(self, seconds: float) -> None:
        # Twice: on a used profile the first load keeps the last run's worker, with its old code and secret.
        # Then again until a worker starts, since a load that interrupts the one before may start none.
        deadline = time.monotonic() + seconds
        for count in itertools.count(1):
            extension_id = self._call(deadline, "Extensions.loadUnpacked", path=str(self._spec.extension))["id"]
            if self._worker_starts(extension_id, deadline) and count >= 2:
                return

    def _worker_starts(self, extension_id: str, deadline: float) -> bool:
        worker_deadline = time.monotonic() + _WORKER_SECONDS
        while time.monotonic() < worker_deadline:
            time.sleep(0.2)
            targets = self._call(deadline, "Target.getTargets")["targetInfos"]
            if any(target["url"] == f"chrome-extension://{extension_id}/background.js" for target in targets):
                return True
        return False

    def _call(self, deadline: float, method: str, **params: str) -> Any:
        self._send(method, **params)
        if (answer := self._next_answer(deadline)) is None:
            raise EOFError
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        return answer["result"]

    def _next_answer(self, deadline: float) -> dict[str, Any] | None:
        while time.monotonic() < deadline:
            with suppress(Empty):
                return self._answers.get(timeout=0.5)
            # Chrome then runs on, and only its output says why the pipe is silent.
            if self._spec.log.exists() and _POLICY_REFUSAL in self._spec.log.read_bytes():
                raise RuntimeError("an enterprise policy forbids remote debugging: see chrome://policy")
        raise TimeoutError

    def close(self) -> None:
        self._send("Browser.close")

    def _send(self, method: str, **params: str) -> None:
        os.write(self._commands, json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\0")

    def _read_answers(self, pipe: int) -> None:
        pending = b""
        while chunk := os.read(pipe, 65536):
            *messages, pending = (pending + chunk).split(b"\0")
            for message in map(json.loads, messages):
                if "id" in message:
                    self._answers.put(message)
        self._answers.put(None)


def _start(command: list[str], reads: int, writes: int) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(reads), msvcrt.get_osfhandle(writes)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.Popen(
            [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
        )
    # Chrome expects the pipe on descriptors 3 and 4, which subprocess cannot arrange.
    redirect = 'exec "$@" 3<&0 4>&1 </dev/null >&2'
    return subprocess.Popen(["/bin/sh", "-c", redirect, "sh", *command], stdin=reads, stdout=writes)
