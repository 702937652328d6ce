"""Drive the user's Chrome and Firefox from Python: `async with mcp_client.connect() as cua`.

The names below are the whole public surface. They load on first use, so the stdio server starts without them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bridge.shared.errors import BridgeError
    from bridge.shared.reply import CallWarning
    from mcp_client.library import connect
    from repl.api.cua import Cua
    from repl.api.devices import Keyboard, Mouse
    from repl.api.evaluation import JSHandle
    from repl.api.events import Dialog, Download, FileChooser
    from repl.api.exchange import Response
    from repl.api.expect import expect
    from repl.api.locator import FrameLocator, Locator
    from repl.api.page import Page
    from repl.api.request import Request
    from repl.api.tab import Dev, Tab
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


_MODULES = {
    "BridgeError": "bridge.shared.errors",
    "CallWarning": "bridge.shared.reply",
    "connect": "mcp_client.library",
    "Cua": "repl.api.cua",
    **dict.fromkeys(["Dialog", "Download", "FileChooser"], "repl.api.events"),
    **dict.fromkeys(["FrameLocator", "Locator"], "repl.api.locator"),
    **dict.fromkeys(["Keyboard", "Mouse"], "repl.api.devices"),
    "JSHandle": "repl.api.evaluation",
    "expect": "repl.api.expect",
    "Request": "repl.api.request",
    "Response": "repl.api.exchange",
    "Page": "repl.api.page",
    **dict.fromkeys(["Dev", "Tab"], "repl.api.tab"),
}

__all__ = [
    "BridgeError",
    "CallWarning",
    "Cua",
    "Dev",
    "Dialog",
    "Download",
    "FileChooser",
    "FrameLocator",
    "JSHandle",
    "Keyboard",
    "Locator",
    "Mouse",
    "Page",
    "Request",
    "Response",
    "Tab",
    "connect",
    "expect",
]
