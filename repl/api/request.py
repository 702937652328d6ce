"""A page's request, as in Playwright."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.callbacks import EventObject
from repl.api.validation import api_class

HeaderPairs = Sequence[Sequence[str]]


@api_class
class HttpMessage(EventObject):
    def __init__(self, url: str, headers: HeaderPairs) -> None:
        self._url = url
        self._headers = headers

    @property
    def url(self) -> str:
        return self._url

    @property
    def headers(self) -> dict[str, str]:
        """By their names in lower case."""
        joined: dict[str, str] = {}
        for name, value in self._headers:
            key = name.lower()
            separator = "\n" if key == "set-cookie" else ", "
            joined[key] = joined[key] + separator + value if key in joined else value
        return joined

    async def all_headers(self) -> dict[str, str]:
        return self.headers

    async def headers_array(self) -> list[dict[str, str]]:
        return [{"name": name, "value": value} for name, value in self._headers]

    async def header_value(self, name: str) -> str | None:
        return (await self.all_headers()).get(name.lower())


@api_class
class Request(HttpMessage):
    def __init__(
        self,
        *,
        url: str,
        method: str,
        resource_type: str,
        headers: HeaderPairs,
        post_data: str | None = None,
        redirected_from: "Request | None" = None,
    ) -> None:
        super().__init__(url, headers)
        self._method = method
        self._resource_type = resource_type
        self._post_data = post_data
        self._redirected_from = redirected_from
        self._redirected_to: Request | None = None
        self._error: str | None = None
        if redirected_from:
            redirected_from._redirected_to = self

    def __repr__(self) -> str:
        return f"Request({to_json(self._method)}, {to_json(self._url)})"

    @property
    def method(self) -> str:
        return self._method

    @property
    def resource_type(self) -> str:
        return self._resource_type

    @property
    def post_data(self) -> str | None:
        return self._post_data

    @property
    def post_data_buffer(self) -> bytes | None:
        return None if self._post_data is None else self._post_data.encode(errors="replace")

    @property
    def post_data_json(self) -> Any:
        if not self._post_data:
            return None
        if self.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            return dict(parse_qsl(self._post_data, keep_blank_values=True))
        return parse_json(self._post_data, "postData")

    @property
    def redirected_from(self) -> "Request | None":
        return self._redirected_from

    @property
    def redirected_to(self) -> "Request | None":
        return self._redirected_to

    @property
    def failure(self) -> str | None:
        """In JavaScript it is `{errorText}`."""
        return self._error

    def is_navigation_request(self) -> bool:
        return self._resource_type == "document"


def parse_json(text: str, instead: str) -> Any:
    def refuse(name: str) -> None:
        raise ValueError(name)

    try:
        return json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError):
        raise BridgeError("invalid_argument", f"the body is not JSON. Read it with `{instead}`.") from None
