"""Version 0.1.0 clients that are still running after an upgrade import this by name when they start a bridge."""

from bridge.shared.processes import survivors

__all__ = ["survivors"]
