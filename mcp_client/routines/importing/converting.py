"""From the Recorder's steps to a routine's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from bridge.shared.limits import TIMEOUT_MS
from bridge.shared.reply import to_json
from mcp_client.routines.addresses import url_pattern
from mcp_client.routines.format import RoutineStep
from mcp_client.routines.importing.passwords import is_named_as_secret, is_password_name, password_fields
from mcp_client.routines.importing.recording import RecorderStep
from mcp_client.routines.importing.targets import NotCarried, locator_of, target_of
from mcp_client.routines.parameters import Parameters, whole
from mcp_client.routines.templates import escape

_MODIFIER = re.compile("(Alt|Control|Meta|Shift)(?:Left|Right)?")
_BUTTONS = {"primary": "left", "auxiliary": "middle", "secondary": "right"}
# These may do more than edit a field's text.
_COMMAND_KEY = re.compile(r"(.*\+)?(Enter|Tab|Escape|F\d+)")
# The Recorder notes how long any slow click took. Pages take about this long for a long press.
_LONG_PRESS_MS = 500
_SHORTEST_SOUGHT_PASSWORD = 4
_REASONS = {
    "setViewport": "a run keeps the size of your window",
    "emulateNetworkConditions": "a run uses your network as it is",
    "customStep": "only the extension that added it can run it",
}


@dataclass(frozen=True)
class Made:
    step: RoutineStep
    source: RecorderStep


class Converter:
    """`notes` name each step that is not carried over as it was, by its number in the recording."""

    def __init__(self, steps: Sequence[RecorderStep], params: Parameters, secrets: Sequence[str]) -> None:
        self._made: list[Made] = []
        self.notes: list[str] = []
        self.unused_secrets = list(secrets)
        self._steps, self._params = steps, params
        self._password_fields = password_fields(steps)
        # What a field held while it was being typed is no password of its own.
        self._passwords = {
            field.value
            for field, following in zip(self._password_fields, [*self._password_fields[1:], None], strict=False)
            if field.value and not (following and following.shares_element(field))
        }
        self._tabs = {"main": 0}
        self._held: list[str] = []
        self._scrolled: dict[str, tuple[float, float]] = {}
        self._label = ""

    def convert(self) -> list[RoutineStep]:
        handlers: dict[str, Callable[[RecorderStep], None]] = {
            "navigate": self._navigate,
            "click": self._click,
            "doubleClick": self._click,
            "hover": lambda step: self._add_targeted(step, "hover"),
            "change": self._change,
            "keyDown": self._key_down,
            "keyUp": self._key_up,
            "scroll": self._scroll,
            "close": lambda step: self._add(step, RoutineStep(tool="close")),
            "waitForElement": self._wait_for_element,
            "waitForExpression": self._wait_for_expression,
        }
        for number, step in enumerate(self._steps, 1):
            self._label = f"step {number}, {to_json(step.type[:40])}"
            try:
                if step.type not in handlers:
                    raise NotCarried(_REASONS.get(step.type, "no such step is known"))
                handlers[step.type](step)
                self._expect_landing(step)
            except NotCarried as reason:
                self.notes.append(f"not carried: {self._label}: {reason}")
        self._use_secrets()
        return [made.step for made in self._made]

    def _add(self, source: RecorderStep, step: RoutineStep) -> None:
        if self._reveals_password(to_json([step.args, step.target and step.target.name])):
            raise NotCarried("it holds a password")
        step.tab = self._tab_of(source)
        self._made.append(Made(step, source))

    def _add_targeted(self, source: RecorderStep, tool: str, **args: Any) -> None:
        target, naming = target_of(source, self._params)
        self._add(source, RoutineStep(tool=tool, target=target, args=naming | args))

    def _reveals_password(self, text: str) -> bool:
        """One such as "admin" may well be a name or a path as well, so there it has to be a query's value."""
        text = unquote_plus(text)
        for password in self._passwords:
            before = "=" if password.isalpha() or len(password) < _SHORTEST_SOUGHT_PASSWORD else ""
            if any(re.search(before + whole(one), text) for one in (to_json(password)[1:-1], unquote_plus(password))):
                return True
        return False

    def _tab_of(self, step: RecorderStep) -> int:
        """A tab goes by its URL of the moment. One that is new was opened by the last click or key."""
        if step.target not in self._tabs:
            number = max(self._tabs.values()) + 1
            if step.type != "navigate":
                opener = next((one.step for one in reversed(self._made) if one.step.tool in ("click", "press")), None)
                if opener is None or opener.outcome.tab is not None:
                    raise NotCarried("it is in a tab that no step opens")
                opener.outcome.tab = number
            self._tabs[step.target] = number
        return self._tabs[step.target]

    def _expect_landing(self, step: RecorderStep) -> None:
        if not (self._made and (url := step.landing() or step.url)):
            return
        self._tabs[url] = self._tab_of(step)
        self._scrolled.clear()
        last = self._made[-1].step
        if step.type != "navigate" and not step.frame and last.tab == self._tabs[url]:
            typed = [one.value for one in self._steps if one.value]
            last.outcome.url = url_pattern(url, self._params, typed)

    def _navigate(self, step: RecorderStep) -> None:
        try:
            parts = urlsplit(step.url)
        except ValueError:
            raise NotCarried("its URL is none") from None
        if parts.scheme not in ("http", "https", "file"):
            raise NotCarried("it leads to no web page")
        url = step.url
        query = "&".join(one for one in parts.query.split("&") if not is_password_name(one.partition("=")[0]))
        if parts.password or query != parts.query:
            url = parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query).geturl()
            self.notes.append(f"{self._label}: the password in its URL is not stored, so log in before a run")
        tab = self._tabs.get(step.target)
        is_open = any(tab in (one.step.tab, one.step.outcome.tab) for one in self._made if tab is not None)
        self._add(step, RoutineStep(tool="navigate" if is_open else "open", args={"url": self._params.url(url)}))

    def _click(self, step: RecorderStep) -> None:
        if step.button not in _BUTTONS:
            raise NotCarried(f"it uses the mouse button {to_json(step.button[:20])}")
        args = {
            "button": step.button != "primary" and _BUTTONS[step.button],
            "clickCount": step.type == "doubleClick" and 2,
            "modifiers": list(self._held),
            "holdMs": step.duration >= _LONG_PRESS_MS and round(step.duration),
        }
        self._add_targeted(step, "click", **{name: value for name, value in args.items() if value})

    def _change(self, step: RecorderStep) -> None:
        if step.value is None:
            raise NotCarried("it has no value")
        self._drop_editing(step)
        if step.value.startswith("C:\\fakepath\\"):
            if self._made and self._made[-1].source.shares_element(step):
                self._made.pop()
            self._ask(step, "Choose the file for")
            self.notes.append(f"{self._label}: a recording has no file's path, so a run asks you to choose the file")
        elif step.value and self._is_password(step):
            self._ask(step, "Fill in")
        else:
            self._add_targeted(step, "fill_form", value=self._params.typed(step.value))

    def _is_password(self, step: RecorderStep) -> bool:
        return any(map(step.shares_element, self._password_fields)) or self._reveals_password(to_json(step.value))

    def _drop_editing(self, change: RecorderStep) -> None:
        """The change has the field's whole value, so the keys and changes that led to it need no replay."""
        for index in reversed(range(len(self._made))):
            step, source = self._made[index].step, self._made[index].source
            key = step.args["key"] if step.tool == "press" else ""
            if key and not _COMMAND_KEY.fullmatch(key):
                continue
            if key.endswith("Tab") or source.shares_element(change):
                is_earlier_value = source.type == "change" and not step.outcome.data()
                del self._made[index + (not is_earlier_value) :]
            return

    def _ask(self, field: RecorderStep, request: str) -> None:
        label = field.role_and_name()[1] or "".join(field.css()[-1:])
        message = f"{request} the field {to_json(label)}." if label else f"{request} the next field."
        self._add(field, RoutineStep(tool="request_human", args={"message": escape(message)}))

    def _use_secrets(self) -> None:
        """One for each different password, in the order in which they were typed."""
        names: dict[str | None, str] = {}
        for made in self._made:
            if made.step.tool != "request_human" or not self._is_password(made.source):
                continue
            number = next(number for number, step in enumerate(self._steps, 1) if step is made.source)
            if made.source.value not in names and self.unused_secrets:
                names[made.source.value] = self.unused_secrets.pop(0)
            if name := names.get(made.source.value):
                made.step.target, naming = target_of(made.source, self._params)
                made.step.tool, made.step.args = "fill", naming | {"secret": name}
            how = f"the secret {to_json(name)} fills it" if name else "a run asks you for it, unless --secret names one"
            self.notes.append(f"step {number}: its password is not stored; {how}")

    def _key_down(self, step: RecorderStep) -> None:
        if modifier := _MODIFIER.fullmatch(step.key):
            self._held += [modifier[1]] * (modifier[1] not in self._held)
            return
        if step.key in ("", "CapsLock", "Dead", "Process", "Unidentified"):
            return
        last = self._made[-1].source if self._made else step
        if len(step.key) == 1 and set(self._held) <= {"Shift"} and is_named_as_secret(self._last_element()):
            if self._made[-1].step.tool != "request_human":
                self._ask(self._last_element(), "Fill in")
                self.notes.append(f"{self._label}: the keys of a password are not stored; a run asks you for it")
            return
        key = escape("+".join([*self._held, "Space" if step.key == " " else step.key]))
        # Neither setting a field nor the person is sure to leave the focus in it.
        target, naming = target_of(last, self._params) if last.type == "change" else (None, {})
        self._add(step, RoutineStep(tool="press", target=target, args=naming | {"key": key}))

    def _last_element(self) -> RecorderStep:
        return next((one.source for one in reversed(self._made) if one.source.selectors), RecorderStep(type=""))

    def _key_up(self, step: RecorderStep) -> None:
        if modifier := _MODIFIER.fullmatch(step.key):
            self._held = [one for one in self._held if one != modifier[1]]

    def _scroll(self, step: RecorderStep) -> None:
        if step.frame and not step.selectors:
            raise NotCarried("it scrolls a frame's page")
        scroller = to_json([step.target, step.frame, step.selectors[:1]])
        x, y = self._scrolled.get(scroller, (0, 0))
        self._scrolled[scroller] = step.x, step.y
        for distance, directions in ((step.x - x, ("left", "right")), (step.y - y, ("up", "down"))):
            args = {"direction": directions[distance > 0], "amount": abs(distance)}
            if distance and step.selectors:
                self._add_targeted(step, "scroll", **args)
            elif distance:
                self._add(step, RoutineStep(tool="scroll", args=args))

    def _wait_for_element(self, step: RecorderStep) -> None:
        is_absent = step.count == 0 and step.operator != ">="
        text = step.role_and_name()[1] or next((chain[-1] for chain in step.chains("text")), "")
        state = "detached" if is_absent else "visible" if step.visible else "hidden"
        if step.css() and not step.frame:
            self._wait(step, selector=" >>> ".join(step.css()), state=state)
        elif text and not step.frame:
            self._wait(step, text=self._params.shown(text), state=state)
        else:
            self._add(step, RoutineStep(tool="locator", args={"locator": locator_of(step), "read": state}))
        if step.properties or step.attributes or not (is_absent or (step.count, step.operator) == (1, ">=")):
            self.notes.append(f"not carried: {self._label}: its count, properties and attributes; a run only waits")

    def _wait_for_expression(self, step: RecorderStep) -> None:
        if step.frame or not step.expression.strip():
            raise NotCarried("it is in a frame" if step.frame else "it has no expression")
        self._wait(step, js=step.expression)
        self.notes.append(f"{self._label}: runs JavaScript in the page; `routine show` gives it")

    def _wait(self, step: RecorderStep, **args: Any) -> None:
        limit = {"timeoutMs": min(step.timeout, TIMEOUT_MS)} if step.timeout else {}
        self._add(step, RoutineStep(tool="wait", args=args | limit))
