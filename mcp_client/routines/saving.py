"""From the steps that an agent or a person did to a routine."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError

from bridge.protocol.fingerprints import ACTIONS, READS, Fingerprint, RecordedStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines import templates
from mcp_client.routines.format import Routine, RoutineStep, RoutineTarget
from mcp_client.routines.outcomes import make_outcome, without_background_requests
from mcp_client.routines.parameters import SHORT_CHARS, Parameters, check_values, whole
from mcp_client.routines.store import first_problem
from mcp_client.routines.targets import MASK, make_read_target, make_target
from mcp_client.routines.wording import replacements, short_url

_TARGET_ARGUMENTS = ("ref", "selector", "name", "role", "within", "frameId", "locator", "x", "y")
_DESTINATION_ARGUMENTS = ("toRef", "toSelector", "toName", "toLocator", "toX", "toY")
_TYPED = ("text", "value", "values", "labels")
# The other arguments hold the tools' own words, such as a key's name or a state.
_FREE_TEXTS = {
    *_TYPED,
    "files",
    "name",
    "within",
    "find",
    "hasText",
    "hasNotText",
    "message",
    "prefix",
    "suffix",
    "arg",
}
# Without a target, these go to whatever has the focus, or to the page.
_TARGET_IS_OPTIONAL = ("type", "press", "paste", "scroll", "upload", "evaluate", "mouse")
_ASKS_FOR_SECRET = re.compile(
    r"pass(?:wor[dt]|phrase|code)|kennwort|mot de passe|contraseña|secret|token|\bpin\b", re.I
)
_CREDENTIAL_IN_URL = re.compile(r"[?&#]([\w-]*(?:token|secret|key|signature|pwd|pass))=[^{&#]", re.I)


def make_routine(steps: Sequence[RecordedStep], params: Mapping[str, str]) -> tuple[Routine, list[str]]:
    """The routine, and lines for the user on each replacement and on what was not kept as it was done."""
    check_values(params)
    left_out: list[str] = []
    singles = without_background_requests([*single_steps(steps, left_out)])
    maker = StepMaker(params, singles)
    made: list[RoutineStep] = []
    for recorded in singles:
        for step in maker.steps_for(recorded):
            # A password that is typed key by key is asked for once.
            if not (made and step.tool == "request_human" and made[-1] == step):
                made.append(step)
    if not made:
        raise BridgeError("invalid_argument", "there is no step to save. Do the task first.")
    if unused := params.keys() - {name for step in made for name in templates.parameters_of(step.data())}:
        message = f"the value of `{min(unused)}` is in no typed text, target or URL of these steps, or is a password."
        remedy = "Pass it as it was used (of a URL, a whole path segment or query value), or leave it out."
        raise BridgeError("invalid_argument", f"{message} {remedy} Nothing was saved.")
    try:
        routine = Routine(version=1, params=list(params), steps=made)
    except ValidationError as error:
        raise BridgeError("invalid_argument", f"these steps make no routine: {first_problem(error)}.") from None
    return routine, [*replacements(routine), *dict.fromkeys(maker.notes + left_out)]


def single_steps(steps: Sequence[RecordedStep], notes: list[str]) -> Iterator[RecordedStep]:
    """Those that succeeded, with a form's fields as a step each."""
    for step in steps:
        if step["tool"] == "fill_form":
            yield from _fields_of(step)
        elif "failed" not in step:
            yield step
        else:
            notes.append(
                f"left out: a {step['tool']} that failed with {step['failed']}, though it may have had an effect"
            )


def _fields_of(form: RecordedStep) -> Iterator[RecordedStep]:
    shared: dict[str, Any] = dict(form["args"])
    fields, targets = shared.pop("fields"), form.get("targets", [])
    for index in form.get("fieldsSet", []) if "failed" in form else range(len(fields)):
        if index == len(fields) - 1 and "failed" not in form:
            yield {**form, "args": fields[index] | shared, "targets": targets[index:]}
        else:
            place = cast(RecordedStep, {key: value for key, value in form.items() if key in ("tab", "urlBefore")})
            args = fields[index] | {key: value for key, value in shared.items() if key == "inputMode"}
            yield {**place, "tool": "fill_form", "args": args, "targets": targets[index : index + 1]}


def _answers_with_password(step: RecordedStep) -> bool:
    """A prompt has no field type, so only its words say what it asks for."""
    dialog = step.get("dialog")
    return bool(
        dialog and dialog.get("text") and (MASK in dialog["text"] or _ASKS_FOR_SECRET.search(dialog["message"]))
    )


def _is_path_to(value: str, path: str) -> bool:
    return Path(path) == (Path.home() / value[2:] if value.startswith("~/") else Path(value).absolute())


def _ask(message: str) -> RoutineStep:
    return RoutineStep(tool="request_human", args={"message": message})


class StepMaker:
    """Each step is made with what the earlier ones have shown."""

    def __init__(self, params: Mapping[str, str], steps: Sequence[RecordedStep]) -> None:
        self.notes: list[str] = []
        uploaded = [file for step in steps for file in cast(list[str], step["args"].get("files", []))]
        # An upload is recorded with absolute paths.
        paths = {name: path for name, value in params.items() for path in uploaded if _is_path_to(value, path)}
        self._params = Parameters({**params, **templates.with_file_names(paths)})
        typed = [[step["args"].get(name) for name in _TYPED] for step in steps if step["tool"] in ACTIONS]
        self._to_be_typed = templates.parameters_of(
            templates.map_texts(typed, lambda text, _: self._params.typed(text))
        )
        self._tabs: dict[int | None, int] = {}
        self._used: set[str] = set()
        # Besides the arguments, these may differ from run to run: what was typed, and what stood in their rows.
        self._typed: list[str] = []
        self._item_texts: set[str] = set()

    def steps_for(self, recorded: RecordedStep) -> Iterator[RoutineStep]:
        if recorded["tool"] == "open":
            self._tabs[recorded.get("tab")] = max(self._tabs.values(), default=-1) + 1
        elif recorded.get("tab") not in self._tabs:
            if recorded["tool"] not in ACTIONS:
                return
            # The work began in a tab that was open already.
            opening: RecordedStep = {"tool": "open", "args": {"url": recorded.get("urlBefore") or "about:blank"}}
            yield from self.steps_for({**opening, "tab": recorded["tab"]} if "tab" in recorded else opening)
        step = self.step_for(recorded)
        step.tab = self._tabs[recorded.get("tab")]
        if "openedTab" in recorded:
            step.outcome.tab = self._tabs[recorded["openedTab"]] = max(self._tabs.values()) + 1
        yield step

    def step_for(self, recorded: RecordedStep) -> RoutineStep:
        tool, args = recorded["tool"], cast(dict[str, Any], dict(recorded["args"]))
        found = [one for one in recorded.get("targets", []) if one["tag"]]
        if _answers_with_password(recorded):
            return self._prompt_for_the_person(recorded, found)
        if self._holds_password(tool, args, found):
            return self._for_the_person(recorded, found)
        self._check_arguments(tool, args)
        is_targeted = any(name in args for name in _TARGET_ARGUMENTS) or tool not in _TARGET_IS_OPTIONAL
        if not is_targeted or tool == "mouse":
            found = []
        if ("ref" in args and not found) or ("toRef" in args and len(found) < 2):
            remedy = "Run `browser-bridge setup` to rebuild and reload the extension, and do the task again."
            raise BridgeError("unsupported", f"the target of a {tool} was not recorded. {remedy}")
        if "frameId" in args and not found:
            raise BridgeError("unsupported", f"a {tool} has a `frameId`, which the next page will not. Use a ref.")
        for element, names, position in zip(
            found, (_TARGET_ARGUMENTS, _DESTINATION_ARGUMENTS), ("position", "toPosition"), strict=False
        ):
            args = {name: value for name, value in args.items() if name not in names}
            if "offset" in element and tool != "scroll":
                args[position] = dict(zip("xy", element["offset"], strict=True))
        self._typed += [text for name in ("text", "value") if isinstance(text := args.get(name), str)]
        awaited = args.get("until", {}).get("text")
        args = templates.map_texts(args, self._template)
        if awaited:
            args["until"]["text"] = self._params.without_counts(awaited, recorded.get("urlBefore", "")).typed(awaited)
        self._note_what_stays(args.get("url", ""))
        targets = [self._target(recorded, element) for element in found] + [None, None]
        step = RoutineStep(tool=tool, target=targets[0], to=targets[1], args=args)
        self._used |= templates.parameters_of(step.data())
        step.outcome = make_outcome(recorded, step, self._params, self._typed, self._item_texts)
        return step

    def _note_what_stays(self, url: str) -> None:
        if credential := _CREDENTIAL_IN_URL.search(url):
            self.notes.append(f"a URL holds a `{credential[1]}`. Before you share the file, make its value a parameter")
        plain = unquote(" ".join(templates.split(re.sub(r"^\w+://[^/]*", "", url))[::2]))
        for name, value in self._params.values.items():
            if len(value) > SHORT_CHARS and re.search(whole(value), plain):
                self.notes.append(f"not replaced: `{name}` in {short_url(url)}, where it is only part of a segment")

    def _template(self, text: str, key: str) -> str:
        if key == "url":
            return self._params.url(text)
        return self._params.typed(text) if key in _FREE_TEXTS else templates.escape(text)

    def _target(self, recorded: RecordedStep, element: Fingerprint) -> RoutineTarget:
        if recorded["tool"] in READS:
            return make_read_target(element, self._params)
        later = self._to_be_typed - self._used
        target = make_target(
            element, self._params, typed_later=later, item_texts=self._item_texts, page=recorded.get("urlBefore", "")
        )
        if templates.parameters_of([target.name, target.row]):
            others = (text for text in element.get("row", []) if not templates.parameters_in(self._params.shown(text)))
            self._item_texts |= {text for text in others if len(text) > SHORT_CHARS}
        return target

    def _holds_password(self, tool: str, args: dict[str, Any], found: list[Fingerprint]) -> bool:
        entered = [args[name] for name in ("text", "value", "key") if isinstance(args.get(name), str)]
        if tool in READS or tool == "wait":
            return False
        is_secret = bool(found and found[0].get("secret")) and bool(args.get("text") or args.get("value"))
        return is_secret or any(MASK in text for text in entered)

    def _for_the_person(self, recorded: RecordedStep, found: list[Fingerprint]) -> RoutineStep:
        field = f"the field {to_json(found[0]['name'])}" if found and found[0]["name"] else "the password"
        sends = recorded["args"].keys() & {"submit", "pressEnter"} or "url" in recorded
        self.notes.append(f"no password is stored: a run asks the person for {field}. A named secret would fill it")
        message = f"Fill in {field}{', and send the form' * bool(sends)}."
        return _ask(templates.escape(message))

    def _prompt_for_the_person(self, recorded: RecordedStep, found: list[Fingerprint]) -> RoutineStep:
        asked = to_json(recorded["dialog"]["message"])
        self.notes.append(f"no password is stored: a run asks the person to answer the prompt {asked}")
        message = f"Answer the prompt {asked}"
        if found:
            row = [text for text in self._target(recorded, found[0]).row if text]
            message += f", which {found[0]['role']} {to_json(found[0]['name'])} raises"
            return _ask(self._params.shown(message) + f" in the row of {' | '.join(row)}" * bool(row) + ".")
        return _ask(self._params.shown(f"{message}."))

    def _check_arguments(self, tool: str, args: dict[str, Any]) -> None:
        if MASK in to_json(args) or ("url" in args and tool != "wait" and urlsplit(args["url"]).password):
            message = f"a password is in the arguments of a {tool}, and no routine stores one."
            raise BridgeError("invalid_argument", f"{message} Do that step with a named secret.")
        code = [args.get("expression"), args.get("js"), args.get("until", {}).get("js")]
        code += [args.get("until", {}).get("selector"), args.get("selector") if tool in READS | {"wait"} else None]
        for name, value in self._params.values.items():
            if len(value) > SHORT_CHARS and any(text and re.search(whole(value), text) for text in code):
                message = f"the value of `{name}` is in the code or selector of a {tool}, where it cannot be replaced."
                raise BridgeError("invalid_argument", f"{message} Do that step with a ref, a name or a text.")
