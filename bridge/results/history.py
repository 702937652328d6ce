"""A session's latest steps, from which a routine can be saved. They are kept in memory, and hold no password."""

import json
import re
import zlib
from collections import deque
from typing import Any

from bridge.journal.step import Step
from bridge.protocol.fingerprints import ACTIONS, KEPT_STEPS, READS, STATES, AnsweredWith, RecordedStep
from bridge.results.masking import MASK, Secrets
from bridge.shared.reply import Reply

MOST_TEXTS = 10
# A later call may still add to one of these, or take it out.
RECENT_STEPS = 30

# These say how one call was to be made and answered, or hold a file.
_CALL_ARGUMENTS = {
    "browser", "tab_id", "deadline_ms", "warnings", "with_url", "with_step", "quiet", "may_overtake", "yields_turn",
    "contents", "upload", "wait", "session_name", "active",
}  # fmt: skip
_ANSWERS = ("dialog", "handle_dialog")
_NEW_TEXT = re.compile(r'[+~] (?:(alert|status|heading) )?("(?:[^"\\]|\\.)*")')
# A snapshot's marks for struck text and for a cell's picture, which are not in the page's own text.
_MARKED_TEXT = re.compile(r'~~|^"\(.*\)"$')
_CHARACTER_KEY = re.compile(r"(Shift\+)?(.|Key.|Digit.|Space)", re.DOTALL)


class History:
    def __init__(self) -> None:
        self._steps: deque[RecordedStep] = deque(maxlen=KEPT_STEPS)
        # The steps before those, compressed in batches, as each session's would otherwise take most of a megabyte.
        self._earlier: deque[bytes] = deque(maxlen=KEPT_STEPS // RECENT_STEPS + 1)
        # What the session last said that a prompt is to be answered with.
        self._prompt_text: str | None = None

    def steps(self, secrets: Secrets) -> list[RecordedStep]:
        """A text may have become known as a secret since its step."""
        earlier: list[RecordedStep] = [step for batch in self._earlier for step in json.loads(zlib.decompress(batch))]
        return [{**step, "args": secrets.mask(step["args"])} for step in [*earlier, *self._steps][-KEPT_STEPS:]]

    def add(self, step: Step, reply: Reply, secrets: Secrets) -> RecordedStep:
        """Keeps an ended step if a routine could use it, and gives it in any case."""
        recorded = _recorded(step)
        args = recorded["args"]
        if step.tool in _ANSWERS and (args.keys() & {"action", "policy", "accept"}):
            self._prompt_text = secrets.mask(str(args["text"])) if "text" in args else None
        if (dialog := recorded.get("dialog")) and dialog["type"] == "prompt" and self._prompt_text is not None:
            dialog["text"] = self._prompt_text
        if step.tool in ACTIONS and (step.outcome == "ok" or step.sent):
            recorded["args"] = secrets.mask(args)
            self._add_action(recorded)
            return recorded
        self._credit_last_action(recorded)
        if step.outcome == "ok" and (kept := _as_read_or_wait(recorded, reply)):
            # It has read just a text that came with the step before, and that has not changed since.
            if step.tool == "read" and self._steps and (text := reply.page_text) in self._steps[-1].get("texts", []):
                kept["texts"] = [text]
            if self._steps and (self._steps[-1]["tool"], self._steps[-1]["args"]) == (kept["tool"], kept["args"]):
                self._steps.pop()
            self._steps.append(kept)
        return recorded

    def _add_action(self, action: RecordedStep) -> None:
        if action["tool"] != "evaluate":
            # Reads before an action only served to choose it.
            reads = []
            while self._steps and self._steps[-1]["tool"] not in ACTIONS - {"evaluate"}:
                reads.append(self._steps.pop())
            self._steps.extend(step for step in reversed(reads) if step["tool"] not in READS or _is_wait(step))
        if self._steps and _is_second_try(self._steps[-1], action):
            self._steps.pop()
        self._steps.append(action)
        # No read before this action is left to be taken out.
        if action["tool"] != "evaluate" and (count := len(self._steps) - RECENT_STEPS) >= RECENT_STEPS:
            self._earlier.append(zlib.compress(json.dumps([self._steps.popleft() for _ in range(count)]).encode()))

    def _credit_last_action(self, later: RecordedStep) -> None:
        """What an action sets off may be told only with a later call, as when that answers its dialog."""
        if not later.keys() & {"dialog", "openedTab", "download", "url"}:
            return
        in_tab = (step for step in reversed(self._steps) if step.get("tab") == later.get("tab"))
        if not (action := next((step for step in in_tab if step["tool"] in ACTIONS), None)):
            return
        followed: dict[str, Any] = dict(later)
        names = ["openedTab", "download"]
        if later["tool"] in _ANSWERS:
            names += ["url", "status", "requests", "texts", "alerts"]
        if "dialog" in later and ("dialog" not in action or action["dialog"]["message"] == later["dialog"]["message"]):
            names.append("dialog")
        action.update({name: followed[name] for name in names if name in followed})  # type: ignore[typeddict-item]


def _is_wait(step: RecordedStep) -> bool:
    return step["tool"] == "locator" and step["args"].get("read") in STATES


def _is_second_try(first: RecordedStep, second: RecordedStep) -> bool:
    """Firefox dismisses a dialog at once, and the action is then done again with the answer given beforehand."""
    before, after = first.get("dialog"), second.get("dialog")
    if not before or not after or before["accept"] or not after["accept"]:
        return False
    return (first["tool"], before["message"]) == (second["tool"], after["message"])


def _as_read_or_wait(step: RecordedStep, reply: Reply) -> RecordedStep | None:
    """A script waits by asking until the answer is yes."""
    args = step["args"]
    if step["tool"] == "aspect" and args["aspect"] in STATES and reply.text == "[true]":
        return {**step, "tool": "locator", "args": {"locator": args["locator"], "read": args["aspect"]}}
    if _is_wait(step):
        return step if reply.text == "true" else None
    is_repeatable = not args.keys() & {"cursor", "diff"}
    return step if step["tool"] == "wait" or (step["tool"] in READS and is_repeatable) else None


def _recorded(step: Step) -> RecordedStep:
    args: dict[str, Any] = {}
    if step.args and step.tool in (*ACTIONS, *READS, *_ANSWERS, "wait", "aspect"):
        excluded = _CALL_ARGUMENTS - {"wait"} if step.tool == "downloads" else _CALL_ARGUMENTS
        args = step.args.model_dump(by_alias=True, exclude_defaults=True, exclude=excluded)
    if "sources" in args:
        args["files"] = args.pop("sources")
    recorded: RecordedStep = {"tool": step.tool, "args": args, "time": step.began, "sent": step.sent}
    if step.browser and step.tab_id is not None:
        recorded |= {"browser": step.browser, "tab": step.tab_id, "urlBefore": step.url_before}
    if step.unmet:
        args.pop("until", None)
    elif step.outcome != "ok":
        recorded["failed"] = step.outcome
    _add_targets(recorded, step)
    _add_effects(recorded, step)
    return recorded


def _add_targets(recorded: RecordedStep, step: Step) -> None:
    if not step.fingerprints:
        return
    args: dict[str, Any] = recorded["args"]
    holders = args.get("fields") or [args] * (max(step.fingerprints) + 1)
    targets = recorded["targets"] = []
    for index, holder in enumerate(holders):
        targets.append(step.fingerprints.get(index, {"role": "", "name": "", "tag": ""}))
        # A field that was not found may have been meant for a password too.
        if targets[-1].get("secret") or not targets[-1]["tag"]:
            holder.update({name: MASK for name in ("text", "value") if holder.get(name)})
            if _CHARACTER_KEY.fullmatch(holder.get("key", "")):
                holder["key"] = MASK


def _add_effects(recorded: RecordedStep, step: Step) -> None:
    if step.url_before and step.url and step.url != step.url_before:
        recorded["url"] = step.url
    if step.requests:
        recorded["requests"] = step.requests
    for notice in step.notices:
        if notice["kind"] == "navigation" and not notice.get("frameId"):
            recorded["url"] = step.url or notice["url"]
            if "status" in notice:
                recorded["status"] = notice["status"]
        elif notice["kind"] == "tab":
            recorded["openedTab"] = notice["tabId"]
        elif notice["kind"] == "download":
            recorded["download"] = True
        elif notice["kind"] == "dialog" and "dialog" not in recorded:
            accept = notice["state"] == "accepted"
            recorded["dialog"] = AnsweredWith(type=notice["type"], message=notice["message"], accept=accept)
        elif notice["kind"] == "note" and "note" in notice and notice["note"]["code"] == "fieldsSet":
            recorded["fieldsSet"] = [field["number"] - 1 for field in notice["note"]["fields"]]
    matches = filter(None, map(_NEW_TEXT.match, step.changed_lines))
    found = [match for match in matches if not _MARKED_TEXT.search(match[2])][:MOST_TEXTS]
    if found:
        recorded["texts"] = [json.loads(match[2]) for match in found]
        recorded["alerts"] = [json.loads(match[2]) for match in found if match[1] in ("alert", "status")]
