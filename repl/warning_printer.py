"""Puts the warnings of a cell's calls into its output."""

from collections import Counter
from typing import Self

from bridge.shared.reply import CallWarning, warning_line
from repl.output import Output


class WarningPrinter:
    """Prints a warning where it first comes, and at the end how often it came, so that a loop does not flood."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self.max_chars = output.max_chars
        self._counts: Counter[str] = Counter()
        self._in_line = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for line, count in self._counts.items():
            if count > 1:
                self._print(f"{line} ({count} times in all)")

    def write(self, text: str, unsent: int = 0) -> None:
        if text:
            self._in_line = not text.endswith("\n")
        self._output.write(text, unsent)

    def image(self, data: str) -> None:
        self._in_line = False
        self._output.image(data)

    def warn(self, warning: CallWarning) -> None:
        line = warning_line(warning)
        self._counts[line] += 1
        if self._counts[line] == 1:
            self._print(line)

    def _print(self, line: str) -> None:
        self._output.write_warning("\n" * self._in_line + line + "\n")
        self._in_line = False
