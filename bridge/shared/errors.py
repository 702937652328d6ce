"""The one error that every part raises and every caller sees."""

import logging
import secrets
from typing import Literal

Code = Literal[
    "invalid_argument",
    "no_browser",
    "ambiguous_browser",
    "no_tab",
    "tab_owned",
    "not_found",
    "ambiguous_target",
    "stale_ref",
    "covered",
    "disabled",
    "not_visible",
    "not_editable",
    "value_rejected",
    "dialog_open",
    "browser_prompt",
    "navigation_failed",
    "restricted_page",
    "site_blocked",
    "not_approved",
    "paused",
    "unsupported",
    "timeout",
    "disconnected",
    "too_large",
    "busy",
    "routine_stopped",
    "script_error",
    "internal",
]


class BridgeError(Exception):
    """Reads `code: what happened. What to do next.`"""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class RelayedError(BridgeError):
    """A client passes it on from a call that reached the bridge, which has that call in the journal."""


def internal_error(cause: BaseException | str, outcome: str = "", log: str = "bridge.log") -> BridgeError:
    """Logs an exception of our own, or the stack of one in the extension, and gives the error for the caller.

    `outcome` is a sentence on whether the action happened, and `log` names where this process logs to.
    """
    mark = f"internal error {secrets.token_hex(4)}"
    if isinstance(cause, str):
        logging.getLogger("bridge").error("%s in the extension\n%s", mark, cause)
    else:
        logging.getLogger("bridge").error(mark, exc_info=cause)
        outcome = f"browser-bridge raised {type(cause).__name__}. {outcome}"
    return BridgeError("internal", f'{outcome.strip()} Report it, quoting the entry "{mark}" of {log}.')
