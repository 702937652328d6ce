"""A tool's answer, and the quoting that keeps page text from forging any part of it."""

import base64
import json
import re
from dataclasses import dataclass, field
from typing import Any, Self, cast, get_args

from bridge.errors import BridgeError, Code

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


@dataclass
class Reply:
    """MCP content: text and image parts, in order."""

    content: list[dict[str, str]] = field(default_factory=list)
    is_error: bool = False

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
    def text(self) -> str:
        return "\n".join(part["text"] for part in self.content if part["type"] == "text")

    def or_raise(self) -> Self:
        """The reverse of `of_error`."""
        if not self.is_error:
            return self
        code, _, message = self.text.partition(": ")
        raise BridgeError(*((cast(Code, code), message) if code in get_args(Code) else ("script_error", self.text)))

    def to_wire(self) -> dict[str, Any]:
        return {"content": self.content, "isError": self.is_error}
