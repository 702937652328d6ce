"""`pdf` and `performance`. A PDF or a trace stays in the browser as a stream, which the client reads in pieces."""

import asyncio
import base64
from typing import Literal

from pydantic import Field

from bridge.protocol import diagnostics
from bridge.protocol.values import Vitals
from bridge.results import trace_findings
from bridge.results.notices import show_url
from bridge.results.trace_events import Trace
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, text_part, to_json
from bridge.tools.arguments import HIDDEN, TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

# With the tab's line and the file's, the answer to a stop stays under 2,000 characters.
_FINDINGS_CHARS = 1300
_TRACED_TEXT_CHARS = 4000
_TIMINGS = {"ttfb": "first byte", "domContentLoaded": "DOMContentLoaded", "load": "load", "fcp": "FCP", "lcp": "LCP"}


class SavingArgs(TabArgs):
    path: str | None = Field(None, description="Where to save it; by default a temporary file")

    def refuse_path(self) -> None:
        if self.path is not None:
            remedy = "Leave `path` out, and read the result's stream with `read_stream`."
            raise BridgeError("invalid_argument", f"the bridge opens no path for a caller. {remedy}")


class PdfArgs(SavingArgs):
    landscape: bool = False


class PerformanceArgs(SavingArgs):
    action: Literal["vitals", "start", "stop"] = Field("vitals", description="start and stop record a trace")
    # A path that was given at the start, which the bridge only hands back at the stop.
    save_to: str | None = Field(None, json_schema_extra=HIDDEN)


class StreamArgs(TabArgs):
    stream: str


def _stream_reply(tab: Tab, stream: diagnostics.Stream) -> Reply:
    reply = tab.reply("")
    reply.content.append(text_part(to_json({"browser": tab.browser.id, "tabId": tab.id, **stream})))
    return reply


@page_tool("pdf", "Save the page as a PDF (Chrome).", read_only=True)
async def pdf(tab: Tab, args: PdfArgs) -> Reply:
    tab.require("pdf", "Take a `screenshot` with `fullPage` instead.")
    args.refuse_path()
    return _stream_reply(tab, await tab.send(diagnostics.PRINT_TO_PDF({"landscape": args.landscape})))


@page_tool("read_stream", "The next piece of a PDF or a trace, in base64.", read_only=True, json=True, listed=False)
async def read_stream(tab: Tab, args: StreamArgs) -> Reply:
    piece = await tab.send(diagnostics.READ_STREAM_OF_TAB({"stream": args.stream}))
    data = base64.b64encode(piece["data"].encode(errors="replace")).decode() if piece["isText"] else piece["data"]
    answer = {"data": data, "eof": piece["eof"]}
    stream, trace = tab.call.state.traces.get(tab.key, (None, None))
    if trace and stream == args.stream:
        await asyncio.to_thread(trace.feed, base64.b64decode(data))
        if piece["eof"]:
            del tab.call.state.traces[tab.key]
            answer["findings"] = await _findings(tab, trace)
    return Reply.of_json(answer)


async def _findings(tab: Tab, trace: Trace) -> str:
    """A failure here must not cost the caller the last piece of the trace."""
    try:
        sections = await asyncio.to_thread(trace_findings.findings, trace)
        texts = list(trace_findings.page_texts(sections))
        asked: list[diagnostics.TracedText] = [
            {"kind": kind, "text": text[:_TRACED_TEXT_CHARS]} for kind, text in texts
        ]
        shown = await tab.send(diagnostics.REDACT_TRACED({"texts": asked}))
    except (KeyError, TypeError):
        return "no findings: this version of Chrome writes its trace in an unknown form"
    except BridgeError as error:
        return f"no findings: {error}"
    return trace_findings.word(sections, dict(zip(texts, shown, strict=True)), trace.page_url, _FINDINGS_CHARS)


async def _stop_trace(tab: Tab) -> Reply:
    stream = await tab.send(diagnostics.STOP_TRACE_OF_TAB({}))
    if main_frame := stream.pop("mainFrame", None):
        tab.call.state.traces[tab.key] = stream["stream"], Trace(main_frame, tab.url)
    return _stream_reply(tab, stream)


@page_tool(
    "performance", "Load timings, LCP, CLS, long tasks and slow resources; or a trace and its findings (Chrome)."
)
async def performance(tab: Tab, args: PerformanceArgs) -> str | Reply:
    if args.action == "vitals":
        if args.path is not None:
            raise BridgeError("invalid_argument", "`path` is for a trace. Use it with action start or stop.")
        tab.acts = False
        return _vitals(await tab.send(diagnostics.VITALS({})))
    tab.require("trace", "Use action vitals.")
    args.refuse_path()
    if args.action == "stop":
        return await _stop_trace(tab)
    await tab.send(diagnostics.START_TRACE({"saveTo": args.save_to}))
    return "tracing; act or reload, then use action stop"


def _vitals(vitals: Vitals) -> str:
    def figure(key: str, text: str) -> str:
        if key in vitals["unmeasured"]:
            return "not measured by this browser"
        return "none yet" if (value := vitals.get(key)) is None else text.format(value)

    lines = [f"{label}: {figure(key, '{:.0f} ms')}" for key, label in _TIMINGS.items()]
    lines.append(f"CLS: {figure('cls', '{:.3f}')}")
    lines.append(f"long tasks: {figure('longTasks', '{0[count]}, {0[ms]:.0f} ms in all, longest {0[longest]:.0f} ms')}")
    lines.append(f"slowest of {vitals['resources']} resources:" if vitals["slowest"] else "no resources")
    lines += [f" {one['ms']:.0f} ms {show_url(one['url'])}" for one in vitals["slowest"]]
    if vitals["hidden"]:
        remedy = "`focus` the tab and reload it to measure them"
        lines.append(f"note: the tab was hidden, so FCP, LCP and CLS are missing or meaningless; {remedy}")
    return "\n".join(lines)
