"""A loopback WebSocket server."""

import threading
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


@contextmanager
def socket_server(answer):
    """Answers each message with what `answer` returns for it, if anything. Yields the URL."""

    def handle(connection):
        with suppress(ConnectionClosed):
            for message in connection:
                if reply := answer(message):
                    connection.send(reply)

    with serve(handle, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/"
