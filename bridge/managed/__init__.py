"""Managed browsers: started by us, each on a persistent profile of its own, with the extension loaded."""

from bridge.managed.discovery import find_browser, has_display
from bridge.managed.lifecycle import exited, forget, is_managed, launch, relaunch, stop_all

__all__ = ["exited", "find_browser", "forget", "has_display", "is_managed", "launch", "relaunch", "stop_all"]
