"""`demo`: a whole task through the real MCP server, checked against what the page's server received."""

import asyncio
import os
import tempfile
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.types import TextContent

from bridge import managed
from bridge.shared.errors import BridgeError
from bridge.shared.families import Family
from bridge.shared.reply import to_json
from bridge.shared.settings import Settings, load_settings
from mcp_client.cli.control import launch_connected
from mcp_client.cli.doctor import check_node
from mcp_client.cli.output import progress, say
from mcp_client.hosts.configurations import ServerCommand

_ORDER = {"name": "Demo Customer", "email": "demo@example.com", "paper": "Dotted", "gift": "yes"}
_SCRIPTS = {
    "javascript": """\
const tab = await cua.getTab({url: URL}, {browser: BROWSER, emit: false});
const page = tab.playwright;
await page.getByLabel("Email").fill("demo@example.com");
await page.getByRole("combobox").selectOption("Dotted");
await page.getByLabel("Gift wrap").check();
await page.getByRole("button", {name: "Place order"}).click();
await page.getByRole("status").innerText();""",
    "python": """\
tab = await cua.get_tab(url=URL, browser=BROWSER, emit=False)
page = tab.playwright
await page.get_by_label("Email").fill("demo@example.com")
await page.get_by_role("combobox").select_option("Dotted")
await page.get_by_label("Gift wrap").check()
await page.get_by_role("button", name="Place order").click()
await page.get_by_role("status").inner_text()""",
}


class _Shop(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _OrderForm)
        self.orders: list[dict[str, str]] = []


class _OrderForm(BaseHTTPRequestHandler):
    server: _Shop

    def do_GET(self) -> None:
        self._answer(Path(__file__).with_name("demo.html").read_bytes())

    def do_POST(self) -> None:
        self.server.orders.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
        self._answer(b"<!doctype html><title>Ordered</title><p role=status>Thank you. Your order is in.")

    def _answer(self, page: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def run_demo(family: Family | None, headless: bool | None) -> None:
    settings = load_settings()
    family = family or _installed_family(settings)
    language = "javascript" if check_node(settings).level == "ok" else "python"
    with _Shop() as shop, tempfile.TemporaryDirectory(prefix="browser-bridge-") as folder:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        profile = Path(folder, "demo")
        try:
            browser = asyncio.run(launch_connected(family, headless, profile))
            url = f"http://127.0.0.1:{shop.server_port}/"
            finished = asyncio.run(_place_order(browser["id"], url, language))
        finally:
            with progress("Closing the browser"):
                managed.forget(profile)
            shop.shutdown()
    say(f"\nThe page's server received: {', '.join(map(to_json, shop.orders)) or 'nothing'}", "bold")
    if not finished or shop.orders != [_ORDER]:
        raise BridgeError("script_error", "The demo did not place its order. Run `browser-bridge doctor`.")


def _installed_family(settings: Settings) -> Family:
    try:
        managed.find_browser("chrome", settings)
    except BridgeError as no_chrome:
        try:
            managed.find_browser("firefox", settings)
        except BridgeError:
            raise no_chrome from None
        return "firefox"
    return "chrome"


async def _place_order(browser: str, url: str, language: str) -> bool:
    program, *arguments = ServerCommand.here().command
    server = StdioServerParameters(command=program, args=[*arguments, "--tools", "full"], env=dict(os.environ))
    code = _SCRIPTS[language].replace("URL", to_json(url)).replace("BROWSER", to_json(browser))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        return (
            await _show_call(session, "browser_open", url=url, browser=browser, active=True)
            and await _show_call(session, "browser_fill", name="Name", role="textbox", text=_ORDER["name"])
            and await _show_call(session, "browser_run", language=language, code=code)
        )


async def _show_call(session: ClientSession, tool: str, **arguments: Any) -> bool:
    say(f"\n> {tool} {to_json({name: value for name, value in arguments.items() if name != 'code'})}", "cyan")
    if "code" in arguments:
        say(textwrap.indent(arguments["code"], ">   "), "cyan")
    result = await session.call_tool(tool, arguments)
    say("\n".join(part.text for part in result.content if isinstance(part, TextContent)))
    return not result.is_error
