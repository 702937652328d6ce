"""Saves a recording's file as a routine."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines import store, templates, wording
from mcp_client.routines.calls import check_call
from mcp_client.routines.format import Routine
from mcp_client.routines.importing.converting import Converter
from mcp_client.routines.importing.recording import Recording, read_recording
from mcp_client.routines.importing.targets import NotCarried
from mcp_client.routines.parameters import Parameters, check_values


def import_file(
    file: Path, path: Path, params: Mapping[str, str], secrets: Sequence[str], *, replace: bool
) -> list[str]:
    """The lines that tell the user what was saved, and what was not."""
    routine, notes = routine_from(read_recording(file), params, secrets)
    if path.exists() and (path.samefile(file) or not replace):
        raise _refusal(f"{to_json(str(path))} exists. Pass another --name{', or --replace' * (not replace)}.")
    store.save(path, routine)
    lines = [f"saved {to_json(path.stem)}: {wording.counted(len(routine.steps), 'step')}"]
    lines += [*wording.replacements(routine), *notes]
    typed = [step for step in routine.steps if step.args.get("value") and not templates.parameters_of(step.args)]
    if fields := ", ".join(wording.target_words(step.target) if step.target else "a field" for step in typed):
        lines.append(f"stored as typed: {fields}. If one of these is a password, edit {to_json(str(path))}")
    return lines


def routine_from(recording: Recording, params: Mapping[str, str], secrets: Sequence[str]) -> tuple[Routine, list[str]]:
    check_values(params)
    converter = Converter(recording.steps, Parameters(params), secrets)
    try:
        steps = converter.convert()
        if not steps or steps[0].tool != "open":
            raise _refusal("the recording does not begin by loading a web page. Give it a `navigate` step.")
        routine = Routine(version=1, description=recording.title, params=list(params), steps=steps)
    except (ValueError, NotCarried) as error:
        why = store.first_problem(error) if isinstance(error, ValidationError) else error
        raise _refusal(f"the recording makes no routine: {why}. Correct it.") from None
    if unused := params.keys() - templates.parameters_of([step.data() for step in steps]):
        problem = f"the value of `{min(unused)}` is in no typed text, name or URL of the recording, or is a password."
        raise _refusal(f"{problem} Pass it as it was used.")
    if converter.unused_secrets:
        raise _refusal(f"no password was found for the secret {to_json(converter.unused_secrets[0])}. Leave it out.")
    check_call(routine, params)
    return routine, converter.notes


def _refusal(problem: str) -> BridgeError:
    return BridgeError("invalid_argument", f"{problem} Nothing was saved.")
