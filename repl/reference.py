"""The script reference that `browser_api` returns."""

from pathlib import Path


def api_reference() -> str:
    return Path(__file__).with_name("reference.md").read_text(encoding="utf-8")
