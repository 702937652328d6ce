"""The two kinds of browser, and the ids of their extensions."""

import re
from typing import Literal

Family = Literal["chrome", "firefox"]
FAMILIES: tuple[Family, ...] = ("chrome", "firefox")

# Chrome's follows from the key in extension_src/manifest/chrome.json, and Firefox's stands in firefox.json.
EXTENSION_IDS: dict[Family, str] = {
    "chrome": "heifmncplgjjncefknjnclpopefggign",
    "firefox": "browser-bridge@extension.invalid",
}
_ID_PATTERNS: dict[Family, str] = {
    "chrome": r"[a-p]{32}",
    "firefox": r"[\w.-]*@[\w.-]+|\{[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\}",
}


def family_of_extension(extension_id: str) -> Family | None:
    return next((one for one, pattern in _ID_PATTERNS.items() if re.fullmatch(pattern, extension_id, re.ASCII)), None)
