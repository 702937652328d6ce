import asyncio
import re

import pytest

from bridge.shared.errors import BridgeError
from repl.api.matchers import JsRegex
from repl.api.routing import url_part
from repl.api.url_matching import url_matches

URL = "https://shop.example/api/v1/cart.json?id=7"


@pytest.mark.parametrize(
    ("match", "url", "matches"),
    [
        ("**/*", URL, True),
        ("**/api/**", URL, True),
        ("**/api/*", URL, False),
        ("**/api/**/v1/*", URL, True),
        ("**/cart.json", URL, False),
        ("**/cart.{png,json}?id=*", URL, True),
        (r"**/cart.json\?id=7", URL, True),
        ("**/cart?json*", URL, False),
        ("HTTPS://Shop.example", "https://shop.example/", True),
        (re.compile("v1/CART", re.I), URL, True),
        (JsRegex(r"(?<name>p)i.*[^]\?(?<=\?)id", ""), URL, True),
        (JsRegex("CART", ""), URL, False),
        (lambda url: url.endswith("7"), URL, True),
    ],
)
def test_a_url_matches_as_in_playwright_and_holds_the_part_that_the_browser_looks_for(match, url, matches):
    assert asyncio.run(url_matches(match, url)) is matches
    assert not matches or url_part(match) in url


def test_a_regular_expression_that_python_lacks_is_an_error():
    with pytest.raises(BridgeError, match="Pass a function"):
        asyncio.run(url_matches(JsRegex(r"\p{L}", "u"), URL))
