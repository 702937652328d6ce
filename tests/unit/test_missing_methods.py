"""A method of Playwright's that scripts lack says what to use."""

import pytest

from bridge.shared.errors import BridgeError
from repl.api.caller import TabCaller, ToolCaller
from repl.api.missing import MISSING
from repl.api.page import Page
from repl.remote import CLASSES, members


def test_nothing_that_exists_is_called_missing():
    assert [name for cls in CLASSES for name in members(cls) if name in MISSING.get(cls.__name__, {})] == []


def test_python_gets_the_remedy_and_can_still_ask_what_exists():
    page = Page(TabCaller(ToolCaller(None, None, None), "profile-id", 7))
    with pytest.raises(BridgeError, match=r"^unsupported: Page\.query_selector does not exist here.*Use a locator"):
        page.query_selector("a")
    assert not hasattr(page.locator("a"), "element_handle")
    assert not hasattr(page, "misspelt")


@pytest.mark.parametrize("cls", [cls for cls in CLASSES if cls.__name__ in MISSING], ids=lambda cls: cls.__name__)
def test_python_gets_the_remedy_from_every_class(cls):
    name = next(name for name in MISSING[cls.__name__] if name.isalpha())
    with pytest.raises(BridgeError, match="does not exist here"):
        getattr(cls.__new__(cls), name.lower())
