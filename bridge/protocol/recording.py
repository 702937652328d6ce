"""What a person has recorded in the popup, on its way to the routine store."""

from typing import NotRequired, TypedDict

from bridge.protocol.fingerprints import RecordedStep


class Recording(TypedDict):
    """`params` give, for each parameter, the value that the person used. An upload's `files` are only names."""

    id: str
    name: str
    steps: list[RecordedStep]
    params: dict[str, str]


class KeptRecording(TypedDict):
    """`name` is the one that was free. With `error` the extension keeps the recording, and sends it again later."""

    id: str
    name: str
    error: NotRequired[str]


class RecordingMessage(TypedDict):
    recording: Recording


class KeptMessage(TypedDict):
    kept: KeptRecording
