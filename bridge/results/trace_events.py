"""Keeps what the findings need of a Chrome trace, which passes through in pieces. Times are in microseconds."""

import json
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

LONG_TASK = 50_000
_KEPT_EVENTS = 200_000
_OF_MAIN_FRAME = {
    "navigationStart", "firstContentfulPaint", "largestContentfulPaint::Candidate", "LargestImagePaint::Candidate",
    "LayoutShift", "ResourceSendRequest", "PrePaint", "LayoutInvalidationTracking", "StyleRecalcInvalidationTracking",
}  # fmt: skip
_OF_ANY_FRAME = {"ResourceReceiveResponse", "ResourceFinish", "EventTiming", "Layout", "UpdateLayoutTree"}
# All that is read of the events that come in their thousands.
_INVALIDATION_FIELDS = ("nodeId", "nodeName", "reason")


class Event(NamedTuple):
    ts: int
    dur: int
    pid: int
    tid: int
    data: dict[str, Any]

    @property
    def end(self) -> int:
        return self.ts + self.dur


class CallFrame(NamedTuple):
    name: str
    url: str
    line: int

    @property
    def is_extension(self) -> bool:
        return self.url.startswith("chrome-extension:")


@dataclass
class CpuProfile:
    """One thread's samples. `stacks` holds each node's functions that have a file, the outermost first."""

    tid: int
    start: int
    stacks: dict[int, tuple[CallFrame, ...]] = field(default_factory=dict)
    times: "array[int]" = field(default_factory=lambda: array("q"))
    samples: "array[int]" = field(default_factory=lambda: array("q"))

    def add(self, chunk: dict[str, Any]) -> None:
        profile = chunk.get("cpuProfile", {})
        for node in profile.get("nodes", ()):
            frame, stack = node["callFrame"], self.stacks.get(node.get("parent"), ())
            if frame.get("url"):
                # Only the two ends of a stack are reported.
                stack = (*stack[:1], CallFrame(frame["functionName"], frame["url"], frame.get("lineNumber", 0) + 1))
            self.stacks[node["id"]] = stack
        for sample, delta in zip(profile.get("samples", ()), chunk.get("timeDeltas", ()), strict=False):
            self.times.append((self.times[-1] if self.times else self.start) + delta)
            self.samples.append(sample)

    def time_by_stack(self, start: int, end: int) -> Counter[tuple[CallFrame, ...]]:
        spent: Counter[tuple[CallFrame, ...]] = Counter()
        for index in range(bisect_left(self.times, start), min(bisect_left(self.times, end), len(self.times) - 1)):
            if stack := self.stacks.get(self.samples[index]):
                spent[stack] += min(self.times[index + 1], end) - self.times[index]
        return spent


class Trace:
    def __init__(self, main_frame: str, page_url: str) -> None:
        self._main_frame, self.page_url = main_frame, page_url
        self._unfinished_line = b""
        self._events: dict[str, list[Event]] = defaultdict(list)
        self._profiles: dict[tuple[int, str], CpuProfile] = {}
        self._main_threads: set[tuple[int, int]] = set()
        self.node_names: dict[tuple[int, int], str] = {}
        self.is_cut = False

    def feed(self, piece: bytes) -> None:
        """Chrome writes one event a line."""
        *lines, self._unfinished_line = (self._unfinished_line + piece).split(b"\n")
        decoder = json.JSONDecoder()
        for line in lines:
            # The lines around the list of events are not events.
            with suppress(json.JSONDecodeError, KeyError, TypeError):
                self._take(decoder.raw_decode(line.decode(errors="replace"))[0])

    def _take(self, event: dict[str, Any]) -> None:
        name, args, pid = event["name"], event["args"], event["pid"]
        # A page chooses the names of its own marks and measures.
        if event["cat"] in ("blink.user_timing", "blink.console") and name != "navigationStart":
            return
        data = args.get("data") or {}
        if "nodeName" in data and "nodeId" in data and len(self.node_names) < _KEPT_EVENTS:
            self.node_names[pid, data["nodeId"]] = data["nodeName"]
        if name == "thread_name" and args["name"] == "CrRendererMain":
            self._main_threads.add((pid, event["tid"]))
        elif name == "Profile":
            self._profiles[pid, event["id"]] = CpuProfile(event["tid"], data["startTime"])
        elif name == "ProfileChunk":
            self._profiles[pid, event["id"]].add(data)
        elif self._is_wanted(name, event.get("dur", 0), args.get("frame") or data.get("frame"), data):
            if name.endswith("InvalidationTracking"):
                data = {key: data.get(key) for key in _INVALIDATION_FIELDS} | {"stack": data.get("stackTrace", [])[:1]}
            elif name == "RunTask":
                data = {"cpuTime": event.get("tdur", event["dur"])}
            data.pop("headers", None)
            if len(kept := self._events[name]) < _KEPT_EVENTS:
                kept.append(Event(event["ts"], event.get("dur", 0), pid, event["tid"], data))
            else:
                self.is_cut = True

    def _is_wanted(self, name: str, duration: int, frame: str | None, data: dict[str, Any]) -> bool:
        if name in _OF_MAIN_FRAME:
            return frame == self._main_frame
        if name == "EvaluateScript":
            return CallFrame("", data.get("url", ""), 0).is_extension
        return (
            name in _OF_ANY_FRAME
            or name == "CpuProfiler::StartProfiling"
            or (name == "RunTask" and duration > LONG_TASK)
        )

    def finish(self) -> None:
        for events in self._events.values():
            events.sort(key=lambda event: event.ts)

    @property
    def has_page(self) -> bool:
        return bool(self._main_threads)

    def events(self, name: str, start: float = 0, end: float = float("inf")) -> list[Event]:
        """Those that begin in that time, in order."""
        events = self._events[name]
        first, last = (bisect_left(events, time, key=lambda event: event.ts) for time in (start, end))
        return events[first:last]

    def main_thread_tasks(self) -> Iterator[Event]:
        return (task for task in self.events("RunTask") if (task.pid, task.tid) in self._main_threads)

    def time_by_stack(self, span: Event) -> Counter[tuple[CallFrame, ...]]:
        profiles = (one for (pid, _), one in self._profiles.items() if (pid, one.tid) == (span.pid, span.tid))
        return sum((one.time_by_stack(span.ts, span.end) for one in profiles), Counter())

    def time_in(self, span: Event, *names: str) -> int:
        """How much of `span` its thread spent in events of these names."""
        inner = (event for name in names for event in self.events(name, span.ts, span.end))
        return sum(event.dur for event in inner if (event.pid, event.tid) == (span.pid, span.tid))
