"""The one error that every part raises and every caller sees."""

from typing import Any, Literal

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
    "navigation_failed",
    "restricted_page",
    "site_blocked",
    "paused",
    "unsupported",
    "timeout",
    "disconnected",
    "too_large",
    "busy",
    "script_error",
]


class BridgeError(Exception):
    """Reads `code: what happened. What to do next.`"""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


def result_of(answer: dict[str, Any]) -> Any:
    """Raises the error in an extension's answer."""
    if error := answer.get("error"):
        raise BridgeError(error["code"], error["message"])
    return answer.get("result")
