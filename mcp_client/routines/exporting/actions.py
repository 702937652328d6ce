"""The Playwright calls that do what a step's tool does."""

import re
from collections.abc import Callable
from typing import Any

from bridge.shared.javascript import is_function
from mcp_client.routines.exporting.languages import Code, Language, escape_regex, quoted
from mcp_client.routines.exporting.locators import Locators, NoEquivalent
from mcp_client.routines.format import RoutineStep
from mcp_client.routines.templates import split

# These say how a tool goes about it, or how much it reports.
_WITHOUT_EFFECT = {"timeoutMs", "inputMode", "waitUntil", "sessionName", "active", "discard", "maxChars", "until"}
_HISTORY = {"back": "goBack", "forward": "goForward", "reload": "reload"}
_KEYS = {"ctrl": "Control", "cmd": "Meta", "super": "Meta", "return": "Enter", "esc": "Escape", "del": "Delete"}
_KEYS |= {name.lower(): f"Arrow{name}" for name in ("Up", "Down", "Left", "Right")}
_READS = ("count", "allTextContents", "allInnerTexts", "innerText", "textContent", "innerHTML", "inputValue")
_STATES = ("visible", "hidden", "attached", "detached")
_ELEMENT_ACTIONS = ("focus", "blur", "selectText", "scrollIntoViewIfNeeded")


class Action:
    """Each method takes from `_args` what it has expressed. Whatever is left has no equivalent."""

    def __init__(
        self, language: Language, page: str, step: RoutineStep, secret: Callable[[str], Code], *, is_test: bool
    ) -> None:
        self._is_test = is_test
        self._language, self._page, self._step, self._secret = language, page, step, secret
        self._locators = Locators(language, page)
        self._field: Code | None = None
        self._args = {name: value for name, value in step.args.items() if name not in _WITHOUT_EFFECT}

    def find_field(self, variable: str) -> list[str]:
        """A field that is known by its value is found once, as the step may change that value."""
        if not (self._step.target and self._step.target.value):
            return []
        found, self._field = self._target(), Code(variable)
        return [self._language.declare(variable, found)]

    def lines(self) -> list[str]:
        do, take = self._do, self._args.pop
        match self._step.tool:
            case "open" | "navigate" if "url" in self._args:
                lines = [do(self._page, "goto", self._language.value(take("url"), "url"))]
            case "navigate" if self._args.get("action") in _HISTORY:
                lines = [do(self._page, _HISTORY[take("action")])]
            case "close":
                lines = [do(self._page, "close")]
            case "click":
                options = self._options("button", "clickCount", "modifiers", "position", "force", delay="holdMs")
                lines = [do(self._target(), "click", **options)]
            case "hover":
                lines = [do(self._target(), "hover", **self._options("position", "force"))]
            case "drag":
                options = self._options(sourcePosition="position", targetPosition="toPosition")
                lines = [do(self._target(), "dragTo", self._destination(), **options)]
            case "fill":
                lines = [do(self._target(), "fill", self._text("text"))]
            case "fill_form":
                lines = self._fill_form()
            case "select" if self._is_test and self._step.target and self._step.target.tag not in ("", "select"):
                lines = self._click_options()
            case "select":
                lines = [do(self._target(), "selectOption", self._choices())]
            case "set_checked":
                lines = [do(self._target(), "setChecked", take("checked"))]
            case "upload" if self._has_target():
                lines = [do(self._target(), "setInputFiles", take("files"))]
            case "type" | "press":
                lines = self._keys()
            case "scroll" if "amount" in self._args:
                lines = [*([do(self._target(), "hover")] if self._has_target() else []), self._wheel()]
            case "scroll" if self._has_target() and take("to", "element") == "element":
                lines = [do(self._target(), "scrollIntoViewIfNeeded")]
            case "element_action" if self._args.get("action") in _ELEMENT_ACTIONS:
                lines = [do(self._target(), take("action"))]
            case "emulate" if self._args.keys() == {"width", "height"}:
                lines = [do(self._page, "setViewportSize", self._options("width", "height"))]
            case "evaluate" if not self._has_target():
                lines = [self._evaluate()]
            case "wait":
                lines, self._args = self.wait(self._step.args), {}
            case _:
                lines = [self._read()]
        if self._args:
            raise NoEquivalent(f"the argument {quoted(min(self._args))}")
        return lines

    def wait(self, condition: dict[str, Any]) -> list[str]:
        language, page, timeout = self._language, self._page, self._step.args.get("timeoutMs")
        if "js" in condition:
            return [self._do(page, "waitForFunction", quoted(condition["js"]), None, timeout=timeout)]
        if "url" in condition:
            source = ".*".join(escape_regex(part).replace(r"\*", ".*") for part in split(condition["url"])[::2])
            return [self._do(page, "waitForURL", language.regex(source), timeout=timeout)]
        if not condition.keys() & {"text", "selector"}:
            return [self._do(page, "waitForLoadState", condition.get("loadState", "networkidle"))]
        if "selector" in condition:
            found = self._locators.of_selector(condition["selector"])
        else:
            found = language.call(page, "getByText", condition["text"])
        state = condition.get("state", "visible")
        narrowing = {"hasText": condition.get("text") if "selector" in condition else None}
        narrowing["visible"] = True if state in ("visible", "hidden") else None
        first = language.get(language.call(found, "filter", **narrowing), "first")
        return [self._do(first, "waitFor", state=None if state == "visible" else state, timeout=timeout)]

    def _do(self, receiver: str, method: str, /, *args: Any, **options: Any) -> str:
        return self._language.awaited(self._language.call(receiver, method, *args, **options))

    def _options(self, *same: str, **renamed: str) -> dict[str, Any]:
        names = {name: name for name in same} | renamed
        return {option: self._args.pop(name) for option, name in names.items() if name in self._args}

    def _has_target(self) -> bool:
        return bool(self._step.target or self._args.keys() & {"locator", "selector"})

    def _target(self) -> Code:
        if self._step.target:
            return self._field or self._locators.of_target(self._step.target)
        if "locator" in self._args:
            return self._locators.of_steps(self._args.pop("locator"))
        if "selector" in self._args:
            return self._locators.of_selector(self._args.pop("selector"))
        raise NoEquivalent("this way to name a target")

    def _destination(self) -> Code:
        if self._step.to is None:
            raise NoEquivalent("this way to name a destination")
        return self._locators.of_target(self._step.to)

    def _text(self, name: str) -> Any:
        return self._secret(self._args.pop("secret")) if "secret" in self._args else self._args.pop(name)

    def _choices(self) -> list[Any]:
        ways = {"values": "value", "labels": "label", "indexes": "index"}
        return [{key: one} for name, key in ways.items() for one in self._args.pop(name, [])]

    def _click_options(self) -> list[str]:
        """Playwright's own `selectOption` takes only a <select>."""
        labels = self._args.pop("labels", [])
        if len(labels) != 1:
            raise NoEquivalent("a choice of anything but one label in a custom select")
        option = self._language.call(self._page, "getByRole", "option", name=labels[0], exact=True)
        return [self._do(self._target(), "click"), self._do(option, "click")]

    def _fill_form(self) -> list[str]:
        field, value, target = self._target(), self._text("value"), self._step.target
        if isinstance(value, bool) or (target and target.role in ("checkbox", "radio", "switch")):
            checked = value if isinstance(value, bool) else Code(f'{self._language.value(value)} == "true"')
            lines = [self._do(field, "setChecked", checked)]
        elif target and target.tag:
            lines = [self._do(field, "selectOption" if target.tag == "select" else "fill", value)]
        else:
            lines = [self._do("", "setField", field, value)]
        return lines + [self._do("", "submitForm", field)] * self._args.pop("submit", False)

    def _keys(self) -> list[str]:
        is_targeted = self._has_target()
        receiver = self._target() if is_targeted else f"{self._page}.keyboard"
        if self._step.tool == "press":
            keys = [_KEYS.get(key.lower(), key) for key in re.split(r"\+(?=.)", self._args.pop("key"))]
            key = "+".join(key[0].upper() + key[1:] if len(key) > 1 else key for key in keys)
            return [self._do(receiver, "press", key)]
        lines = [self._do(receiver, "clear")] if is_targeted and self._args.pop("clear", False) else []
        method = "pressSequentially" if is_targeted else "type"
        lines.append(self._do(receiver, method, self._text("text"), **self._options(delay="delayMs")))
        return lines + [self._do(receiver, "press", "Enter")] * self._args.pop("pressEnter", False)

    def _wheel(self) -> str:
        amount, direction = self._args.pop("amount"), self._args.pop("direction", "down")
        distance = -amount if direction in ("up", "left") else amount
        deltas = (0, distance) if direction in ("up", "down") else (distance, 0)
        return self._do(f"{self._page}.mouse", "wheel", *deltas)

    def _evaluate(self) -> str:
        source, language = self._args.pop("expression"), self._language
        self._args.pop("valueIf", None)
        # Given a function as a text, Playwright for JavaScript does not call it.
        if is_function(source):
            if "arg" in self._args:
                raise NoEquivalent('the argument "arg"')
            source = f"({source})()"
        return language.printed(language.call(self._page, "evaluate", quoted(source)))

    def _read(self) -> str:
        language, tool, take = self._language, self._step.tool, self._args.pop
        if tool == "locator" and (read := take("read", None)) in _STATES:
            return self._do(self._target(), "waitFor", state=read)
        if tool == "locator" and read in (*_READS, "getAttribute"):
            attribute = [take("attribute")] if read == "getAttribute" else []
            return language.printed(language.call(self._target(), read, *attribute))
        if (tool == "read" and take("mode", "") != "rows") or (tool == "dom" and take("action", "") == "text"):
            found = self._target() if self._has_target() else language.call(self._page, "locator", "body")
            return language.printed(language.call(found, "innerText"))
        raise NoEquivalent(f"this use of {tool}")
