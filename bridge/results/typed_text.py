"""Keeps typed text out of the names in the journal. Pages repeat it there, as in a button "Search for …"."""

import re

MARK = "[typed]"
# A stretch of a typed text counts from this length on, as a page may show any part of it.
STRETCH_CHARS = 10
SHORTEST_TEXT = 3
# A shorter text counts only as a whole word.
SHORTEST_INSIDE_A_WORD = 5
READ_CHARS = 500
KEPT_STRETCHES = 50_000
KEPT_SHORT_TEXTS = 500

_NUMBERED_WORD = re.compile(r"\b(?=\w*\d)\w{4,}")


def _comparable(text: str) -> str:
    # Of the same length as the text, which `lower` alone does not promise.
    return text.replace("İ", "i").lower().replace("ς", "σ")


class TypedText:
    """What sessions have typed lately. It is only ever in memory."""

    def __init__(self) -> None:
        self._stretches: set[str] = set()
        self._older_stretches: set[str] = set()
        self._short: dict[str, None] = {}
        self._pressed = ""

    def learn(self, text: str) -> None:
        text = _comparable(" ".join(text[:READ_CHARS].split()))
        if len(self._stretches) > KEPT_STRETCHES:
            self._older_stretches, self._stretches = self._stretches, set()
        self._stretches.update(text[start : start + STRETCH_CHARS] for start in range(len(text) - STRETCH_CHARS + 1))
        for short in (text, *_NUMBERED_WORD.findall(text)):
            if SHORTEST_TEXT <= len(short) < STRETCH_CHARS:
                self._short.pop(short, None)
                self._short[short] = None
        while len(self._short) > KEPT_SHORT_TEXTS:
            del self._short[next(iter(self._short))]

    def learn_key(self, key: str) -> None:
        """Characters that are pressed one after another make a text."""
        character = " " if key == "Space" else key
        self._pressed = self._pressed[-STRETCH_CHARS:] + character if len(character) == 1 else ""
        self.learn(self._pressed)

    def remove_from(self, name: str) -> str:
        name = " ".join(name.split())
        text = _comparable(name)
        typed: set[int] = set()
        for start in range(len(text) - STRETCH_CHARS + 1):
            stretch = text[start : start + STRETCH_CHARS]
            if stretch in self._stretches or stretch in self._older_stretches:
                typed.update(range(start, start + STRETCH_CHARS))
        for short in [one for one in self._short if one in text]:
            pattern = (
                re.escape(short) if len(short) >= SHORTEST_INSIDE_A_WORD else rf"(?<![a-z]){re.escape(short)}(?![a-z])"
            )
            for match in re.finditer(pattern, text):
                typed.update(range(*match.span()))
        if not typed:
            return name
        return "".join(char if at not in typed else MARK * (at - 1 not in typed) for at, char in enumerate(name))
