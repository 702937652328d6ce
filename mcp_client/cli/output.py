"""Everything that the command line prints goes through here, so that page text cannot send escape sequences."""

import base64
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from bridge.shared.errors import BridgeError

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def say(text: str = "", style: str | None = None) -> None:
    """Never wrapped or marked up: paths and configurations are there to be copied."""
    if style and sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console().print(Text(printable(text), style), soft_wrap=True)
    else:
        print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def progress(step: str) -> Iterator[None]:
    """A spinner at a terminal, else one line; on stderr either way."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(printable(step))):
            yield
    else:
        warn(f"{step}...")
        yield


@contextmanager
def errors_as_lines() -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        sys.exit(printable(str(error)))
    except OSError as error:
        sys.exit(printable(f"error: {error}. Fix that and try again; `browser-bridge doctor` may help."))


def save_image(part: dict[str, str]) -> str:
    suffix = "." + part["mimeType"].removeprefix("image/")
    with tempfile.NamedTemporaryFile(prefix="browser-bridge-", suffix=suffix, delete=False) as file:
        file.write(base64.b64decode(part["data"]))
    # The real path: the Microsoft Store's Python may have written to a private copy of the folder.
    return os.path.realpath(file.name)
