"""Makes routines of what a person has recorded in the popup, which bridge/server/recordings.py has kept."""

import itertools
import json
from pathlib import Path
from typing import Literal, cast

from pydantic import BaseModel, ValidationError

from bridge.protocol.fingerprints import RecordedStep
from bridge.shared.errors import BridgeError
from bridge.shared.home import retry_while_locked
from bridge.shared.reply import to_json
from bridge.shared.routine_files import free_name, recordings_dir, routines_dir
from mcp_client.routines import store
from mcp_client.routines.format import Routine
from mcp_client.routines.saving import make_routine


class RecordingFile(BaseModel, defer_build=True):
    version: Literal[1]
    params: dict[str, str]
    steps: list[RecordedStep]


def convert_recordings() -> dict[str, str]:
    """Each becomes a saved routine. One that cannot stays as it is, and the result says why, by its name."""
    problems = {}
    for path in recordings_dir().glob("*.json"):
        try:
            _convert(path)
        except FileNotFoundError:
            continue  # Another client was first.
        except (BridgeError, ValueError, OSError) as error:
            cause = store.first_problem(error) if isinstance(error, ValidationError) else str(error)
            problems[path.stem] = f"the recording {to_json(str(path))} is not usable ({cause}). Correct or delete it."
    return problems


def _convert(path: Path) -> None:
    recording = RecordingFile.model_validate(json.loads(retry_while_locked(path.read_bytes)))
    routine = _routine_of(recording.steps, recording.params)
    saved = routines_dir() / path.name
    if not (saved.exists() and saved.read_bytes() == store.to_text(routine).encode(errors="backslashreplace")):
        store.save(saved.with_stem(free_name(path.stem, routines_dir())), routine)
    path.unlink()


def _routine_of(steps: list[RecordedStep], params: dict[str, str]) -> Routine:
    """A browser tells a chosen file's name but not its path, so each file becomes a parameter."""
    names = {value: name for name, value in params.items()}
    numbered = (f"file{number}" for number in itertools.count(2))
    free_names = (name for name in itertools.chain(["file"], numbered) if name not in params)
    for args in (step["args"] for step in steps if step["tool"] == "upload"):
        paths = {file: str(Path.home() / file) for file in cast(list[str], args["files"])}
        args["files"] = list(paths.values())
        for file, path in paths.items():
            if file not in names:
                names[file] = next(free_names)
            params[names[file]] = path
    for step in steps:
        # Without an argument that names it, the target of a key or an upload would be left to the focus.
        if "targets" in step:
            step["args"]["role"] = step["targets"][0]["role"]
    return make_routine(steps, params)[0]
