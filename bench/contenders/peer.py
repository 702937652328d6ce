"""What the peers share: an npm package, attached to a Chromium of its own in which its tab is in front."""

import json
from contextlib import AsyncExitStack
from pathlib import Path

from bench.browsers import debugging_port, running_browser
from bench.contenders.base import Contender
from bench.link import Server
from tests.support.home import Home

MODULES = Path(__file__).resolve().parents[1] / "node_modules"


class Peer(Contender):
    package: str

    def launch(self, stack: AsyncExitStack, *, headless: bool) -> None:
        if not (MODULES / self.package).is_dir():
            raise SystemExit(f"not_found: {self.package} is not installed. Run bench/run, which installs it.")
        browser = running_browser("chrome", Home(self.folder), headless=headless, extension=False)
        self.browser = stack.enter_context(browser)
        self.port = debugging_port(self.browser)

    def version(self) -> str:
        return f"{self.package} {json.loads((MODULES / self.package / 'package.json').read_bytes())['version']}"

    def _server(self, *command: str | Path, **env: str) -> Server:
        own_folders = {"HOME": str(self.folder), "TMPDIR": str(self.folder)}
        return Server(list(map(str, command)), own_folders | env, self.folder)
