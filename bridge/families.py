"""The two kinds of browser."""

from typing import Literal

Family = Literal["chrome", "firefox"]
FAMILIES: tuple[Family, ...] = ("chrome", "firefox")
