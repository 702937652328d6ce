"""Playwright's globs for URLs."""

import re

_GLOB_PART = re.compile(r"\\(.)|/\*\*/|\*+|\{([^{}]*)\}|.", re.DOTALL)


def glob_pattern(glob: str) -> str:
    """A regular expression for the whole URL, which Python and JavaScript read alike."""
    return _glob_source(_with_path(glob))


def _with_path(glob: str) -> str:
    """A browser writes the scheme and the host in lower case, and a path after them."""
    return re.sub(r"^(https?://[^/*?]+)(/|$)", lambda found: found[1].lower() + "/", glob, flags=re.IGNORECASE)


def _glob_source(glob: str) -> str:
    def translate(found: re.Match[str]) -> str:
        if found[2] is not None:
            return "(?:" + "|".join(map(_glob_source, found[2].split(","))) + ")"
        if found[0] == "/**/":
            return "/(?:.*/)?"
        if found[0].startswith("*"):
            return "[^/]*" if found[0] == "*" else ".*"
        return re.escape(found[1] or found[0])

    return _GLOB_PART.sub(translate, glob)
