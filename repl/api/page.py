"""`tab.playwright`."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Unpack
from urllib.parse import urldefrag

from bridge.protocol.values import ElementState, LoadState, Pattern
from bridge.shared.errors import BridgeError
from bridge.shared.limits import RESULT_CHARS
from repl.api import waiting
from repl.api.devices import Keyboard, Mouse
from repl.api.emitter import Listener
from repl.api.evaluation import JSHandle, evaluate, evaluate_handle, evaluate_listed
from repl.api.exchange import Response
from repl.api.location import current_location
from repl.api.locator import Locator
from repl.api.matchers import matcher
from repl.api.options import DragOptions, NavigationOptions, ScreenshotOptions, Timeout, limit_of, navigation_limit_of
from repl.api.page_events import PageEvents
from repl.api.paths import read_text
from repl.api.routing import Routing
from repl.api.screenshots import take_screenshot
from repl.api.shorthands import Shorthands
from repl.api.url_matching import UrlMatch, url_matches
from repl.api.validation import api_class, time_limit

# A page that is too busy to tell its URL in this time does not hold a script up.
URL_REFRESH_MS = 250

_ADD_TAG = """({kind, url, content, type}) => new Promise((resolve, reject) => {
  const tag = document.createElement(kind === "style" && url ? "link" : kind);
  if (url) Object.assign(tag, kind === "style" ? {rel: "stylesheet", href: url} : {src: url});
  else tag.textContent = content;
  if (type) tag.type = type;
  const refuse = () => reject(`the ${kind} did not load, or the page's policy forbids it`);
  tag.onload = () => resolve();
  tag.onerror = tag.onsecuritypolicyviolation = refuse;
  document.head.append(tag);
  // An inline script fires no event when it has run, and its refusal comes in a later task.
  if (kind === "script" && !url) setTimeout(() => resolve(), 20);
})"""


class Url(str):
    """Playwright's `page.url` is a property in Python and a method in JavaScript. This allows both spellings."""

    def __call__(self) -> str:
        return str(self)


@api_class
class Page(Routing, Shorthands, PageEvents):
    @property
    def keyboard(self) -> Keyboard:
        return Keyboard(self._tab)

    @property
    def mouse(self) -> Mouse:
        return Mouse(self._tab)

    @property
    def url(self) -> Url:
        """As of the latest call in this tab."""
        return Url(self._tab.state.url)

    def set_default_timeout(self, timeout: float) -> None:
        self._tab.state.timeout_ms = time_limit(None, timeout)

    def set_default_navigation_timeout(self, timeout: float) -> None:
        self._tab.state.navigation_timeout_ms = time_limit(None, timeout)

    async def _navigate(self, options: NavigationOptions, **where: str) -> Response | None:
        """Gives the response for the new document. There is none within a document, or from the browser's memory."""
        wait_until, limit = options.get("wait_until") or "load", navigation_limit_of(self._tab, options)
        responses: list[Any] = []
        # A tab that cannot be listened to can still be navigated.
        listener = Listener("response", responses.append, on_end=lambda _: None)
        self._emitter().add(listener)
        try:
            await self._tab.act("navigate", waitUntil=wait_until, timeoutMs=limit, **where)
        finally:
            self._emitter().remove(listener)
        documents = [each for each in responses if each.request.is_navigation_request()]
        return next((each for each in reversed(documents) if urldefrag(each.url)[0] == urldefrag(self.url)[0]), None)

    async def _traverse(self, action: Literal["back", "forward"], options: NavigationOptions) -> Response | None:
        """At an end of the history nothing happens, as in Playwright."""
        try:
            return await self._navigate(options, action=action)
        except BridgeError as error:
            if not error.message.startswith("there is no page to go"):
                raise
            text = f"there is no page to go {action} to"
            notice = {"kind": "note", "note": text}
            self._tab.caller.warn(
                {"browser": self._tab.browser, "tabId": self._tab.tab_id, "notice": notice, "text": text}
            )
            return None

    async def goto(self, url: str, **options: Unpack[NavigationOptions]) -> Response | None:
        return await self._navigate(options, url=url)

    async def reload(self, **options: Unpack[NavigationOptions]) -> Response | None:
        return await self._navigate(options, action="reload")

    async def go_back(self, **options: Unpack[NavigationOptions]) -> Response | None:
        return await self._traverse("back", options)

    async def go_forward(self, **options: Unpack[NavigationOptions]) -> Response | None:
        return await self._traverse("forward", options)

    async def close(self) -> None:
        await self._tab.reply("close")

    async def title(self) -> str:
        return str((await current_location(self._tab))["title"])

    async def content(self) -> str:
        return str(await self.locator("xpath=/*")._read("content"))

    async def set_content(self, html: str, **options: Unpack[NavigationOptions]) -> None:
        write = "(html) => { document.open(); document.write(html); document.close(); }"
        limit = navigation_limit_of(self._tab, options)
        await self.evaluate(write, html, timeout_ms=limit)
        if (state := options.get("wait_until") or "load") != "commit":
            await self.wait_for_load_state(state, timeout_ms=limit)

    async def set_viewport_size(self, viewport_size: dict[Literal["width", "height"], int]) -> None:
        await self._tab.reply("emulate", width=viewport_size.get("width"), height=viewport_size.get("height"))

    async def screenshot(self, *, full_page: bool | None = None, **options: Unpack[ScreenshotOptions]) -> bytes:
        return await take_screenshot(self._tab, options, fullPage=full_page)

    async def drag_and_drop(
        self, source: str, target: str, *, strict: bool | None = None, **options: Unpack[DragOptions]
    ) -> None:
        await self._match(source, strict).drag_to(self._match(target, strict), **options)

    async def evaluate(self, expression: str, arg: Any = None, **options: Unpack[Timeout]) -> Any:
        """Evaluates JavaScript in the page. A function is called with `arg`."""
        limit = time_limit(options.get("timeout_ms"), options.get("timeout"))
        return await evaluate(self._tab, expression, arg, timeoutMs=limit)

    async def evaluate_handle(self, expression: str, arg: Any = None) -> JSHandle:
        return await evaluate_handle(self._tab, expression, arg)

    async def _add_tag(
        self, kind: str, url: str | None, path: str | Path | None, content: str | None, type: str | None
    ) -> None:
        if [url, path, content].count(None) != 2:
            raise BridgeError("invalid_argument", f"the {kind} needs one source. Pass `url`, `path` or `content`.")
        if path is not None:
            content = await read_text(self._tab.caller, path)
        await self.evaluate(_ADD_TAG, {"kind": kind, "url": url, "content": content, "type": type})

    async def add_script_tag(
        self,
        *,
        url: str | None = None,
        path: str | Path | None = None,
        content: str | None = None,
        type: str | None = None,
    ) -> None:
        await self._add_tag("script", url, path, content, type)

    async def add_style_tag(
        self, *, url: str | None = None, path: str | Path | None = None, content: str | None = None
    ) -> None:
        await self._add_tag("style", url, path, content, None)

    async def eval_on_selector(
        self, selector: str, expression: str, arg: Any = None, *, strict: bool | None = None
    ) -> Any:
        return await self._match(selector, strict).evaluate(expression, arg)

    async def eval_on_selector_all(self, selector: str, expression: str, arg: Any = None) -> Any:
        return await self.locator(selector).evaluate_all(expression, arg)

    async def dom_snapshot(self) -> str:
        """The whole snapshot, not printed."""
        return (await self._tab.reply("snapshot", maxChars=RESULT_CHARS)).text

    async def wait_for_selector(
        self, selector: str, *, state: ElementState = "visible", strict: bool | None = None, **options: Unpack[Timeout]
    ) -> Locator | None:
        """Gives a locator in place of an element handle, and None for an element that was to go."""
        locator = self._match(selector, strict)
        await locator.wait_for(state=state, **options)
        return locator if state in ("visible", "attached") else None

    async def wait_for_function(
        self, expression: str, arg: Any = None, *, polling: Literal["raf"] | float = "raf", **options: Unpack[Timeout]
    ) -> JSHandle:
        if polling != "raf" and not polling > 0:
            raise BridgeError("invalid_argument", f'polling is {polling}. Pass milliseconds above 0, or "raf".')

        async def attempt() -> Any:
            try:
                return await evaluate_listed(self._tab, expression, arg, valueIf="truthy")
            except BridgeError as error:
                if not error.message.startswith("the page navigated"):
                    raise

        interval_ms = None if polling == "raf" else polling
        (value,) = await waiting.wait_until(attempt, limit_of(self._tab, options), "a truthy value", interval_ms)
        return JSHandle(self._tab, None, value)

    async def _arrive(
        self, url: UrlMatch | None, options: NavigationOptions, what: str, is_new: Callable[[dict[str, Any]], bool]
    ) -> None:
        wanted = None if url is None or callable(url) else matcher(url)
        pattern = Pattern(source=_glob_source(wanted), flags="") if isinstance(wanted, str) else wanted
        limit = navigation_limit_of(self._tab, options)

        async def is_there() -> bool:
            location = await self._tab.query("location", pattern=pattern)
            matches = await url_matches(url, location["url"]) if callable(url) else url is None or location["matches"]
            return bool(matches) and is_new(location)

        started = time.monotonic()
        await waiting.wait_until(is_there, limit, what)
        if (state := options.get("wait_until") or "load") != "commit":
            spent_ms = (time.monotonic() - started) * 1000
            left_ms = limit and max(limit - spent_ms, waiting.LAST_ATTEMPT_SECONDS * 1000)
            await self.wait_for_load_state(state, timeout_ms=left_ms)

    async def wait_for_url(self, url: UrlMatch, **options: Unpack[NavigationOptions]) -> None:
        """A string is the whole URL, in which `*` stands for part of a segment and `**` for anything."""
        await self._arrive(url, options, "the URL to match", lambda _: True)

    async def wait_for_navigation(self, *, url: UrlMatch | None = None, **options: Unpack[NavigationOptions]) -> None:
        """Waits for another URL, or for a document whose loading began after this call."""
        before, now_ms = self.url, time.time() * 1000
        await self._arrive(
            url, options, "a navigation", lambda at: at["url"] != before or at.get("timeOrigin", 0) > now_ms
        )

    async def wait_for_load_state(self, state: LoadState = "load", **options: Unpack[Timeout]) -> None:
        await self._tab.reply("wait", loadState=state, timeoutMs=navigation_limit_of(self._tab, options))

    async def wait_for_timeout(self, timeout_ms: float) -> None:
        await asyncio.sleep(timeout_ms / 1000)
        # A script that waits so for a redirect reads `url` next.
        with suppress(BridgeError):
            await self._tab.query("location", timeoutMs=URL_REFRESH_MS)


def _glob_source(glob: str) -> str:
    wildcards = {"**": ".*", "*": "[^/]*"}

    def translate(found: re.Match[str]) -> str:
        if found[1] is not None:
            return "(?:" + "|".join(re.escape(choice) for choice in found[1].split(",")) + ")"
        return wildcards[found[0]] if found[0].startswith("*") else re.escape(found[0])

    return "^" + re.sub(r"\*\*?|\{([^{}]*)\}|.", translate, glob) + "/?$"
