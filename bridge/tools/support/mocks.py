"""The `mock` argument of `network`."""

import base64
import re
from typing import Annotated, Self

from pydantic import Field, JsonValue, WithJsonSchema, field_validator, model_validator

from bridge.protocol import routing
from bridge.shared.reply import to_json
from bridge.shared.url_globs import glob_pattern
from bridge.tools.arguments import Model

# Each multiplies the time that a URL can take to match.
_MOST_WILDCARDS = 6

Token = Annotated[str, Field(pattern=r"^[!#$%&'*+.^_`|~0-9A-Za-z-]+$")]
_HeaderValue = Annotated[str, Field(pattern=r"^[\t\x20-\x7e]*$")]


class MockFields(Model):
    url: str = Field(max_length=2000, description="Glob, as **/api/*")
    method: Token | None = None
    status: int | None = Field(None, ge=200, le=599)
    headers: dict[Token, _HeaderValue] | None = None
    body: Annotated[JsonValue, WithJsonSchema({"type": "string"})] = None
    delay_ms: int | None = Field(None, ge=0, le=120_000)
    abort: bool | None = None

    @field_validator("url")
    @classmethod
    def _can_match(cls, url: str) -> str:
        if not re.match(r"https?://|http[*{]|\*\*|\*://|[{/]", url, re.I):
            raise ValueError("a glob matches a whole http or https URL, so begin it with the scheme, ** or /")
        if len(re.findall(r"\*+", url)) > _MOST_WILDCARDS:
            raise ValueError(f"a glob has at most {_MOST_WILDCARDS} wildcards")
        return url

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.abort and self._answers:
            raise ValueError("a mock with `abort` has no `status`, `headers` or `body`")
        if not (self.abort or self._answers or self.delay_ms):
            raise ValueError("a mock needs `status`, `body`, `abort` or `delayMs`")
        return self

    @property
    def _answers(self) -> bool:
        return any(part is not None for part in (self.status, self.headers, self.body))

    def _fulfilment(self) -> routing.Fulfilment:
        text = "" if self.body is None else self.body if isinstance(self.body, str) else to_json(self.body)
        headers = list((self.headers or {}).items())
        if not any(name.lower() == "content-type" for name, _ in headers):
            kinds = {"{": "application/json", "[": "application/json", "<": "text/html"}
            headers.append(("Content-Type", f"{kinds.get(text.lstrip()[:1], 'text/plain')}; charset=utf-8"))
        body = base64.b64encode(text.encode(errors="replace")).decode()
        return {"action": "fulfill", "status": self.status or 200, "headers": headers, "body": body}

    def mock(self) -> routing.Mock:
        abortion: routing.Abortion = {"action": "abort", "reason": "failed"}
        return {
            "glob": self.url,
            "pattern": glob_pattern("*://*" * self.url.startswith("/") + self.url),
            "method": self.method and self.method.upper(),
            "delayMs": self.delay_ms or 0,
            "decision": abortion if self.abort else self._fulfilment() if self._answers else None,
        }
