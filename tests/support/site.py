"""A loopback web site that records what it is asked."""

import itertools
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

_page_numbers = itertools.count(1)
_used_ports = set()


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass
class Response:
    """A body that is neither text nor bytes is an iterable of them, sent as it comes."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


def _server_on_a_new_port(handler):
    """A shared browser keeps an origin's storage and service workers, so no origin is used twice."""
    while (server := ThreadingHTTPServer(("127.0.0.1", 0), handler)).server_port in _used_ports:
        server.server_close()
    _used_ports.add(server.server_port)
    return server


class Site:
    def __init__(self, host="127.0.0.1"):
        self.requests = []
        # Handlers that never finish wait on this.
        self.closing = threading.Event()
        self._routes = {}
        self._other = None
        self._server = _server_on_a_new_port(self._handler())
        self._server.socket.listen(128)
        self.port = self._server.server_port
        self.origin = f"http://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    @property
    def other(self):
        """A second site, which browsers put in another process."""
        self._other = self._other or Site("localhost")
        return self._other

    def route(self, path, handler):
        """`handler` is a Response, HTML, or a function from a Request to either. Returns the URL."""
        self._routes[path] = handler
        return self.origin + path

    def page(self, html, path=None, **response):
        """Serves HTML, in standards mode unless it starts with a tag such as <html>. Returns the URL."""
        if isinstance(html, str) and not html.lstrip().lower().startswith(("<!", "<html", "<?", "<svg", "<frameset")):
            html = ("<!doctype html>" if "html" in response.get("type", "html") else "") + html
        return self.route(path or f"/page{next(_page_numbers)}", Response(html, **response))

    def seen(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        if self._other:
            self._other.close()

    def _handler(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                query = dict(parse_qsl(url.query, keep_blank_values=True))
                request = Request(self.command, url.path, query, self.headers, body)
                if url.path != "/favicon.ico":
                    site.requests.append(request)
                response = site._routes.get(url.path, Response("not found", 404))
                if callable(response):
                    response = response(request)
                with suppress(ConnectionError):
                    self.send(response if isinstance(response, Response) else Response(response or ""))

            def send(self, response):
                whole = isinstance(response.body, str | bytes)
                chunks = (
                    c.encode() if isinstance(c, str) else c for c in ([response.body] if whole else response.body)
                )
                headers = {"Content-Type": response.type, **response.headers}
                if whole:
                    chunks = list(chunks)
                    headers.setdefault("Content-Length", len(chunks[0]))
                self.send_response(response.status)
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                for chunk in chunks:
                    self.wfile.write(chunk)

            do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = answer

            def log_message(self, *_):
                pass

        return Handler
