"""The pages, and a line to each that passes through no contender."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Any

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from bench.failure import Unconfirmed
from tests.support.site import Site

LABELS = [f"Field {index}" for index in range(10)]
ANSWER_SECONDS = 60

_FORM = Template(Path(__file__).with_name("form.html").read_text(encoding="utf-8"))
# A WebSocket, because contenders wait for the requests that an action starts, and background tabs clamp timers.
_PROBE = Template("""<script>
const probe = new WebSocket("$url");
probe.onmessage = ({ data }) => probe.send(JSON.stringify([(0, eval)(data)]));
</script>""")


@dataclass
class Page:
    """One load of a page. Only its HTML holds `stamp`, so a reply that has the stamp has seen this very page."""

    url: str
    stamp: str
    # Of the table; the form has none.
    rows: int
    probe: asyncio.Future[ServerConnection] = field(default_factory=asyncio.Future)
    # The one whose refs are in use.
    snapshot: str = ""

    async def ask(self, expression: str) -> Any:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                socket = await asyncio.shield(self.probe)
                await socket.send(expression)
                return json.loads(await socket.recv())[0]
        except (TimeoutError, ConnectionClosed) as error:
            raise Unconfirmed(f"the page at {self.url} does not answer: {error!r}") from None


class Pages:
    def __init__(self, site: Site) -> None:
        self.probe_port = 0
        self._site = site
        self._awaited: dict[str, Page] = {}

    def new(self, rows: int = 0, *, probed: bool = True) -> Page:
        """The form, or a table of so many rows, at an address of its own."""
        stamp = secrets.token_hex(4)
        html = _table(stamp, rows) if rows else _form(stamp)
        if probed:
            html += _PROBE.substitute(url=f"ws://127.0.0.1:{self.probe_port}/{stamp}")
        page = self._awaited[stamp] = Page(self._site.page(html), stamp, rows)
        return page

    async def attend(self, socket: ServerConnection) -> None:
        if socket.request and (page := self._awaited.pop(socket.request.path[1:], None)):
            page.probe.set_result(socket)
            await socket.wait_closed()


@asynccontextmanager
async def serve_pages() -> AsyncIterator[Pages]:
    with closing(Site()) as site:
        pages = Pages(site)
        async with serve(pages.attend, "127.0.0.1", 0, ping_interval=None, close_timeout=0.1) as server:
            pages.probe_port = next(iter(server.sockets)).getsockname()[1]
            yield pages


def _form(stamp: str) -> str:
    field_html = '<p><label for="f{0}">{1}</label> <input id="f{0}" name="f{0}"></p>'
    return _FORM.substitute(stamp=stamp, fields="".join(field_html.format(*pair) for pair in enumerate(LABELS)))


def _table(stamp: str, rows: int) -> str:
    row_html = '<tr><td>{0}</td><td><a href="/item/{0}">Item {0}</a></td><td><button>Edit {0}</button></td></tr>'
    body = "<tr><th>Id</th><th>Name</th><th>Action</th></tr>" + "".join(map(row_html.format, range(rows)))
    return f"<!doctype html><title>Table</title><h1>Table {stamp}</h1><table>{body}</table>"
