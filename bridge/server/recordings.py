"""Keeps what a person has recorded, until mcp_client/routines/recordings.py makes a routine of it."""

import json

from bridge.protocol.recording import KeptRecording, Recording
from bridge.shared.home import make_private_dir, write_private
from bridge.shared.routine_files import RECORDING_VERSION, ROUTINE_NAME, free_name, recordings_dir, routines_dir

# By id. The extension sends a recording again if the answer did not reach it.
_names: dict[str, str] = {}


def keep_recording(recording: Recording) -> KeptRecording:
    wanted = recording["name"]
    if name := _names.get(recording["id"]):
        return {"id": recording["id"], "name": name}
    is_usable = ROUTINE_NAME.fullmatch(f"{wanted}-999") and ROUTINE_NAME.fullmatch(wanted) and wanted[-5:] != ".json"
    name = free_name(wanted if is_usable else "recording", routines_dir(), recordings_dir())
    data = {"version": RECORDING_VERSION, "params": recording["params"], "steps": recording["steps"]}
    try:
        write_private(make_private_dir(recordings_dir()) / f"{name}.json", json.dumps(data).encode())
    except OSError as error:
        cause = f"{recordings_dir()} cannot be written: {error.strerror}. Mend that, and restart the bridge."
        return {"id": recording["id"], "name": name, "error": cause}
    _names[recording["id"]] = name
    return {"id": recording["id"], "name": name}
