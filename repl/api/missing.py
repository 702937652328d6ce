"""The methods of Playwright's that scripts lack, each with what to use."""

from typing import TYPE_CHECKING, NoReturn

from bridge.shared.errors import BridgeError

_HANDLES = "There are no element handles. Use a locator, with `first`, `all` or `evaluate`."
_EVALUATE = "Use `evaluate`."
_SNAPSHOT = "Use `domSnapshot` of the page, or `getAXState` of the tab."
_SCREENSHOT = "Use `screenshot`."
_NETWORK = 'Use cua.call("network").'

# By class, what to do in place of each group of JavaScript names.
_REMEDIES = {
    "Page": {
        "$ $$ querySelector querySelectorAll": _HANDLES,
        "frame frames mainFrame": "There are no frame objects. Use `frameLocator`, or the page itself.",
        "context opener": 'There are no contexts. Use `cua.createBrowserTab`, `cua.listTabs` or cua.call("cookies").',
        "addInitScript clock localStorage sessionStorage workers webmcp": _EVALUATE,
        "exposeBinding exposeFunction": "Keep the values in the page, and fetch them with `evaluate`.",
        "ariaSnapshot ariaSnapshotJSON accessibility": _SNAPSHOT,
        "getByRef": "Use the tab's methods that take an index, such as `tab.click(12)`.",
        "addLocatorHandler removeLocatorHandler": "Test for the overlay with `isVisible`, and dismiss it.",
        "bringToFront": 'A background tab works as it is. To show it to the person, use cua.call("focus").',
        "consoleMessages pageErrors clearConsoleMessages clearPageErrors": "Use `tab.dev.logs`.",
        "requests routeWebSocket": _NETWORK,
        "request": "Use `fetch` inside `evaluate`, which has the page's cookies.",
        "routeFromHAR setExtraHTTPHeaders": "Use `route`.",
        "emulateMedia": 'Use cua.call("emulate", {colorScheme}).',
        "viewportSize": 'Use evaluate("[innerWidth, innerHeight]").',
        "isClosed": "Use `cua.listTabs`.",
        "pdf": 'Use cua.call("pdf", {path}).',
        "coverage requestGC": "Chrome closes this to extensions. Use DevTools.",
        "tap touchscreen": "Use `click`.",
        "pause pickLocator cancelPickLocator": 'Use cua.call("request_human", {message}).',
        "video screencast hideHighlight": _SCREENSHOT,
        "prependListener": "Use `on` and `off`.",
    },
    "LocatorAssertions": {
        "toHaveScreenshot": _SCREENSHOT,
        "toMatchAriaSnapshot": _SNAPSHOT,
        "toHaveAccessibleDescription toHaveAccessibleErrorMessage": "Use `toHaveText` on the element that has it.",
    },
    "PageAssertions": {"toHaveScreenshot": _SCREENSHOT, "toMatchAriaSnapshot": _SNAPSHOT},
    "ConsoleMessage": {"args": "There are no handles. Use `text`."},
    "SentRequest": {"frame serviceWorker sizes timing": _NETWORK},
    "Response": {"frame fromServiceWorker securityDetails serverAddr": _NETWORK},
    "Route": {"fetch": "Get the data with `fetch` inside `evaluate` before you add the route, and `fulfill` with it."},
    "JSHandle": {"asElement click fill hover textContent": _HANDLES, "getProperties": _EVALUATE},
    "Locator": {
        "elementHandle elementHandles evaluateHandle asElement getProperty getProperties dispose": _HANDLES,
        "$ $$ $eval $$eval querySelector querySelectorAll": "Use `locator`, then `evaluate` or `evaluateAll`.",
        "waitForSelector waitForElementState": "Use `waitFor`.",
        "ariaSnapshot ariaSnapshotJSON": _SNAPSHOT,
        "highlight hideHighlight": _SCREENSHOT,
        "tap": "Use `click`.",
        "drop": "Use `setInputFiles`, which also drops files, or `dragTo`.",
        "visible": "Use `filter` with `visible`.",
        "within": "Use `outer.locator(inner)`.",
        "page": "Use `tab.playwright`.",
        "normalize": "Use the locator as it is.",
        "waitForFunction": "Use `waitForFunction` of the page.",
    },
}

MISSING = {
    cls: {
        name: f"{cls}.{name} does not exist here. {remedy}"
        for names, remedy in groups.items()
        for name in names.split()
    }
    for cls, groups in _REMEDIES.items()
}
"""By class and JavaScript name, the error's message."""


class MissingMethodError(BridgeError, AttributeError):
    """Also an `AttributeError`, so that `hasattr` works."""


class NamesWhatIsMissing:
    def _refuse_if_missing(self, name: str) -> None:
        for known, message in MISSING.get(type(self).__name__, {}).items():
            if known.lower() == name.replace("_", ""):
                raise MissingMethodError("unsupported", message.replace(f".{known} ", f".{name} ", 1))

    if not TYPE_CHECKING:  # A type checker is to go on reporting every unknown name.

        def __getattr__(self, name: str) -> NoReturn:
            self._refuse_if_missing(name)
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)
