"""The client's log, which holds the tracebacks of its own exceptions, and its warnings on standard error."""

import logging
from contextlib import closing
from functools import cache
from logging.handlers import RotatingFileHandler

from bridge.shared import limits
from bridge.shared.errors import BridgeError, internal_error
from bridge.shared.home import local_dir, make_private_dir
from bridge.shared.settings import Settings

_OUTCOME = "An action may have happened, so look before repeating it."


def as_bridge_error(error: Exception) -> BridgeError:
    """Any exception other than a BridgeError is a bug of ours: it is logged, and becomes `internal`."""
    if isinstance(error, BridgeError):
        return error
    try:
        # Opened for one entry at a time, because many clients share the file.
        path = make_private_dir(local_dir()) / "client.log"
        file = RotatingFileHandler(path, maxBytes=limits.LOG_BYTES, backupCount=limits.LOG_BACKUPS, encoding="utf-8")
    except OSError:
        return internal_error(error, _OUTCOME, "the client's stderr")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logger = logging.getLogger("bridge")
    logger.addHandler(file)
    try:
        with closing(file):
            return internal_error(error, _OUTCOME, str(path))
    finally:
        logger.removeHandler(file)


def warn_of_unknown_settings(settings: Settings) -> None:
    for unknown in settings.unknown:
        _warn_once(f"note: {unknown}")


@cache
def _warn_once(line: str) -> None:
    # In a program that has set up no logging, this goes to standard error.
    logging.getLogger("mcp_client").warning("%s", line)
