"""A tool's answer, and the quoting that keeps page text from forging any part of it."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypedDict, cast, get_args

from bridge.shared.errors import BridgeError, Code, RelayedError

# JSON leaves these raw, yet they end a line, drive a terminal or (lone surrogates) cannot be encoded.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def to_json(value: object) -> str:
    """Compact JSON on one line. Whatever comes from a page is written with this."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def text_part(text: str) -> dict[str, str]:
    # One lone surrogate would end the stdio server.
    return {"type": "text", "text": text if text.isascii() else _SURROGATE.sub("\ufffd", text)}


def image_part(data: bytes, mime_type: str) -> dict[str, str]:
    return {"type": "image", "data": base64.b64encode(data).decode(), "mimeType": mime_type}


class CallWarning(TypedDict):
    """Something that a call which returned no error still has to tell, such as that a field holds another value.

    `notice` is the same as data (bridge/protocol/events.py), and `text` its wording, with page text quoted.
    """

    browser: str
    tabId: int | None
    notice: Mapping[str, object]
    text: str


def warning_line(warning: CallWarning) -> str:
    where = "" if warning["tabId"] is None else f"in tab {warning['tabId']}, "
    return f"note: {where}{warning['text']}"


class TabUrl(TypedDict):
    """Where the call's tab was when it ended."""

    browser: str
    tabId: int
    url: str


@dataclass
class Reply:
    """MCP content: text and image parts, in order. There are `warnings`, a `tab` and a `step` only if asked for."""

    content: list[dict[str, str]] = field(default_factory=list)
    is_error: bool = False
    warnings: list[CallWarning] = field(default_factory=list)
    tab: TabUrl | None = None
    # A `RecordedStep` (bridge/protocol/fingerprints.py).
    step: Mapping[str, Any] | None = None

    @classmethod
    def from_wire(cls, answer: dict[str, Any]) -> Self:
        return cls(
            answer["content"], answer["isError"], answer.get("warnings", []), answer.get("tab"), answer.get("step")
        )

    @classmethod
    def of_text(cls, text: str) -> Self:
        return cls([text_part(text)])

    @classmethod
    def of_json(cls, value: object) -> Self:
        return cls.of_text(to_json(value))

    @classmethod
    def of_error(cls, error: BridgeError) -> Self:
        return cls([text_part(str(error))], is_error=True)

    @property
    def page_text(self) -> str:
        """A page tool's text, without the line that names the tab."""
        return self.text.partition("\n")[2]

    @property
    def text(self) -> str:
        return "\n".join(part["text"] for part in self.content if part["type"] == "text")

    @property
    def error_code(self) -> Code | None:
        if not self.is_error:
            return None
        code = self.text.partition(": ")[0]
        return cast(Code, code) if code in get_args(Code) else "script_error"

    def or_raise(self) -> Self:
        """The reverse of `of_error`."""
        if code := self.error_code:
            raise RelayedError(code, self.text.removeprefix(f"{code}: "))
        return self

    def to_wire(self) -> dict[str, Any]:
        extras = {"warnings": self.warnings, "tab": self.tab, "step": self.step}
        asked_for = {name: value for name, value in extras.items() if value}
        return {"content": self.content, "isError": self.is_error, **asked_for}
