"""Filming a tab. The extension keeps the frames as JPEG pictures, and the client encodes them once it has stopped."""

from typing import Literal, TypedDict

from bridge.protocol.declaration import Command, Operation


class StartVideoArgs(TypedDict):
    """`saveTo` is only handed back at the stop."""

    saveTo: str | None
    maxWidth: int


class StopVideoArgs(TypedDict):
    """With `orOnly`, the session's only video stands in where that tab has none."""

    tabId: int | None
    orOnly: bool


class StoppedVideo(StartVideoArgs):
    """`hidden` says that a part was not filmed, as the rules kept it from the session."""

    video: str
    frames: int
    hidden: bool
    endedBy: Literal["stop", "length", "tab"]


class VideoPieceArgs(TypedDict):
    video: str
    offset: int


class VideoFrame(TypedDict):
    """`data` is in base64, and empty for a part that was not filmed. `isStep`: it shows what an action did."""

    data: str
    ms: int
    isStep: bool


class MaskArgs(TypedDict):
    masked: bool


START_VIDEO = Command[StartVideoArgs, None](
    "startVideo", "Without a tab, it films whichever one the session has last acted in.", read_only=True
)
STOP_VIDEO = Command[StopVideoArgs, StoppedVideo]("stopVideo", read_only=True)
READ_VIDEO = Command[VideoPieceArgs, list[VideoFrame]](
    "readVideo", "The frames from `offset` on. Asking past the last one forgets the video.", read_only=True
)
MASK_SECRET_FIELDS = Operation[MaskArgs, bool](
    "maskSecretFields", "The result says whether a secret could be seen since it was last asked."
)
