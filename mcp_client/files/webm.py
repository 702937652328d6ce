"""Encodes a tab's frames as WebM. PyAV is an optional extra, so this module is imported where it is used."""

import base64
import io
from fractions import Fraction
from typing import IO

import av
from PIL import Image, ImageDraw, ImageOps

from bridge.protocol.video import VideoFrame

MILLISECOND = Fraction(1, 1000)
# A script's actions come faster than anyone can watch.
SHORTEST_STEP_MS = 300
_OPTIONS = {"deadline": "realtime", "cpu-used": "8", "crf": "10", "qmax": "24", "b": "2M", "g": "50"}


class WebmWriter:
    """Every frame is fitted to the size of the first that shows the tab."""

    def __init__(self, file: IO[bytes], max_width: int) -> None:
        self.ms = 0
        self.size: tuple[int, int] | None = None
        self._max_width = max_width
        self._container = av.open(file, "w", format="webm")
        self._stream = self._container.add_stream("libvpx", options=_OPTIONS)
        self._stream.pix_fmt = "yuv420p"
        self._stream.time_base = self._stream.codec_context.time_base = MILLISECOND
        self._last: Image.Image | None = None

    def add(self, frames: list[VideoFrame]) -> None:
        for frame in frames:
            picture = Image.open(io.BytesIO(base64.b64decode(frame["data"]))) if frame["data"] else None
            if picture and not self.size:
                scale = min(1, self._max_width / picture.width)
                # Colour is stored for blocks of two by two.
                width, height = (max(2, round(side * scale / 2) * 2) for side in picture.size)
                self.size = self._stream.width, self._stream.height = width, height
            if self.size:
                self._last = ImageOps.pad(picture, self.size) if picture else _not_filmed(self.size)
                self._encode(self._last)
                self.ms += max(frame["ms"], SHORTEST_STEP_MS if frame["isStep"] else 1)

    def close(self) -> None:
        if self._last:
            # A frame lasts until the next one.
            self._encode(self._last)
            self._container.mux(self._stream.encode(None))
        self._container.close()

    def _encode(self, picture: Image.Image) -> None:
        frame = av.VideoFrame.from_image(picture)  # type: ignore[no-untyped-call]
        frame.pts, frame.time_base = self.ms, MILLISECOND
        self._container.mux(self._stream.encode(frame))


def _not_filmed(size: tuple[int, int]) -> Image.Image:
    picture = Image.new("RGB", size, "#25282f")
    ImageDraw.Draw(picture).text((size[0] / 2, size[1] / 2), "Not filmed", "white", anchor="mm", font_size=28)
    return picture
