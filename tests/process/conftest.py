import socketserver
import threading
from contextlib import closing

import pytest

from tests.support.installation import Installation


@pytest.fixture
def cli(tmp_path):
    with closing(Installation(tmp_path)) as installation:
        yield installation


@pytest.fixture
def proxy():
    """Records every request that would have left the machine, and lets none through."""

    class Refuse(socketserver.StreamRequestHandler):
        def handle(self):
            if line := self.rfile.readline():
                server.requests.append(line)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refuse) as server:
        server.requests, server.daemon_threads = [], True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
