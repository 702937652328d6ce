"""What a trace says there is to mend. The measures are those of Web Vitals."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from bridge.results.notices import shorten, show_url
from bridge.results.trace_events import LONG_TASK, CallFrame, Event, Trace
from bridge.shared.reply import to_json

_ROWS = 3
_NAME_CHARS = 50
_URL_CHARS = 80
_SECOND = 1_000_000
_NOTABLE = 10_000
_LCP_REMEDIES = {
    "first byte": "make the server answer sooner",
    "load delay": "put the image in the HTML or preload it, without lazy loading",
    "load duration": "make the image smaller, or serve it faster",
    "render delay": "shorten the requests and tasks that come before the paint",
}
# By the reason that Blink gives for a new layout, the likeliest cause of a shift first.
_SHIFT_CAUSES = {
    "Size changed": "loaded without a width and height",
    "Fonts changed": "a web font loaded",
    "Added to layout": "was added",
    "Removed from layout": "was removed",
    "Style changed": "changed style",
    "Text changed": "changed",
}
_NODE_NAME = re.compile(r"(\S+)(?: id='(.*?)')?(?: class='(.*)')?", re.S)


class PageText(NamedTuple):
    """It has to pass the site rules and be redacted before it is shown. A node's is its id, for Chrome to name."""

    kind: Literal["url", "function", "element", "node"]
    text: str


Line = list[str | PageText]
# A heading, and rows in order of importance.
Section = list[Line]


def _ms(microseconds: float) -> str:
    return f"{max(microseconds, 0) / 1000:.0f} ms"


def _place(frame: CallFrame) -> Line:
    return [PageText("function", frame.name or "(anonymous)"), " ", PageText("url", frame.url), f":{frame.line}"]


def _element(trace: Trace, event: Event, node_id: int | None) -> Line:
    if name := trace.node_names.get((event.pid, node_id or 0)):
        return [PageText("element", name)]
    # Another document's process may use the same id.
    is_current = node_id and not any(
        trace.events(name, event.ts) for name in ("navigationStart", "firstContentfulPaint")
    )
    return [PageText("node", str(node_id)) if is_current else "an element"]


def _largest_paint(trace: Trace, load: Event) -> Section:
    if not (candidates := trace.events("largestContentfulPaint::Candidate", load.ts)):
        return [["LCP: nothing was painted before the stop"]]
    paint = candidates[-1]
    marks = {"first byte": 0.0}
    for response in trace.events("ResourceReceiveResponse", load.ts):
        if response.data["requestId"] == load.data["navigationId"] and (timing := response.data.get("timing")):
            marks["first byte"] = timing["requestTime"] * _SECOND + timing["receiveHeadersEnd"] * 1000 - load.ts
    if "imageLoadEnd" in paint.data:
        marks["load delay"] = paint.data.get("imageLoadStart", 0) * 1000
        marks["load duration"] = paint.data["imageLoadEnd"] * 1000
    total = marks["render delay"] = paint.ts - load.ts
    phases, reached = {}, 0.0
    for name, mark in marks.items():
        phases[name] = min(max(mark, reached), total) - reached
        reached += phases[name]
    heading: Line = [f"LCP {_ms(total)}: ", *_element(trace, paint, paint.data.get("nodeId"))]
    for image in trace.events("LargestImagePaint::Candidate", load.ts)[-1:]:
        if paint.data.get("type") == "image" and image.data.get("imageUrl"):
            heading += [" ", PageText("url", image.data["imageUrl"])]
    longest = max(phases, key=lambda name: phases[name])
    times = ", ".join(f"{name} {_ms(time)}" for name, time in phases.items())
    return [heading, [times], [f"most is {longest}: {_LCP_REMEDIES[longest]}"]]


def _render_blocking(trace: Trace, load: Event) -> Section:
    painted = next((paint.ts for paint in trace.events("firstContentfulPaint", load.ts)), float("inf"))
    ends = {event.data["requestId"]: event.ts for event in trace.events("ResourceFinish", load.ts)}
    requests = {
        event.data["url"]: ends.get(event.data["requestId"], float("inf")) - event.ts
        for event in trace.events("ResourceSendRequest", load.ts, painted)
        if event.data.get("renderBlocking") in ("blocking", "in_body_parser_blocking")
    }
    rows: Section = [
        ["unfinished " if time == float("inf") else f"{_ms(time)} ", PageText("url", url)]
        for url, time in sorted(requests.items(), key=lambda item: -item[1])[:_ROWS]
    ]
    return [[f"render-blocking requests: {len(requests) or 'none'}"], *rows]


def _script_of(invalidation: Event) -> CallFrame | None:
    frames: list[dict[str, Any]] = invalidation.data["stack"]
    return next((CallFrame(one["functionName"], one["url"], one["lineNumber"]) for one in frames if one["url"]), None)


def _shift_cause(trace: Trace, shift: Event) -> Line:
    """Chrome records no cause, so this picks from what asked for a layout since the frame before."""
    since = max((paint.end for paint in trace.events("PrePaint", 0, shift.ts) if paint.end < shift.ts), default=0)
    layouts = trace.events("LayoutInvalidationTracking", since, shift.ts)
    styles = trace.events("StyleRecalcInvalidationTracking", since, shift.ts)
    scripts = {one.data["nodeId"]: script for one in (*layouts, *styles) if (script := _script_of(one))}
    for reason, wording in _SHIFT_CAUSES.items():
        found = [one for one in layouts if one.data["reason"] == reason and one.data["nodeName"]]
        if reason == "Size changed":
            found = [one for one in found if one.data["nodeName"].startswith(("IMG", "VIDEO"))]
        elif reason == "Added to layout":
            # Blink removes and adds again what it only has to rebuild, such as the text in a changed element.
            found.sort(key=lambda one: (one.data["nodeId"] not in scripts, one.data["nodeName"].startswith("#")))
        elif reason == "Removed from layout":
            # An element goes after its children.
            found.reverse()
        for event in found:
            script = scripts.get(event.data["nodeId"])
            if script and script.is_extension:
                continue
            if reason == "Fonts changed":
                return [wording]
            by: Line = [" by ", *_place(script)] if script else []
            return [PageText("element", event.data["nodeName"]), f" {wording}", *by]
    return []


def _layout_shifts(trace: Trace) -> Section:
    shifts = [one for one in trace.events("LayoutShift") if not one.data["had_recent_input"]]
    if not shifts:
        return [["layout shifts: none"]]
    worst = score = first = last = 0.0
    for shift in shifts:
        if shift.ts - last > _SECOND or shift.ts - first > 5 * _SECOND:
            score, first = 0, shift.ts
        score, last = score + shift.data["score"], shift.ts
        worst = max(worst, score)
    section: Section = [[f"layout shifts: {len(shifts)}, CLS {worst:.3f}"]]
    for shift in sorted(shifts, key=lambda one: -one.data["score"])[:_ROWS]:
        nodes = shift.data.get("impacted_nodes") or [{"node_id": None, "old_rect": [0] * 4}]
        largest = max(nodes, key=lambda node: node["old_rect"][2] * node["old_rect"][3])
        row: Line = [f"{shift.data['score']:.3f} ", *_element(trace, shift, largest["node_id"]), " moved"]
        section.append([*row, " after ", *cause] if (cause := _shift_cause(trace, shift)) else row)
    return section


def _costliest(trace: Trace, spans: list[Event], count: int) -> Section:
    """By self time, in which a function's calls of the browser's own functions count."""
    stacks: Counter[tuple[CallFrame, ...]] = Counter()
    for span in spans:
        stacks.update(trace.time_by_stack(span))
    functions: Counter[CallFrame] = Counter()
    for stack, time in stacks.items():
        functions[stack[-1]] += 0 if stack[-1].is_extension else time
    rows: list[tuple[int, Line]] = []
    for function, time in functions.most_common(count):
        entry = next(stack[0] for stack, _ in stacks.most_common() if stack[-1] == function)
        is_told = entry != function and entry.name and not entry.is_extension
        caller: Line = [", under ", PageText("function", entry.name)] if is_told else []
        rows.append((time, [*_place(function), *caller]))
    rows.append((sum(trace.time_in(span, "Layout", "UpdateLayoutTree") for span in spans), ["style and layout"]))
    rows.sort(key=lambda row: -row[0])
    return [[f"{_ms(time)} in ", *line] for time, line in rows[:count] if time >= _NOTABLE]


def _long_tasks(trace: Trace) -> Section:
    def pages_share(task: Event) -> int:
        in_extensions = sum(time for stack, time in trace.time_by_stack(task).items() if stack[-1].is_extension)
        return task.dur - in_extensions - trace.time_in(task, "EvaluateScript", "CpuProfiler::StartProfiling")

    tasks = [(task, time) for task in trace.main_thread_tasks() if (time := pages_share(task)) > LONG_TASK]
    if not tasks:
        return [["long tasks: none"]]
    times = [time for _, time in tasks]
    heading = f"long tasks: {len(tasks)}, {_ms(sum(times))} in all, longest {_ms(max(times))}"
    if sum(task.data["cpuTime"] for task, _ in tasks) < sum(times) / 2:
        heading += "; mostly waiting, for a busy machine or a synchronous call"
    rows = _costliest(trace, [task for task, _ in tasks], _ROWS)
    return [[heading], *(rows or [["no function of the page stands out"]])]


def _slowest_interaction(trace: Trace) -> Section:
    events = [one for one in trace.events("EventTiming") if one.data.get("interactionId")]
    if not events:
        return [["interactions: none"]]
    slowest = max(events, key=lambda one: one.data["duration"])
    began, total = slowest.data["timeStamp"], slowest.data["duration"]
    # The events of a press share a frame, and so a duration, whichever of them had the slow listener.
    together = [
        one
        for one in events
        if (one.pid, one.data["interactionId"]) == (slowest.pid, slowest.data["interactionId"])
        and began <= one.data["processingStart"] <= began + total
    ] or [slowest]
    start = min(one.data["processingStart"] for one in together) - began
    end = min(max(one.data["processingEnd"] for one in together) - began, total)
    busiest = max(together, key=lambda one: one.data["processingEnd"] - one.data["processingStart"])
    target = _element(trace, busiest, busiest.data.get("nodeId"))
    phases = {"input delay": start, "processing": end - start, "presentation delay": total - end}
    return [
        [f"slowest interaction {_ms(total * 1000)}: {busiest.data['type']} on ", *target],
        [", ".join(f"{name} {_ms(time * 1000)}" for name, time in phases.items())],
        *_costliest(trace, [slowest._replace(dur=round(total * 1000))], 1),
    ]


def _page_load(trace: Trace) -> list[Section]:
    loads = [one for one in trace.events("navigationStart") if one.data.get("documentLoaderURL")]
    paints = trace.events("largestContentfulPaint::Candidate", loads[-1].ts if loads else 0)
    # Chrome may start another process for a page of another site, and that joins the trace late.
    if paints and not (loads and paints[-1].data["navigationId"] == loads[-1].data["navigationId"]):
        element = _element(trace, paints[-1], paints[-1].data.get("nodeId"))
        remedy = "for its phases and render-blocking requests, start again and reload"
        return [[["LCP: ", *element, f"; the trace missed the start of this load, so {remedy}"]]]
    if not loads:
        return [[["LCP, render-blocking requests: no page load was traced; reload after the start"]]]
    return [_largest_paint(trace, loads[-1]), _render_blocking(trace, loads[-1])]


def findings(trace: Trace) -> list[Section]:
    trace.finish()
    if not trace.has_page:
        return [[["no findings: the trace holds none of the page's work"]]]
    cut: list[Section] = [[["note: the trace is too long for all of it to be examined"]]] * trace.is_cut
    return [*cut, *_page_load(trace), _layout_shifts(trace), _long_tasks(trace), _slowest_interaction(trace)]


def page_texts(sections: list[Section]) -> Iterator[PageText]:
    return (part for section in sections for line in section for part in line if isinstance(part, PageText))


def _show(kind: str, text: str | None, page_url: str) -> str:
    if kind == "url":
        if text is None:
            return "(a blocked site)"
        origin = "/".join(page_url.split("/")[:3])
        return shorten(show_url(text.removeprefix(origin) if text.startswith(f"{origin}/") else text), _URL_CHARS)
    if text is None:
        return "an element"
    if kind != "function" and (match := _NODE_NAME.fullmatch(text)):
        classes = "".join(f".{name}" for name in (match[3] or "").split())
        text = match[1].lower() + (f"#{match[2]}" if match[2] else classes)
    return to_json(shorten(text, _NAME_CHARS))


def word(sections: list[Section], shown: Mapping[PageText, str | None], page_url: str, room: int) -> str:
    """`shown` has each page text as it may be shown. The longest sections lose their last rows until all fits."""

    def text_of(line: Line) -> str:
        return "".join(part if isinstance(part, str) else _show(part.kind, shown[part], page_url) for part in line)

    blocks = [[text_of(heading), *(f" {text_of(row)}" for row in rows)] for heading, *rows in sections]
    while len(text := "\n".join(line for block in blocks for line in block)) > room:
        if not (with_rows := [block for block in blocks if len(block) > 1]):
            return shorten(text, room)
        max(with_rows, key=lambda block: (len(block), len(block[-1]))).pop()
    return text
