"""One click, hop by hop. The same click enters the product ever further in; a hop is the difference of two medians."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import uvicorn

from bench.contenders.ours import Ours
from bench.failure import Unconfirmed, expect_equal
from bench.floors import http_floor, input_floor, stdio_floor
from bench.pages import Page
from bench.report import NONE, Report, Table
from bench.timing import Clock, Sample, Series, interleave
from bridge.protocol import commands
from bridge.server.call import ServerCall
from bridge.server.hub import Hub
from bridge.server.routes import create_app
from bridge.shared.reply import Reply
from bridge.tools.registry import find_tool
from bridge.tools.tab import Tab
from mcp_client.client import Client

ROUNDS = 8
# Differences of medians need more samples than the medians alone.
REPETITIONS_FACTOR = 4
TIMEOUT_MS = 30_000
SESSION = "hops"

Caller = Callable[[str, dict[str, Any]], Awaitable[Reply]]


def _step(work: Callable[[], Awaitable[object]], clicked: Page | None = None) -> Sample:
    async def sample(clock: Clock) -> None:
        async with clock.timing():
            await work()
        if clicked:
            expect_equal(await clicked.ask("journal.splice(0)"), ["click"], "what the page saw")

    return sample


async def _text(call: Caller, tool: str, **arguments: Any) -> str:
    reply = await call(tool, arguments)
    if reply.is_error:
        raise Unconfirmed(f"{tool}: {reply.text}")
    return reply.text


async def _open_form(ours: Ours, call: Caller) -> tuple[Page, int, int]:
    """The page, its tab and its button's ref."""
    page = ours.pages.new()
    snapshot = await _text(call, "open", url=page.url)
    return page, int(snapshot.split()[1]), int(ours.ref(snapshot, "button", "Increment"))


async def _from_outside(ours: Ours, stack: AsyncExitStack) -> dict[str, Sample]:
    own_page = await ours.load()
    own_ref = ours.ref(await ours.snapshot(), "button", "Increment")
    client = await stack.enter_async_context(Client(ours.home.settings))
    return {
        "click over stdio": _step(partial(ours.click, own_ref), own_page),
        # A click's own time varies by more than these two hops take, so they are timed on a shorter call.
        "list over stdio": _step(partial(ours.link.call, "browser_list")),
        "list over HTTP": _step(partial(_text, client.call, "list")),
        "stdio floor": _step(await stack.enter_async_context(stdio_floor(ours.folder))),
        "HTTP floor": _step(await stack.enter_async_context(http_floor(ours.home.port))),
    }


@asynccontextmanager
async def _bridge_in_this_process(ours: Ours) -> AsyncIterator[Hub]:
    """Takes the place of the running bridge, so that calls can start behind its HTTP routes."""
    ours.home.kill_bridge()
    with patch.dict(os.environ, BROWSER_BRIDGE_HOME=str(ours.home.path)):
        hub = Hub(ours.home.settings)
        options: dict[str, Any] = {"ws": "websockets-sansio", "ws_per_message_deflate": False, "log_level": "critical"}
        app = create_app(hub, stop=lambda: None)
        server = uvicorn.Server(
            uvicorn.Config(app, "127.0.0.1", ours.home.port, timeout_graceful_shutdown=1, **options)
        )
        serving = asyncio.create_task(server.serve())
        try:
            yield hub
        finally:
            hub.stop()
            server.should_exit = True
            await serving


async def _from_inside(ours: Ours, stack: AsyncExitStack) -> dict[str, Sample]:
    hub = await stack.enter_async_context(_bridge_in_this_process(ours))
    browser = await hub.browsers.named(ours.name)
    call_tool = partial(hub.call, SESSION, default_timeout_ms=TIMEOUT_MS)
    page, tab_id, ref = await _open_form(ours, call_tool)
    tool = find_tool("snapshot")

    def new_call() -> ServerCall:
        return ServerCall(
            hub.browsers, hub.sessions, hub.queues, hub.sessions.get(SESSION), tool, tool.parse({}), TIMEOUT_MS
        )

    samples = {
        "click in the bridge": _step(partial(_text, call_tool, "click", ref=ref), page),
        "list in the bridge": _step(partial(_text, call_tool, "list")),
        "command to the background": _step(lambda: new_call().send(browser, commands.CHECK_ACCESS({"tabId": tab_id}))),
        "message to the content script": _step(lambda: Tab(new_call(), browser, tab_id).document_token(0)),
        "WebSocket floor": _step(browser.is_alive),
    }
    if "trustedInput" in browser.profile["capabilities"]:
        samples["DOM click in the bridge"] = _step(partial(_text, call_tool, "click", ref=ref, inputMode="dom"), page)
        samples["input floor"] = _step(await stack.enter_async_context(input_floor(ours.browser, page)), page)
    return samples


def _breakdown(results: dict[str, Series]) -> dict[str, tuple[float | None, float | None]]:
    """Each hop's time and floor."""
    ms = {name: series.median or 0 for name, series in results.items()}
    inside, background = ms["click in the bridge"], ms["command to the background"]
    dom = ms.get("DOM click in the bridge")
    hops = {
        "MCP over stdio": (ms["list over stdio"] - ms["list over HTTP"], ms["stdio floor"]),
        "HTTP": (ms["list over HTTP"] - ms["list in the bridge"], ms["HTTP floor"]),
        "WebSocket": (background, ms["WebSocket floor"]),
        "Content script": ((dom or inside) - background, ms["message to the content script"] - background),
        "Trusted input": (inside - dom, ms["input floor"]) if dom else (None, None),
    }
    return hops | {"The whole click": (ms["click over stdio"], sum(floor or 0 for _, floor in hops.values()))}


async def time_hops(contenders: list[Ours], report: Report, repetitions: int) -> None:
    """Ends each contender's bridge, so it comes last."""
    columns = {}
    for ours in contenders:
        results: dict[str, Series] = {}
        for entrances in (_from_outside, _from_inside):
            async with AsyncExitStack() as stack:
                results |= await interleave(await entrances(ours, stack), repetitions * REPETITIONS_FACTOR, ROUNDS)
        report.keep(f"hops in {ours.name}", results)
        if not any(series.error for series in results.values()):
            columns[ours.name] = _breakdown(results)
    rows = [
        [hop, *(NONE if ms is None else f"{ms:.2f}" for column in columns.values() for ms in column[hop])]
        for hop in next(iter(columns.values()), ())
    ]
    header = ["Hop", *(f"{name}{suffix}" for name in columns for suffix in (", ms", ", floor"))]
    report.add(Table("hops", "One click, by hop", header, rows))
