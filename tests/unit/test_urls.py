"""Completing an address as an address bar would."""

import pytest

from bridge.shared.errors import BridgeError
from bridge.tools.support.urls import complete_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com/a?b", "https://example.com/a?b"),
        ("localhost:3000", "http://localhost:3000"),
        ("127.0.0.1/x", "http://127.0.0.1/x"),
        ("[::1]:80/", "http://[::1]:80/"),
        ("example.com:443", "https://example.com:443"),
        (" https://example.com\n", "https://example.com"),
        ("about:blank", "about:blank"),
        ("java\tscript:1", "javascript:1"),
    ],
)
def test_a_typed_address_is_completed(typed, url):
    assert complete_url(typed) == url


@pytest.mark.parametrize("typed", ["", "two words", "/just/a/path", "./here", "[nope"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(BridgeError, match="is not an address"):
        complete_url(typed)
