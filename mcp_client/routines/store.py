"""Reads and writes routines, by name in the home folder or by path."""

import json
from pathlib import Path

from pydantic import ValidationError

from bridge.shared.errors import BridgeError
from bridge.shared.home import local_dir, make_private_dir, retry_while_locked, write_private
from bridge.shared.reply import to_json
from bridge.shared.routine_files import ROUTINE_NAME, routines_dir
from bridge.shared.settings import Settings
from mcp_client.files.paths import permitted_path
from mcp_client.routines.format import VERSION, Routine


def names() -> list[str]:
    return sorted(path.stem for path in routines_dir().glob("*.json"))


def is_path(name: str) -> bool:
    return name.endswith(".json") or "/" in name or "\\" in name


def path_of(settings: Settings, name: str) -> Path:
    if is_path(name):
        path = Path(name).expanduser()
        is_saved = path.suffix == ".json" and path.absolute().parent == routines_dir()
        return path if is_saved else permitted_path(settings, name)
    if not ROUTINE_NAME.fullmatch(name):
        remedy = "Use up to 80 letters, digits, spaces, dots and hyphens, or the path of a .json file."
        raise BridgeError("invalid_argument", f"{to_json(name[:100])} cannot name a routine. {remedy}")
    return routines_dir() / f"{name}.json"


def load(path: Path) -> Routine:
    try:
        data = json.loads(retry_while_locked(path.read_bytes))
    except FileNotFoundError:
        name = path.stem if path.parent == routines_dir() else str(path)
        raise BridgeError("not_found", f"there is no routine {to_json(name)}. Saved: {to_json(names())}.") from None
    except OSError as error:
        raise _unusable(path, error.strerror or "it cannot be read") from None
    except (ValueError, RecursionError) as error:
        raise _unusable(path, f"it is not JSON ({error})") from None
    if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > VERSION:
        message = f"{to_json(str(path))} has version {version}, and this release reads {VERSION}."
        raise BridgeError("unsupported", f"{message} Update browser-bridge.")
    try:
        return Routine.model_validate(data)
    except ValidationError as error:
        raise _unusable(path, first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    where = list(problem["loc"])
    if len(where) > 1 and where[0] == "steps" and isinstance(where[1], int):
        where[:2] = [f"step {where[1] + 1}"]
    return ": ".join([*map(str, where), problem["msg"].removeprefix("Value error, ")])


def _unusable(path: Path, why: str) -> BridgeError:
    return BridgeError("invalid_argument", f"{to_json(str(path))} is not a usable routine: {why}. Correct the file.")


def to_text(routine: Routine) -> str:
    """JSON with one line for each part of a step."""

    def fields(data: dict[str, object]) -> list[str]:
        return [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in data.items()]

    head = fields({key: value for key, value in routine.data().items() if key != "steps"})
    steps = ",\n".join("    { " + ",\n      ".join(fields(step.data())) + " }" for step in routine.steps)
    return "{\n  " + ",\n  ".join([*head, f'"steps": [\n{steps}\n  ]']) + "\n}\n"


def save(path: Path, routine: Routine) -> None:
    """Replaces the file whole or not at all."""
    try:
        if path.parent == routines_dir():
            make_private_dir(local_dir())
            make_private_dir(path.parent)
        write_private(path, to_text(routine).encode(errors="backslashreplace"))
    except OSError as error:
        message = f"{to_json(str(path))} cannot be written: {error.strerror}. Use another name."
        raise BridgeError("invalid_argument", message) from None
