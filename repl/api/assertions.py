"""`expect` for locators and pages: each matcher reads again and again until it holds, as in Playwright.

Texts are compared here, after they were masked, so a matcher cannot be used to guess at a secret.
"""

import re
from collections.abc import Awaitable, Callable
from copy import copy
from typing import Any, Self, Unpack

from bridge.protocol.reads import Aspect
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.caller import TabCaller
from repl.api.location import current_location
from repl.api.locator import Locator
from repl.api.matchers import JsRegex, Text
from repl.api.missing import NamesWhatIsMissing
from repl.api.options import Timeout
from repl.api.page import Page
from repl.api.url_matching import UrlMatch, compile_regex, url_matches
from repl.api.validation import api_class, script_name, time_limit
from repl.api.waiting import wait_until

DEFAULT_MS = 5000
SHOWN_CHARS = 500

Verdict = tuple[bool | None, object]
"""Whether it holds, and what was seen. None holds neither way, as when there is no element to have a text."""


class ExpectationError(BridgeError, AssertionError):
    def __init__(self, message: str) -> None:
        super().__init__("script_error", message)


def shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"[:SHOWN_CHARS]
    if isinstance(value, JsRegex):
        return f"/{value.source}/{value.flags}"
    return to_json(value)[:SHOWN_CHARS] if isinstance(value, str | int | float | dict | None) else repr(value)


def _spaced(text: str) -> str:
    return " ".join(re.sub("[\u200b\u00ad]", "", text).split())


def _matches(
    wanted: Text, text: str, ignore_case: bool | None = None, *, part: bool = False, spaced: bool = False
) -> bool:
    """`spaced`: runs of white space are alike. A regular expression sees them as they are."""
    if isinstance(wanted, str):
        wanted, text = (_spaced(wanted), _spaced(text)) if spaced else (wanted, text)
        wanted, text = (wanted.lower(), text.lower()) if ignore_case else (wanted, text)
        return wanted in text if part else wanted == text
    pattern = compile_regex(wanted) if isinstance(wanted, JsRegex) else wanted
    if ignore_case is not None:
        pattern = re.compile(pattern.pattern, pattern.flags & ~re.IGNORECASE | re.IGNORECASE * ignore_case)
    return pattern.search(text) is not None


class Assertions(NamesWhatIsMissing):
    def __init__(self, tab: TabCaller, subject: str, message: str | None) -> None:
        self._tab = tab
        self._subject = subject
        self._message = message
        self._is_negated = False

    def _negated(self) -> Self:
        other = copy(self)
        other._is_negated = not self._is_negated
        return other

    def __getattr__(self, name: str) -> Any:
        """Playwright for Python writes `not_to_be_visible`."""
        if name.startswith("not_to_"):
            return getattr(self._negated(), name.removeprefix("not_"))
        self._refuse_if_missing(name)
        raise AttributeError(f"expect has no matcher {name!r} for a locator or a page", name=name, obj=self)

    async def _hold(
        self, matcher: str, expected: object, judge: Callable[[], Awaitable[Verdict]], options: Timeout
    ) -> None:
        limit_ms = time_limit(options.get("timeout_ms"), options.get("timeout")) or DEFAULT_MS
        received = "no answer from the page"

        async def attempt() -> bool:
            nonlocal received
            try:
                holds, seen = await judge()
            except BridgeError as error:
                # A frame may be loading, or the page navigating.
                if error.code != "not_found" and not error.message.startswith("the page navigated"):
                    raise
                received = error.message
                return False
            received = "no element" if holds is None else shown(seen)
            return holds is not None and holds != self._is_negated

        try:
            await wait_until(attempt, limit_ms, matcher)
        except BridgeError as error:
            if error.code != "timeout":
                raise
            name = script_name.get()(matcher)
            if self._is_negated:
                name = f"not_{name}" if name == matcher else f"not.{name}"
            call = f"expect({self._subject}).{name}({'' if expected is None else shown(expected)})"
            text = f"{call} failed for {limit_ms} ms. Received: {received}"
            raise ExpectationError(f"{self._message}: {text}" if self._message else text) from None


@api_class
class PageAssertions(Assertions):
    @property
    def not_(self) -> "PageAssertions":
        return self._negated()

    async def to_have_title(self, title: Text, **options: Unpack[Timeout]) -> None:
        async def judge() -> Verdict:
            seen = (await current_location(self._tab))["title"]
            return _matches(title, seen, spaced=True), seen

        await self._hold("to_have_title", title, judge, options)

    async def to_have_url(self, url: UrlMatch, *, ignore_case: bool | None = None, **options: Unpack[Timeout]) -> None:
        """A string is the whole URL."""

        async def judge() -> Verdict:
            seen = (await current_location(self._tab))["url"]
            if callable(url):
                return await url_matches(url, seen), seen
            whole = re.sub(r"^\w+://[^/?#]+$", r"\g<0>/", url) if isinstance(url, str) else url
            return _matches(whole, seen, ignore_case), seen

        await self._hold("to_have_url", None if callable(url) else url, judge, options)


@api_class
class LocatorAssertions(Assertions):
    def __init__(self, locator: Locator, message: str | None) -> None:
        super().__init__(locator._tab, "locator", message)
        self._locator = locator

    @property
    def not_(self) -> "LocatorAssertions":
        return self._negated()

    async def _read(self, aspect: Aspect, name: str | None, *, strict: bool) -> list[Any]:
        return list(
            await self._tab.query("aspect", locator=self._locator._steps, aspect=aspect, name=name, strict=strict)
        )

    async def _one(
        self,
        matcher: str,
        expected: object,
        aspect: Aspect,
        test: Callable[[Any], object],
        options: Timeout,
        *,
        name: str | None = None,
        if_absent: bool | None = None,
    ) -> None:
        async def judge() -> Verdict:
            values = await self._read(aspect, name, strict=True)
            return (bool(test(values[0])), values[0]) if values else (if_absent, None)

        await self._hold(matcher, expected, judge, options)

    async def _all(
        self, matcher: str, expected: object, aspect: Aspect, test: Callable[[list[Any]], bool], options: Timeout
    ) -> None:
        async def judge() -> Verdict:
            values = await self._read(aspect, None, strict=False)
            return test(values), len(values) if aspect == "attached" else values

        await self._hold(matcher, expected, judge, options)

    async def _state(self, matcher: str, aspect: Aspect, wanted: bool, options: Timeout) -> None:
        if_absent = not wanted if aspect in ("attached", "visible") else None
        await self._one(matcher, None, aspect, lambda value: value == wanted, options, if_absent=if_absent)

    async def _texts(
        self,
        matcher: str,
        expected: Text | list[Text],
        aspect: Aspect,
        test: Callable[[Text, str], bool],
        options: Timeout,
    ) -> None:
        """A list is compared with every match, in order."""
        if isinstance(expected, list):
            await self._all(matcher, expected, aspect, lambda seen: _pair_up(expected, seen, test), options)
        else:
            await self._one(matcher, expected, aspect, lambda seen: test(expected, seen), options)

    async def to_be_attached(self, *, attached: bool = True, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_attached", "attached", attached, options)

    async def to_be_visible(self, *, visible: bool = True, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_visible", "visible", visible, options)

    async def to_be_hidden(self, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_hidden", "visible", False, options)

    async def to_be_enabled(self, *, enabled: bool = True, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_enabled", "enabled", enabled, options)

    async def to_be_disabled(self, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_disabled", "enabled", False, options)

    async def to_be_editable(self, *, editable: bool = True, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_editable", "editable", editable, options)

    async def to_be_empty(self, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_empty", "empty", True, options)

    async def to_be_focused(self, **options: Unpack[Timeout]) -> None:
        await self._state("to_be_focused", "focused", True, options)

    async def to_be_checked(
        self, *, checked: bool | None = None, indeterminate: bool = False, **options: Unpack[Timeout]
    ) -> None:
        if indeterminate and checked is not None:
            raise BridgeError("invalid_argument", "`checked` and `indeterminate` exclude each other. Pass one.")
        aspect: Aspect = "indeterminate" if indeterminate else "checked"
        await self._one("to_be_checked", None, aspect, lambda state: state == (checked is not False), options)

    async def to_be_in_viewport(self, *, ratio: float = 0, **options: Unpack[Timeout]) -> None:
        def test(share: float) -> bool:
            return share > 0 and share > ratio - 1e-6

        await self._one("to_be_in_viewport", None, "viewportRatio", test, options, if_absent=False)

    async def to_have_count(self, count: int, **options: Unpack[Timeout]) -> None:
        await self._all("to_have_count", count, "attached", lambda seen: len(seen) == count, options)

    async def to_have_text(
        self,
        expected: Text | list[Text],
        *,
        ignore_case: bool | None = None,
        use_inner_text: bool = False,
        **options: Unpack[Timeout],
    ) -> None:
        def test(wanted: Text, text: str) -> bool:
            return _matches(wanted, text, ignore_case, spaced=True)

        await self._texts("to_have_text", expected, "innerText" if use_inner_text else "text", test, options)

    async def to_contain_text(
        self,
        expected: Text | list[Text],
        *,
        ignore_case: bool | None = None,
        use_inner_text: bool = False,
        **options: Unpack[Timeout],
    ) -> None:
        """The texts of a list are found in order, each in another match."""
        aspect: Aspect = "innerText" if use_inner_text else "text"

        def test(wanted: Text, text: str) -> bool:
            return _matches(wanted, text, ignore_case, part=True, spaced=True)

        def in_order(wanted: list[Text], seen: list[str]) -> bool:
            rest = iter(seen)
            return all(any(test(each, text) for text in rest) for each in wanted)

        if isinstance(expected, list):
            await self._all("to_contain_text", expected, aspect, lambda seen: in_order(expected, seen), options)
        else:
            await self._texts("to_contain_text", expected, aspect, test, options)

    async def to_have_value(self, value: Text, **options: Unpack[Timeout]) -> None:
        await self._texts("to_have_value", value, "value", _matches, options)

    async def to_have_values(self, values: list[Text], **options: Unpack[Timeout]) -> None:
        await self._one("to_have_values", values, "values", lambda seen: _pair_up(values, seen, _matches), options)

    async def to_have_attribute(
        self, name: str, value: Text | None = None, *, ignore_case: bool | None = None, **options: Unpack[Timeout]
    ) -> None:
        def test(seen: str | None) -> bool:
            return seen is not None and (value is None or _matches(value, seen, ignore_case))

        await self._one(
            "to_have_attribute", name if value is None else [name, value], "attribute", test, options, name=name
        )

    async def to_have_id(self, id: Text, **options: Unpack[Timeout]) -> None:
        await self._one("to_have_id", id, "attribute", lambda seen: _matches(id, seen or ""), options, name="id")

    async def to_have_class(self, expected: Text | list[Text], **options: Unpack[Timeout]) -> None:
        await self._texts("to_have_class", expected, "class", _matches, options)

    async def to_contain_class(self, expected: str | list[str], **options: Unpack[Timeout]) -> None:
        def test(wanted: Text, seen: str) -> bool:
            return set(str(wanted).split()) <= set(seen.split())

        await self._texts(
            "to_contain_class", expected if isinstance(expected, str) else [*expected], "class", test, options
        )

    async def to_have_css(self, name: str, value: Text, **options: Unpack[Timeout]) -> None:
        await self._one("to_have_css", [name, value], "css", lambda seen: _matches(value, seen), options, name=name)

    async def to_have_role(self, role: str, **options: Unpack[Timeout]) -> None:
        await self._one("to_have_role", role, "role", lambda seen: role in seen, options)

    async def to_have_accessible_name(
        self, name: Text, *, ignore_case: bool | None = None, **options: Unpack[Timeout]
    ) -> None:
        def test(wanted: Text, text: str) -> bool:
            return _matches(wanted, text, ignore_case, spaced=True)

        await self._texts("to_have_accessible_name", name, "name", test, options)

    async def to_have_js_property(self, name: str, value: Any, **options: Unpack[Timeout]) -> None:
        """Only the page's own code can read a property, so this evaluates."""

        async def judge() -> Verdict:
            if not await self._read("attached", None, strict=True):
                return None, None
            read = "(element, path) => [path.split('.').reduce((object, key) => object?.[key], element)]"
            (seen,) = await self._locator.evaluate(read, name)
            return seen == value and isinstance(seen, bool) == isinstance(value, bool), seen

        await self._hold("to_have_js_property", [name, value], judge, options)


def _pair_up(wanted: list[Text], seen: list[str], test: Callable[[Text, str], bool]) -> bool:
    return len(wanted) == len(seen) and all(map(test, wanted, seen))


@api_class
class Expect:
    """What the `expect` of each language calls for a locator or a page."""

    def locator(self, locator: Locator, message: str | None = None) -> LocatorAssertions:
        return LocatorAssertions(locator, message)

    def page(self, page: Page, message: str | None = None) -> PageAssertions:
        return PageAssertions(page._tab, "page", message)
