"""What the four applications' servers share: a scratch folder, a free port and a process."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
from filelock import FileLock

from tests.support.browser import end_tree
from tests.support.home import ROOT, free_port
from tests.support.waiting import wait_until

# scripts/test --apps installs into this.
CACHE = ROOT / ".venv/apps"
USER, PASSWORD = "tester", "throwaway-Pa55word"


def installed(path):
    program = CACHE.resolve() / path
    assert program.exists(), f"{program} is not installed; scripts/test --apps installs it"
    return program


def cached(name, sources, make):
    """A file that `make(path)` writes once for each state of the files `sources`."""
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]
    path = CACHE / f"{name}-{digest}"
    with FileLock(CACHE / f"{name}.lock"):
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.unlink(missing_ok=True)
            make(unfinished)
            unfinished.rename(path)
    return path


class Server:
    """A subclass's `start` fills `folder` and calls `serve`."""

    host = "127.0.0.1"

    def __init__(self):
        # Not under pytest's folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="browser-bridge-app-"))
        self.port = free_port()
        self.url = f"http://{self.host}:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        # No proxy setting and none of the person's own configuration reaches the application.
        self.env = {"HOME": str(self.folder), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC"}
        self.process_options = {}
        # The agents whose browser has a session.
        self.signed_in = set()
        self._process = None
        try:
            self.start()
        except BaseException:
            self.close()
            raise

    def start(self):
        raise NotImplementedError

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, **self.process_options
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def serve(self, *command, ready_path):
        log = self.folder / "server.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **self.process_options,
            )

        def answers():
            assert self._process.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                return self.http.get(ready_path).is_success

        wait_until(answers, 150)

    def api(self, method, path, **options):
        answer = self.http.request(method, path, **options)
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None

    def close(self):
        if self._process:
            end_tree(self._process)
        self.http.close()
        shutil.rmtree(self.folder, ignore_errors=True)
