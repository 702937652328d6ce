"""Tells a bug of ours from a mistake in a script."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bridge.shared.errors import BridgeError, internal_error
from bridge.shared.reply import to_json


def as_internal(error: Exception) -> BridgeError:
    # The traceback goes to standard error, which in the Python kernel is the cell's output.
    return internal_error(error, "Look at the page before repeating an action.", log="standard error")


@contextmanager
def unexpected_errors_as_internal() -> Iterator[None]:
    """For code that runs nothing of the script's, and reports the script's mistakes as `BridgeError`."""
    try:
        yield
    except BridgeError:
        raise
    except Exception as error:
        raise as_internal(error) from error


def arguments_as_json(arguments: object, default: Callable[..., object] | None = None) -> str:
    """Tools take JSON, so any other value is the script's mistake."""
    try:
        return json.dumps(arguments, default=default)
    except (TypeError, ValueError, RecursionError) as error:
        message = f"an argument is not JSON ({to_json(str(error))}). Pass plain data."
        raise BridgeError("invalid_argument", message) from None
