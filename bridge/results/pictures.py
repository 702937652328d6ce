"""Brings a browser's screenshot to CSS pixels and to a size that hosts accept, and draws on it."""

import io
import math
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from bridge.protocol import values
from bridge.shared.errors import BridgeError

# As base64, this is 1 MB.
MAX_BYTES = 750_000
GRID_STEP = 100
MARK_COLOUR = "#d6006c"
GRID_COLOUR = (0, 90, 255, 130)


@dataclass(frozen=True)
class Box:
    """In CSS pixels of the viewport."""

    x: float
    y: float
    width: float
    height: float

    def meets(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


class Picture:
    def __init__(self, data: bytes, area: values.Box | None, keep: values.Box | None) -> None:
        """`data` shows `area`, at any scale, and `keep` is the part that is wanted."""
        self._data = data
        # This reads the header only, which is all that most screenshots need.
        self._image = Image.open(io.BytesIO(data))
        self._area = Box(**area) if area else Box(0, 0, *self._image.size)
        self.keep = Box(**keep) if keep else self._area
        if self.keep.width < 1 or self.keep.height < 1:
            raise BridgeError("not_visible", "the target has no area to picture. Pick an element around or inside it.")
        self.scale = 1.0
        self.marks: list[tuple[int, Box]] = []
        self.grid = False

    @property
    def size(self) -> tuple[int, int]:
        return max(round(self.keep.width * self.scale), 1), max(round(self.keep.height * self.scale), 1)

    def shrink_to(self, width: int, height: int) -> None:
        self.scale = min(self.scale, width / self.keep.width, height / self.keep.height)

    def untouched(self) -> bytes | None:
        """The browser's own bytes, if they will do."""
        plain = not self.marks and not self.grid and self.keep == self._area and self._image.size == self.size
        return self._data if plain and len(self._data) <= MAX_BYTES else None

    def render(self, image_format: str, quality: int) -> bytes:
        source = self._image.convert("RGB")
        across, down = source.width / self._area.width, source.height / self._area.height
        left, top = max(self.keep.x - self._area.x, 0), max(self.keep.y - self._area.y, 0)
        edges = (left * across, top * down, (left + self.keep.width) * across, (top + self.keep.height) * down)
        source = source.crop((round(edges[0]), round(edges[1]), math.ceil(edges[2] - 0.5), math.ceil(edges[3] - 0.5)))
        while True:
            image = source.resize(self.size, Image.Resampling.BICUBIC)
            self._draw(ImageDraw.Draw(image, "RGBA"))
            encoded = io.BytesIO()
            image.save(encoded, image_format, quality=quality)
            if encoded.tell() <= MAX_BYTES:
                return encoded.getvalue()
            self.scale *= min(math.sqrt(MAX_BYTES / encoded.tell()), 0.9)

    def _place(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.keep.x) * self.scale, (y - self.keep.y) * self.scale

    def _draw(self, draw: ImageDraw.ImageDraw) -> None:
        font = ImageFont.load_default(12)
        width, height = self.size

        def label(x: float, y: float, text: int, colour: str) -> None:
            corner = (max(x, 0) + 2, max(y, 0))
            left, top, right, bottom = draw.textbbox(corner, str(text), font)
            draw.rectangle((left - 2, top - 2, right + 1, bottom + 1), colour)
            draw.text(corner, str(text), "white", font)

        if self.grid:
            for x in _grid_lines(self.keep.x, self.keep.width):
                at = self._place(x, 0)[0]
                draw.line((at, 0, at, height), GRID_COLOUR)
                label(at, 0, x, "#0040c0")
            for y in _grid_lines(self.keep.y, self.keep.height):
                at = self._place(0, y)[1]
                draw.line((0, at, width, at), GRID_COLOUR)
                label(0, at, y, "#0040c0")
        for ref, box in self.marks:
            left, top = self._place(box.x, box.y)
            draw.rectangle((left, top, *self._place(box.x + box.width, box.y + box.height)), outline=MARK_COLOUR)
            label(left, top - 13, ref, MARK_COLOUR)


def _grid_lines(start: float, length: float) -> range:
    return range((math.floor(start / GRID_STEP) + 1) * GRID_STEP, math.ceil(start + length), GRID_STEP)
