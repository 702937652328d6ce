"""Puts a routine's steps, and the waits for their outcomes, together as a program."""

import re
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import quote

from bridge.protocol.fingerprints import READS
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines import templates
from mcp_client.routines.calls import PERSON_MS, check_call
from mcp_client.routines.exporting import functions
from mcp_client.routines.exporting.actions import Action
from mcp_client.routines.exporting.languages import Code, Language, escape_regex, quoted
from mcp_client.routines.exporting.locators import Locators, NoEquivalent
from mcp_client.routines.format import Routine, RoutineStep
from mcp_client.routines.replay import PERSON_IS_DONE

Form = Literal["js", "py", "playwright"]

_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"')
_PYTHON_IMPORTS = {
    "json.": "import json",
    "os.": "import os",
    "re.": "import re",
    "quote(": "from urllib.parse import quote",
}


def export_routine(
    name: str, routine: Routine, form: Form, args: Mapping[str, str], browser: str | None = None
) -> tuple[str, list[str]]:
    """The code, and a note for each step that it cannot do."""
    check_call(routine, dict.fromkeys(routine.params, "x") | dict(args))
    program = Program(form, browser)
    lines = program.arguments(routine.params, args)
    for number, step in enumerate(routine.steps, 1):
        lines += program.lines_for(number, step)
    return program.wrap(name, lines), program.notes


def _variable(prefix: str, name: str) -> str:
    return prefix + re.sub(r"\W", "_", name).upper()


def _url_source(pattern: str) -> str:
    """A regular expression for an outcome's URL, in which an argument may be anything."""
    texts = templates.split(pattern)[::2]
    source = ".*".join(escape_regex(quote(text, safe="/:*%@+,;=~!$&'()")) for text in texts).rstrip("/")
    return source.replace(r"\*", "[^/]*") + ("" if pattern.endswith(":") else "/?([?#]|$)")


class Program:
    def __init__(self, form: Form, browser: str | None) -> None:
        self.notes: list[str] = []
        self._is_test, self._browser = form == "playwright", browser and quoted(browser)
        self._language = Language(is_python=form == "py")
        self._has_tab: set[int] = set()

    def arguments(self, params: list[str], given: Mapping[str, str]) -> list[str]:
        variables = {name: _variable("ROUTINE_", name) for name in params if name not in given}
        if len(set(variables.values())) < len(variables):
            problem = f"two of {to_json(list(variables))} would be read from one variable."
            raise BridgeError("invalid_argument", f"{problem} Give one as KEY=VALUE.")
        read = {name: self._language.call("", "fromEnvironment", one) for name, one in variables.items()}
        values = {name: quoted(value) for name, value in given.items()} | read
        return [self._language.declare("args", self._language.value(values))] * bool(params)

    def lines_for(self, number: int, step: RoutineStep) -> list[str]:
        language, page = self._language, _page(step.tab)
        try:
            action = Action(language, page, step, self._secret, is_test=self._is_test)
            before, after = self._outcome(number, step, action)
            lines = [*action.find_field(f"field{number}"), *before, *self._action(step, action), *after]
            if step.optional and step.target:
                if step.target.value:
                    raise NoEquivalent("an optional step in a field that is known by its value")
                there = f"await {language.call(Locators(language, page).of_target(step.target), 'isVisible')}"
                inner = [("    " if language.is_python else "  ") + line for line in lines]
                return [f"if {there}:", *inner] if language.is_python else [f"if ({there}) {{", *inner, "}"]
            return lines
        except NoEquivalent as what:
            self.notes.append(f"step {number}, {step.tool}, is not exported, as the code cannot express {what}")
            return [language.throw(f"Step {number}, {step.tool}, has to be written here.")]

    def wrap(self, name: str, lines: list[str]) -> str:
        is_python = self._language.is_python
        code = _LITERAL.sub("", "\n".join(lines))
        known = functions.PYTHON if is_python else functions.JAVASCRIPT
        used = [source for function, source in known.items() if re.search(rf"(?<![\w.]){function}\(", code)]
        if self._is_test:
            body = "\n".join(f"  {line}" for line in lines)
            test = f"test({quoted(name)}, async ({{page}}) => {{\n{body}\n}});"
            return "\n\n".join(['import {expect, test} from "@playwright/test";', *used, test])
        head = [f"{'#' if is_python else '//'} The routine {quoted(name)}. Run it with `browser-bridge run FILE`."]
        code += "\n".join(used)
        head += [line for use, line in _PYTHON_IMPORTS.items() if is_python and re.search(rf"\b{re.escape(use)}", code)]
        return ("\n\n\n" if is_python else "\n\n").join(["\n".join(head), *used, "\n".join(lines)])

    def _secret(self, name: str) -> Code:
        if self._is_test:
            return self._language.call("", "fromEnvironment", quoted(_variable("SECRET_", name)))
        return self._language.call("cua", "secret", quoted(name))

    def _action(self, step: RoutineStep, action: Action) -> list[str]:
        language, page = self._language, _page(step.tab)
        opening = []
        if step.tool == "open" and not self._is_test:
            tab = language.call("cua", "createBrowserTab", self._browser, "about:blank", emit=False)
            opening = [language.declare(_tab(step.tab), f"await {tab}")]
            opening.append(language.declare(page, f"{_tab(step.tab)}.playwright"))
            self._has_tab.add(step.tab)
        elif step.tool == "open" and step.tab:
            opening = [language.declare(page, "await page.context().newPage()")]
        try:
            return opening + action.lines()
        except NoEquivalent:
            target = step.target
            if self._is_test or step.to or (target and (any(target.row) or target.frame or target.value)):
                raise
            return opening + self._tool_call(step)

    def _tool_call(self, step: RoutineStep) -> list[str]:
        """`cua` can call any tool."""
        language, tab, lines = self._language, _tab(step.tab), []
        if step.tab not in self._has_tab:
            url = language.get(_page(step.tab), "url")
            where = Code(f"url={url}") if language.is_python else {"url": url}
            lines.append(language.declare(tab, f"await {language.call('cua', 'getTab', where, emit=False)}"))
            self._has_tab.add(step.tab)
        args: dict[str, Any] = {name: value for name, value in step.args.items() if name != "until"}
        if step.target:
            args |= step.target.model_dump(include={"selector"} if step.target.selector else {"name", "role"})
        if step.tool == "request_human":
            args.setdefault("timeoutMs", PERSON_MS)
        args |= {"tabId": Code(f"{tab}.id"), "browser": self._browser}
        args = {name: value for name, value in args.items() if value not in (None, "") or name in step.args}
        call = language.call("cua", "call", "navigate" if step.tool == "open" else step.tool, args)
        if step.tool == "request_human":
            check = language.call(language.call("", "expect", Code(f"await {call}")), "toContain", PERSON_IS_DONE)
            return [*lines, language.statement(check)]
        return [*lines, language.printed(call) if step.tool in READS | {"evaluate"} else language.awaited(call)]

    def _outcome(self, number: int, step: RoutineStep, action: Action) -> tuple[list[str], list[str]]:
        """The lines before the action, which listen, and those after it."""
        language, page, outcome = self._language, _page(step.tab), step.outcome
        call, before, after = language.call, list[str](), list[str]()
        if dialog := outcome.dialog:
            text = [] if dialog.text is None else [dialog.text]
            answer = call("", "answer", Code("dialog"), dialog.message, *text) if dialog.accept else "dialog.dismiss()"
            before.append(language.statement(call(page, "once", "dialog", language.function("dialog", answer))))
        # Where the page shows that it worked, a run does without the request too.
        if outcome.request and not (outcome.url or outcome.text or "until" in step.args):
            method, _, path = outcome.request.partition(" ")
            wanted = call("", "isRequest", method, language.regex(_url_source(path)))
            before.append(language.declare(f"response{number}", call(page, "waitForResponse", wanted)))
            status = language.get(f"(await response{number})", "status")
            after.append(language.statement(call(call("", "expect", status), "toBeLessThan", 400)))
        if outcome.tab is not None:
            before.append(language.declare(f"popup{number}", call(page, "waitForEvent", "popup")))
            after.append(language.declare(_page(outcome.tab), f"await popup{number}"))
        if outcome.download:
            before.append(language.declare(f"download{number}", call(page, "waitForEvent", "download")))
            after.append(language.awaited(f"download{number}"))
        if outcome.url:
            url = language.regex(_url_source(outcome.url))
            after.append(language.awaited(call(call("", "expect", Code(page)), "toHaveURL", url)))
        if until := step.args.get("until") or (outcome.text and step.tool not in READS and {"text": outcome.text}):
            after += action.wait(until)
        return before, after


def _page(tab: int) -> str:
    return f"page{tab or ''}"


def _tab(tab: int) -> str:
    return f"tab{tab or ''}"
