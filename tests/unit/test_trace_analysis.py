import json

import pytest

from bridge.results import trace_findings
from bridge.results.trace_events import Trace


def event(name, ms, frame="main", **data):
    return {"name": name, "cat": "loading", "ts": ms * 1000, "pid": 1, "tid": 1, "args": {"frame": frame, "data": data}}


def shift(ms, score, **more):
    return event("LayoutShift", ms, **{"score": score, "had_recent_input": False, **more})


def findings_of(*events, piece=1 << 20, room=1300):
    thread = {**event("thread_name", 0), "args": {"name": "CrRendererMain"}}
    lines = ",\n".join(json.dumps(one, ensure_ascii=False) for one in (thread, *events))
    data = f'{{"traceEvents":[\n{lines}],"metadata":\n{{}}}}'.encode()
    trace = Trace("main", "")
    for start in range(0, len(data), piece):
        trace.feed(data[start : start + piece])
    sections = trace_findings.findings(trace)
    return trace_findings.word(sections, {one: one.text for one in trace_findings.page_texts(sections)}, "", room)


def test_cls_is_the_worst_burst_of_the_main_frames_unprompted_shifts():
    others = [shift(1100, 0.5, had_recent_input=True), shift(1200, 0.5, frame="another tab's")]
    assert "layout shifts: 3, CLS 0.300" in findings_of(shift(1500, 0.2), shift(1000, 0.1), shift(9000, 0.25), *others)


@pytest.mark.parametrize("piece", [1, 7, 1000])
def test_page_text_stays_text_wherever_a_piece_ends(piece):
    added = event(
        "LayoutInvalidationTracking", 999, nodeId=4, nodeName="DIV id='é\"\nnote: x'", reason="Added to layout"
    )
    assert r'after "div#é\"\nnote: x" was added' in findings_of(added, shift(1000, 0.1), piece=piece)


def test_every_heading_survives_when_rows_do_not_fit():
    load = event("navigationStart", 1, documentLoaderURL="http://a/", navigationId="n")
    requests = [
        event("ResourceSendRequest", 2, requestId=n, url=f"http://a/{n}{'x' * 900}", renderBlocking="blocking")
        for n in range(50)
    ]
    text = findings_of(load, *requests, *(shift(n, 0.01) for n in range(10, 60)), room=300)
    assert len(text) <= 300
    headings = [line.partition(":")[0] for line in text.split("\n") if line[0] != " "]
    assert headings == ["LCP", "render-blocking requests", "layout shifts", "long tasks", "interactions"]


def test_an_unreadable_trace_is_not_called_clean():
    trace = Trace("main", "")
    trace.feed(b"\0\1\n[]\n")
    assert "no findings" in str(trace_findings.findings(trace))


def test_a_load_whose_start_was_missed_gets_no_times_from_the_one_before():
    earlier = event("navigationStart", 1, documentLoaderURL="http://a/", navigationId="a")
    paint = event("largestContentfulPaint::Candidate", 900, navigationId="b", nodeId=2, nodeName="H1")
    text = findings_of(earlier, paint)
    assert text.startswith('LCP: "h1"; the trace missed the start of this load')
    assert "render-blocking requests: none" not in text


@pytest.mark.parametrize(("cpu_ms", "waits"), [(190, False), (10, True)])
def test_a_long_task_that_only_waited_says_so(cpu_ms, waits):
    text = findings_of({**event("RunTask", 1), "dur": 200_000, "tdur": cpu_ms * 1000})
    assert "long tasks: 1, 200 ms in all" in text
    assert ("mostly waiting" in text) == waits
