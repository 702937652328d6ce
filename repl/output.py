"""What a cell prints: text and images in order, within limits."""

import base64
import io
from typing import Protocol

from bridge.shared.reply import text_part

MAX_CHARS = 50_000
MAX_WARNING_CHARS = 10_000
MAX_IMAGES = 10
MAX_IMAGE_CHARS = 6_000_000  # As base64. MCP clients disconnect above 10 MiB.
NOT_AN_IMAGE = "note: an image was left out, because it is not PNG, JPEG, GIF or WebP.\n"


def image_type(data: str) -> str | None:
    """Read from the bytes, because a model's API refuses the whole conversation over one mislabelled image."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(base64.b64decode(data)), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            return image.get_format_mimetype()
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


class Output(Protocol):
    max_chars: int | None
    """Past this many characters a kernel only counts what it prints."""

    def write(self, text: str, unsent: int = 0) -> None: ...

    def write_warning(self, text: str) -> None:
        """Warnings have room of their own, so that a long output cannot push one out."""

    def image(self, data: str) -> None:
        """Takes base64."""


class CappedOutput:
    """Collects output for a tool reply."""

    def __init__(self) -> None:
        self.max_chars: int | None = MAX_CHARS
        self._blocks: list[list[str] | dict[str, str]] = []
        self._chars = 0
        self._warning_chars = 0
        self._warnings_cut = 0
        self._images = 0
        self._image_chars = 0
        self._images_cut = 0

    def write(self, text: str, unsent: int = 0) -> None:
        if kept := text[: max(0, MAX_CHARS - self._chars)]:
            self._append(kept)
        self._chars += len(text) + unsent

    def write_warning(self, text: str) -> None:
        if self._warning_chars >= MAX_WARNING_CHARS:
            self._warnings_cut += 1
            return
        self._warning_chars += len(text)
        # The cut may have fallen inside a line.
        last = self._blocks[-1] if self._blocks else None
        is_in_line = isinstance(last, list) and not last[-1].endswith("\n") and not text.startswith("\n")
        self._append("\n" * is_in_line + text)

    def _append(self, text: str) -> None:
        if self._blocks and isinstance(self._blocks[-1], list):
            self._blocks[-1].append(text)
        else:
            self._blocks.append([text])

    def image(self, data: str) -> None:
        if self._images == MAX_IMAGES or self._image_chars + len(data) > MAX_IMAGE_CHARS:
            self._images_cut += 1
        elif mime_type := image_type(data):
            self._images += 1
            self._image_chars += len(data)
            self._blocks.append({"type": "image", "data": data, "mimeType": mime_type})
        else:
            self.write(NOT_AN_IMAGE)

    def parts(self) -> list[dict[str, str]]:
        parts = [
            text_part("".join(block).removesuffix("\n")) if isinstance(block, list) else block for block in self._blocks
        ]
        if self._chars > MAX_CHARS:
            advice = "Keep the data in a variable and print part of it."
            parts.append(text_part(f"cut: {self._chars - MAX_CHARS} characters past the first {MAX_CHARS}. {advice}"))
        if self._warnings_cut:
            parts.append(text_part(f"cut: {self._warnings_cut} more notes. Check what those actions did."))
        if self._images_cut:
            limits = f"{MAX_IMAGES} images and {MAX_IMAGE_CHARS // 1_000_000} MB"
            parts.append(text_part(f"cut: {self._images_cut} images. A cell returns at most {limits}."))
        return [part for part in parts if part.get("text") != ""]
