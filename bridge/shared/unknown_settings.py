"""Names in the config file or the environment that are no setting, and what each was probably meant to be."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

_ALIKE = 0.8


@dataclass(frozen=True)
class UnknownSetting:
    # Such as `the key "Scripts" in /path/config.json`.
    place: str
    # The right spelling there of the setting that it resembles.
    suggestion: str | None
    # The guard that it resembles, which therefore allows nothing.
    guard: str | None

    def __str__(self) -> str:
        if self.guard:
            effect = f"so all that `{self.guard}` could forbid is refused"
            return f"{self.place} is no setting, {effect}. Rename it to {self.suggestion} or remove it, and restart."
        hint = f" Did you mean {self.suggestion}?" if self.suggestion else ""
        return f"{self.place} is no setting of this release, and has no effect.{hint}"


def _letters(name: str) -> str:
    """A name without its case and its separators."""
    return re.sub(r"[\W_]+", "", name).casefold()


def resembled(name: str, settings: Collection[str], guards: Collection[str]) -> str | None:
    """The setting that `name` misspells, or else the guard that it has among its words, as `allowScripts` has."""
    by_letters = {_letters(setting): setting for setting in settings}
    if close := difflib.get_close_matches(_letters(name), by_letters, 1, _ALIKE):
        return by_letters[close[0]]
    words = {word.casefold().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    # Too many other names end in it.
    words.discard("id")
    named = [guard for guard in guards if guard.split("_")[-1].removesuffix("s") in words]
    return max(named, key=lambda guard: len(words.intersection(guard.split("_")[:-1])), default=None)
