import re

import pytest

from bridge.shared.errors import BridgeError
from bridge.tools.registry import find_tool


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mock": [{"url": "api/orders", "status": 500}]}, "begin it with the scheme"),
        ({"mock": [{"url": "**a*" * 7, "status": 500}]}, "wildcards"),
        ({"mock": [{"url": "/a"}]}, "needs `status`"),
        ({"mock": [{"url": "/a", "abort": True, "body": ""}]}, "with `abort`"),
        ({"mock": [{"url": "/a", "status": 99}]}, "mock.0.status"),
        ({"mock": [{"url": "/a", "headers": {"A": "b\r\nC: d"}}]}, "mock.0.headers"),
        ({"mock": [{"url": "/a", "delay": 5}]}, "Did you mean `delayMs`?"),
        ({"mock": [], "path": "a.har"}, "a call of their own"),
        ({"clear": True, "path": "a.har"}, "a call of its own"),
    ],
)
def test_a_mock_that_cannot_work_is_refused(arguments, cause):
    with pytest.raises(BridgeError, match=re.escape(cause)):
        find_tool("network").parse(arguments)


def test_a_glob_that_begins_with_a_slash_is_a_whole_path_on_any_origin():
    (mock,) = find_tool("network").parse({"mock": [{"url": "/api/*", "status": 500}]}).mock
    urls = ["https://a.test:8/api/x?y", "http://a.test/v2/api/x", "http://a.test/api/x/y"]
    assert [bool(re.fullmatch(mock.mock()["pattern"], url)) for url in urls] == [True, False, False]
