"""What `cua.secret` gives, and how it becomes a tool's `secret` argument."""

from typing import Any

from bridge.shared.errors import BridgeError


class Secret:
    """Stands for a named secret in place of a text. It holds the name alone."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"Secret({self._name!r})"


def with_secret_names(args: dict[str, Any]) -> dict[str, Any]:
    """A tool's arguments, or those of one field of `fill_form`, with `secret` in place of a `Secret`."""
    named: dict[str, Any] = {}
    for key, value in args.items():
        if isinstance(value, Secret):
            if key not in ("text", "value", "secret"):
                raise BridgeError("invalid_argument", f"`{key}` takes no secret. Pass it as the text to fill or type.")
            named["secret"] = value._name
        elif key == "fields" and isinstance(value, list):
            named[key] = [with_secret_names(field) if isinstance(field, dict) else field for field in value]
        else:
            named[key] = value
    return named
