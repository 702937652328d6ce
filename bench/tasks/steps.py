"""What a task is made of, in terms that belong to no contender."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Control:
    # Empty for a text that has a ref, such as a label.
    role: str
    # The start of its name: contenders disagree on what follows, such as a required field's star.
    name: str = ""
    # For a control without a name: a text on its line or the next.
    showing: str = ""

    def line_in(self, lines: list[str]) -> int | None:
        """The index of its first line. Every contender writes `role "name"`."""
        name = rf' "\s*{re.escape(self.name)}' if self.name else r'\b(?! ")'
        pattern = re.compile(rf"(?:^|[-\]\d] '?){self.role}{name}" if self.role else rf"\d{name}")
        for index, line in enumerate(lines):
            below = "".join(other for other in lines[index + 1 : index + 2] if not pattern.search(other))
            if pattern.search(line) and self.showing in line + below:
                return index
        return None


@dataclass(frozen=True)
class Open:
    url: str


@dataclass(frozen=True)
class Wait:
    text: str


@dataclass(frozen=True)
class Press:
    key: str


@dataclass(frozen=True)
class Click:
    control: Control


@dataclass(frozen=True)
class Fill:
    control: Control
    # True ticks a checkbox or a radio button.
    value: str | bool
    # The page draws it itself: a code editor, or a box over a hidden input. A contender that cannot
    # fill those goes straight to the mouse and the keyboard, and pays for no failed attempt.
    drawn: bool = False


@dataclass(frozen=True)
class Choose:
    """In a list that the page draws itself."""

    control: Control
    labels: list[str]


Step = Open | Wait | Press | Click | Fill | Choose
