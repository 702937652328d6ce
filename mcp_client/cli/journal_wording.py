"""A step's parts as text, for the terminal and for the page."""

import re
from datetime import datetime

from bridge.protocol.steps import FoundTarget, StepSummary
from bridge.shared.reply import to_json

# These drive a terminal, end a line, turn the rest of it round, or cannot be encoded.
_NOT_PLAIN = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    return _NOT_PLAIN.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def local_time(step: StepSummary) -> datetime:
    return datetime.fromisoformat(step["time"]).astimezone()


def tool_text(step: StepSummary) -> str:
    return f"{step['tool']} {step.get('action', '')}".rstrip()


def place_text(step: StepSummary) -> str:
    return " → ".join(filter(None, (step["site"], step.get("landed"))))


def target_text(step: StepSummary) -> str:
    return ", ".join(map(_one_target, step["targets"]))


def _one_target(target: FoundTarget) -> str:
    frame = f"in a frame of {target['site']}" if "site" in target else ""
    return " ".join(filter(None, (target["role"], target["name"] and to_json(target["name"]), frame)))
