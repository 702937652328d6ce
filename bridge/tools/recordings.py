"""`pdf` and `performance`. A PDF or a trace stays in the browser as a stream, which the client reads in pieces."""

import base64
from typing import Any, Literal

from pydantic import Field

from bridge.errors import BridgeError
from bridge.notices import show_url
from bridge.reply import Reply, text_part, to_json
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, TabArgs
from bridge.tools.registry import page_tool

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


def _stream_reply(tab: Tab, stream: dict[str, Any]) -> Reply:
    reply = tab.reply("")
    reply.content.append(text_part(to_json({"browser": tab.browser.id, "tabId": tab.id, **stream})))
    return reply


@page_tool("pdf", "Save the page as a PDF (Chrome).", read_only=True)
async def pdf(tab: Tab, args: PdfArgs) -> Reply:
    tab.require("pdf", "Take a `screenshot` with `fullPage` instead.")
    args.refuse_path()
    return _stream_reply(tab, await tab.send("printToPdf", {"landscape": args.landscape}))


@page_tool("read_stream", "The next piece of a PDF or a trace, in base64.", read_only=True, json=True, listed=False)
async def read_stream(tab: Tab, args: StreamArgs) -> Reply:
    piece = await tab.send("readStreamOfTab", {"stream": args.stream})
    data = base64.b64encode(piece["data"].encode(errors="replace")).decode() if piece["isText"] else piece["data"]
    return Reply.of_json({"data": data, "eof": piece["eof"]})


@page_tool("performance", "Load timings, LCP, CLS, long tasks and slow resources; or a DevTools trace (Chrome).")
async def performance(tab: Tab, args: PerformanceArgs) -> str | Reply:
    if args.action == "vitals":
        if args.path is not None:
            raise BridgeError("invalid_argument", "`path` is for a trace. Use it with action start or stop.")
        tab.acts = False
        return _vitals(await tab.send("vitals"))
    tab.require("trace", "Use action vitals.")
    args.refuse_path()
    if args.action == "stop":
        return _stream_reply(tab, await tab.send("stopTraceOfTab"))
    await tab.send("startTrace", {"saveTo": args.save_to})
    return "tracing; act or reload, then use action stop"


def _vitals(vitals: dict[str, Any]) -> str:
    def figure(key: str, text: str) -> str:
        if key in vitals["unmeasured"]:
            return "not measured by this browser"
        return "none yet" if vitals.get(key) is None else text.format(vitals[key])

    lines = [f"{label}: {figure(key, '{:.0f} ms')}" for key, label in _TIMINGS.items()]
    lines.append(f"CLS: {figure('cls', '{:.3f}')}")
    lines.append(f"long tasks: {figure('longTasks', '{0[count]}, {0[ms]:.0f} ms in all, longest {0[longest]:.0f} ms')}")
    lines.append(f"slowest of {vitals['resources']} resources:" if vitals["slowest"] else "no resources")
    lines += [f" {one['ms']:.0f} ms {show_url(one['url'])}" for one in vitals["slowest"]]
    if vitals["hidden"]:
        remedy = "`focus` the tab and reload it to measure them"
        lines.append(f"note: the tab was hidden, so FCP, LCP and CLS are missing or meaningless; {remedy}")
    return "\n".join(lines)
