"""The least that a hop can cost: its library or protocol with none of the product's work on top."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import httpx
from websockets.asyncio.client import connect as connect_socket

from bench.browsers import debugging_port
from bench.link import connect
from bench.pages import Page
from bench.startup import bare_server
from tests.support.browser import Browser

RoundTrip = Callable[[], Awaitable[object]]


@asynccontextmanager
async def stdio_floor(folder: Path) -> AsyncIterator[RoundTrip]:
    async with connect(bare_server(folder)) as link:
        yield lambda: link.call("echo", ref=1)


@asynccontextmanager
async def http_floor(port: int) -> AsyncIterator[RoundTrip]:
    """httpx to uvicorn and Starlette, on the route that does nothing."""
    request = httpx.Request("GET", f"http://127.0.0.1:{port}/health")
    async with httpx.AsyncHTTPTransport() as transport:

        async def round_trip() -> bytes:
            async with aclosing(await transport.handle_async_request(request)) as response:
                return await response.aread()

        yield round_trip


@asynccontextmanager
async def input_floor(browser: Browser, page: Page) -> AsyncIterator[RoundTrip]:
    """A move, a press and a release on the form's button, straight to Chrome's debugging port."""
    async with httpx.AsyncClient(trust_env=False) as client:
        targets = (await client.get(f"http://127.0.0.1:{debugging_port(browser)}/json")).json()
    (address,) = (target["webSocketDebuggerUrl"] for target in targets if target["url"] == page.url)
    box = await page.ask("add.getBoundingClientRect()")
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    press = {"button": "left", "clickCount": 1}
    events: list[dict[str, object]] = [
        {"type": "mouseMoved"},
        {"type": "mousePressed", **press},
        {"type": "mouseReleased", **press},
    ]
    async with connect_socket(address, proxy=None, compression=None) as socket:

        async def click() -> list[str | bytes]:
            for number, event in enumerate(events):
                command = {"id": number, "method": "Input.dispatchMouseEvent", "params": point | event}
                await socket.send(json.dumps(command))
            return [await socket.recv() for _ in events]

        yield click
