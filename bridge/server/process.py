"""The bridge process: its port, its log and uvicorn."""

import logging
import socket
import sys
from logging.handlers import RotatingFileHandler

import uvicorn

from bridge.server.hub import Hub
from bridge.server.routes import create_app
from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.home import local_dir, make_private_dir
from bridge.shared.pidfile import record_bridge
from bridge.shared.settings import Settings, port_taken
from bridge.shared.version import VERSION

# Longer than a client keeps a connection, so that the server never closes one as a request is sent.
KEEP_ALIVE_SECONDS = 600


def run(settings: Settings) -> None:
    """Serve until stopped. Holding the port is what makes this bridge the only one."""
    listener = _listen(settings.port)
    _start_log(settings)
    record_bridge()
    logging.getLogger("bridge").info("version %s listens on 127.0.0.1:%d", VERSION, settings.port)

    def stop() -> None:
        server.should_exit = True

    config = uvicorn.Config(
        create_app(Hub(settings), stop),
        # Windows' usual loop, the Proactor, closes the listener for good when a connection is reset before it is
        # accepted, as one is when a client gives up.
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",
        ws="websockets-sansio",
        ws_max_size=limits.SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=1,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
    )
    server = uvicorn.Server(config)
    server.run([listener])


def _listen(port: int) -> socket.socket:
    # asyncio sets TCP_NODELAY only on sockets that name IPPROTO_TCP; without it a call costs 44 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform == "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("127.0.0.1", port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise port_taken(port, f"a running bridge or another program ({error.strerror})") from None
    return listener


def _start_log(settings: Settings) -> None:
    path = make_private_dir(local_dir()) / "bridge.log"
    try:
        file = RotatingFileHandler(path, maxBytes=limits.LOG_BYTES, backupCount=limits.LOG_BACKUPS, encoding="utf-8")
    except OSError as error:
        raise BridgeError(
            "invalid_argument", f"{path} cannot be written: {error.strerror}. Check its folder."
        ) from None
    logging.basicConfig(
        level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s", handlers=[file, logging.StreamHandler()]
    )
    # Only our own logger gets verbose: the libraries' debug output holds headers and page content.
    logging.getLogger("bridge").setLevel(logging.DEBUG if settings.debug else logging.INFO)
