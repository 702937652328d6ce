"""Managed browsers: started by us, each on a lasting profile of its own, with the extension loaded."""

from bridge.managed.discovery import FAMILIES, Family, find_browser, has_display
from bridge.managed.firefox import FIREFOX_PREFERENCES
from bridge.managed.lifecycle import exited, forget, launch, relaunch, stop_all
from bridge.managed.spec import Spec

__all__ = [
    "FAMILIES",
    "FIREFOX_PREFERENCES",
    "Family",
    "Spec",
    "exited",
    "find_browser",
    "forget",
    "has_display",
    "launch",
    "relaunch",
    "stop_all",
]
