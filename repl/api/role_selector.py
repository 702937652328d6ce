"""The selector engine `role=`, as in `role=button[name="Save"][pressed]`."""

import re
from typing import Any, cast

from bridge.protocol.values import Pattern, RoleStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

_ATTRIBUTE = re.compile(
    r"""\s*\[\s*(?P<name>[\w-]+)\s*(?:(?P<operator>[*^$]?=)\s*(?:
        (?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)\s*(?P<case>[iIsS]?)
        | /(?P<source>(?:\\.|[^\\/])+)/(?P<flags>[a-z]*)
        | (?P<word>[^\]\s"']+)
    ))?\s*\]""",
    re.VERBOSE | re.DOTALL,
)
_FLAGS = {name: name for name in ("checked", "disabled", "expanded", "pressed", "selected")}
_FLAGS["include-hidden"] = "includeHidden"


def role_step(body: str) -> RoleStep:
    role = body.partition("[")[0]
    if not role.strip():
        raise _not_understood(body)
    step: dict[str, Any] = {"kind": "role", "role": role.strip()}
    position = len(role)
    while position < len(body):
        if not (found := _ATTRIBUTE.match(body, position)):
            raise _not_understood(body)
        name, word, position = found["name"], found["word"], found.end()
        if name == "name" and found["operator"]:
            step["name"] = _name_pattern(found)
        elif name == "level" and re.fullmatch(r"\d{1,9}", word or ""):
            step["level"] = int(word)
        elif name in _FLAGS and (not found["operator"] or word in ("true", "false")):
            step[_FLAGS[name]] = word != "false"
        else:
            raise _not_understood(body)
    return cast(RoleStep, step)


def _name_pattern(found: re.Match[str]) -> Pattern:
    """A string is the whole name, unless the operator says otherwise. The suffix `i` ignores case."""
    if found["source"]:
        return Pattern(source=found["source"], flags=found["flags"])
    text = found["word"] or re.sub(r"\\(.)", r"\1", found["text"], flags=re.DOTALL)
    start, end = {"=": ("^", "$"), "^=": ("^", ""), "$=": ("", "$"), "*=": ("", "")}[found["operator"]]
    return Pattern(source=start + re.escape(" ".join(text.split())) + end, flags="i" * (found["case"] in ("i", "I")))


def _not_understood(body: str) -> BridgeError:
    takes = ", ".join(["name", "level", *_FLAGS])
    return BridgeError("invalid_argument", f"role={to_json(body[:500])} is not a role with [{takes}]. Use getByRole.")
