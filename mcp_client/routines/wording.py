"""A routine in words. Its texts may come from anyone, so each is quoted."""

from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from bridge.protocol.fingerprints import Candidate
from bridge.protocol.notes import Note
from bridge.shared.errors import BridgeError
from bridge.shared.reply import CallWarning, to_json
from bridge.shared.routine_files import routines_dir
from mcp_client.routines import store, templates
from mcp_client.routines.format import Routine, RoutineStep, RoutineTarget
from mcp_client.routines.page import StepFailed
from mcp_client.routines.progress import Progress

LONGEST_TEXT = 60
LONGEST_URL = 160
LISTED_STEPS = 4
_STILL_LOADING = ("pageLoading", "pageRequestsPending", "pageStillEmpty")


def quoted(text: str) -> str:
    return to_json(text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…")


def short_url(url: str) -> str:
    return to_json(url if len(url) <= LONGEST_URL else f"{url[: LONGEST_URL - 1]}…")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def target_words(target: RoutineTarget) -> str:
    role = target.role if target.role.isalpha() else quoted(target.role) * bool(target.role)
    words = [role, target.name and quoted(target.name), target.selector and to_json(target.selector)]
    if row := [text for text in target.row if text]:
        words.append(f"in the row of {quoted(' | '.join(row))}")
    return " ".join(filter(None, [*words, target.value and f"holding {quoted(target.value)}"]))


def step_words(step: RoutineStep) -> str:
    return " ".join([step.tool, *([target_words(step.target)] if step.target else [])])


def candidate_line(candidate: Candidate) -> str:
    row = f" in the row of {quoted(' | '.join(candidate['row']))}" if "row" in candidate else ""
    return f"[{candidate['ref']}] {candidate['role']} {quoted(candidate['name'])}{row}"


def warning_notes(number: int, warnings: list[CallWarning], *, is_awaited: bool) -> list[str]:
    """A run itself deals with statuses and dialogs, and waits for what is still loading."""
    unsaid = (*_STILL_LOADING, "requestsPending", "socketPending") if is_awaited else _STILL_LOADING
    notes = ((one["text"], cast(Note, one["notice"]["note"])) for one in warnings if one["notice"]["kind"] == "note")
    return [f"step {number}: {text}" for text, note in notes if note["code"] not in unsaid]


def stop_message(routine: Routine, progress: Progress, failure: StepFailed, *, may_change: bool) -> str:
    """In the words of this run, with its arguments."""
    steps = [RoutineStep.model_validate(templates.fill_all(step.data(), progress.args)) for step in routine.steps]
    step, done = steps[progress.index], steps[: progress.index]
    entered = {key: value for key, value in step.args.items() if key != "until"}
    lines = [f"step {len(done) + 1} of {len(steps)}, {step_words(step)}{f' {to_json(entered)[:300]}' * bool(entered)}:"]
    lines[0] += f" {failure.reason}"
    if failure.candidates:
        lines += ["The closest:", *map(candidate_line, failure.candidates)]
    listed = "; ".join(["…"] * (len(done) > LISTED_STEPS) + [step_words(one) for one in done[-LISTED_STEPS:]])
    lines.append(f"Already done: {counted(len(done), 'step')}{f' ({listed})' * bool(done)}.")
    lines += [f"note: {note}" for note in progress.notes]
    where = f" in tab {progress.tabs[step.tab]}" if step.tab in progress.tabs else ""
    if not may_change or step.tool == "request_human":
        lines.append(f"Put that right{where}, then `resume`.")
    elif progress.sent:
        lines.append(f"This step may have happened, and is not repeated. Look{where}, finish it, then `resume`.")
    else:
        lines.append(f"This step was not done. Do it{where}, then `resume`. Running again would repeat the others.")
    return "\n".join(lines)


def replacements(routine: Routine) -> list[str]:
    """For each parameter, where it stands and in which text."""
    places: dict[str, list[str]] = {name: [] for name in routine.params}
    for number, step in enumerate(routine.steps, 1):
        parts: dict[str, object] = {}
        for target in filter(None, (step.target, step.to)):
            parts[f"target {len(parts)}"] = target.model_dump(include={"name", "row", "value", "ancestors"})
            parts[f"link {len(parts)}"] = {"href": target.attributes.get("href", "")}
        parts |= {"args": step.args, "outcome": step.outcome.model_dump(include={"text", "dialog"})}

        def note(text: str, key: str, number: int = number) -> str:
            for name in dict.fromkeys(templates.parameters_in(text)):
                places[name.removesuffix(templates.FILE_NAME)].append(
                    f"step {number} {key}" + f" {quoted(text)}" * (text != f"{{{name}}}")
                )
            return text

        templates.map_texts(parts, note)
    return [f"{{{name}}}: {', '.join(dict.fromkeys(found))}" for name, found in places.items()]


def sites_of(routine: Routine) -> list[str]:
    urls = [url for step in routine.steps for url in (step.outcome.url, step.target and step.target.frame) if url]
    urls += [str(step.args.get("url", "")) for step in routine.steps if step.tool in ("open", "navigate")]
    sites = (urlsplit(url if "://" in url else f"//{url}").netloc for url in urls if not url.endswith(":"))
    return sorted(set(filter(None, sites)))


def describe(name: str, routine: Routine) -> str:
    """All that a run would do. Arguments are given whole, as one could hide code or a path."""
    lines = [f"routine {to_json(name)}" + f" {to_json(routine.description)}" * bool(routine.description)]
    lines += [f"params: {', '.join(routine.params) or 'none'}", f"sites: {to_json(sites_of(routine))}"]
    with_code = [
        str(number)
        for number, step in enumerate(routine.steps, 1)
        if step.tool == "evaluate" or '"js":' in to_json(step.args)
    ]
    if with_code:
        lines.append(f"runs JavaScript in the page: step {', '.join(with_code)}")
    for number, step in enumerate(routine.steps, 1):
        parts = [f"{number}.", "if it is there:" * step.optional, step_words(step)]
        parts += [f"to {target_words(step.to)}" if step.to else "", to_json(step.args) * bool(step.args)]
        parts += [
            f"in tab {step.tab}" * bool(step.tab),
            f"then {to_json(step.outcome.data())}" * bool(step.outcome.data()),
        ]
        lines.append(" ".join(filter(None, parts)))
    return "\n".join(lines)


def listing() -> str:
    return "\n".join(_summary(routines_dir() / f"{name}.json") for name in store.names()) or "no routine is saved"


def _summary(path: Path) -> str:
    try:
        routine = store.load(path)
    except BridgeError as error:
        return f"{to_json(path.stem)} cannot be used ({error.code}); `show` says why"
    about = f" {quoted(routine.description)}" * bool(routine.description)
    size = f"{counted(len(routine.steps), 'step')} on {to_json(sites_of(routine))}"
    return f"{to_json(path.stem)} ({', '.join(routine.params)}) {size}{about}"
