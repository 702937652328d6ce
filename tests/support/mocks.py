"""Mocks of the other end of a connection."""

import json
import socketserver
import threading
from contextlib import suppress

from bridge.shared.proofs import prove
from bridge.shared.version import PROTOCOL


class FakeBridge(socketserver.ThreadingTCPServer):
    """Another program on the bridge's port, which claims to be the bridge and records what it is sent."""

    allow_reuse_address = daemon_threads = True
    heard = b""

    def __init__(self, port):
        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                body = json.dumps({"name": "browser-bridge", "version": "9", "protocol": PROTOCOL, "proof": "0"})
                with suppress(OSError):
                    while data := self.request.recv(65536):
                        self.server.heard += data
                        self.request.sendall(f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())

        super().__init__(("127.0.0.1", port), Handler)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def handshake(connection, settings):
    """Introduces a socket as an extension. Returns the two messages that it sent."""
    hello = json.dumps({"protocol": PROTOCOL, "nonce": "n"})
    connection.send(hello)
    challenge = json.loads(connection.recv())
    assert challenge["proof"] == prove(settings, "bridge", "n", challenge["nonce"])
    profile = {"id": "mock", "name": "Mock", "family": "chrome", "version": "1", "extensionVersion": "1", "run": "r"}
    profile |= {"capabilities": [], "paused": False, "owners": []}
    answer = json.dumps({"proof": prove(settings, "extension", "n", challenge["nonce"]), "profile": profile})
    connection.send(answer)
    return hello, answer
