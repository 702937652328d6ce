"""Site patterns, checked where they are configured. extension_src/background/policy/sites.js matches them."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from bridge.shared.reply import to_json

_PATTERN = re.compile(
    r"\*|(?:(?:[a-z]+|\*)://)?(?:\*?\.)?(?:[\w-]+(?:\.[\w-]+)*\.?|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?(?:/\*?)?",
    re.IGNORECASE,
)


def check_site_pattern(text: str) -> str:
    """A path is refused, as it would seem to narrow the site and would not."""
    match = _PATTERN.fullmatch(text.strip())
    if not match or int(match["port"] or 0) > 65535:
        raise ValueError(f"{to_json(text[:100])} is not a site pattern, such as example.com or localhost:3000")
    return text.strip()


SitePatterns = Annotated[
    list[Annotated[str, Field(max_length=300), AfterValidator(check_site_pattern)]], Field(max_length=200)
]
