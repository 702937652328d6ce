"""The script tools. They are declared here with the rest, but the client process runs them."""

from typing import Literal

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import Args, Milliseconds
from bridge.tools.call import Call
from bridge.tools.registry import tool

SCRIPT_TOOLS = ("run", "api", "reset")


class RunArgs(Args):
    code: str
    language: Literal["javascript", "python"] = "javascript"
    timeout_ms: Milliseconds | None = None


def _client_only(call: Call) -> BridgeError:
    return BridgeError(
        "unsupported",
        f"the bridge runs no script, so `{call.tool_name}` is not served over HTTP. "
        "Use `browser-bridge mcp`, `run` or `repl`.",
    )


@tool(
    "run",
    "Run a script: many steps in one call. Top-level await; variables last across calls. "
    'Start with `const tab = await cua.createBrowserTab("chrome", url)`, which prints the page, then await '
    "`tab.click(ref)`, `tab.setValue(ref, text)`, `tab.getAXState()`. browser_api has the rest.",
    destructive=True,
)
async def run(call: Call, args: RunArgs) -> Reply:
    raise _client_only(call)


@tool("api", "The reference for browser_run scripts.", read_only=True)
@tool("reset", "Clear the script variables. Tabs stay open.")
async def manage_scripts(call: Call, args: Args) -> Reply:
    raise _client_only(call)
