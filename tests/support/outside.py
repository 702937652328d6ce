"""Other projects' test files, which are kept beside the checkout and not in it."""

import pytest

from tests.support.home import ROOT

SHARED = ROOT.parent / "shared"


def outside_files(name):
    """The path ../shared/NAME. Only a machine that has no ../shared at all may go without it."""
    if not SHARED.is_dir():
        pytest.skip(f"needs ../shared/{name}, and there is no ../shared")
    if not (SHARED / name).exists():
        pytest.fail(f"../shared exists, but ../shared/{name} is missing")
    return SHARED / name
