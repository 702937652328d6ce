"""chrome-devtools-mcp, with its reporting off."""

from bench.contenders.peer import MODULES, Peer
from bench.link import Server
from bridge.shared.reply import to_json


class DevTools(Peer):
    package = "chrome-devtools-mcp"
    ref_pattern = r"uid=(\w+)"
    scripts_give_real_input = False

    def server(self) -> Server:
        flags = [f"--browserUrl=http://127.0.0.1:{self.port}", "--no-usage-statistics", "--no-performance-crux"]
        return self._server("node", MODULES / ".bin" / self.package, *flags, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS="1")

    async def _call(self, tool: str, **arguments: object) -> str:
        return await self.link.call(tool, pageId=1, **arguments)

    async def navigate(self, url: str) -> str:
        return await self._call("navigate_page", url=url)

    async def snapshot(self) -> str:
        return await self._call("take_snapshot")

    async def click(self, ref: str) -> str:
        return await self._call("click", uid=ref)

    async def fill(self, ref: str, value: str) -> str:
        return await self._call("fill", uid=ref, value=value)

    async def evaluate(self, expression: str) -> str:
        # The only wait that it lets a caller switch off.
        return await self._call("evaluate_script", function=f"() => {expression}", waitForStableDom=False)

    async def screenshot(self) -> str:
        return await self._call("take_screenshot")

    async def send_form(self, fields: dict[str, str], submit: str) -> str:
        await self._call("fill_form", elements=[{"uid": ref, "value": value} for ref, value in fields.items()])
        return await self._call("click", uid=submit, includeSnapshot=True)

    async def script_form(self, fields: dict[str, str]) -> str:
        return await self.evaluate(f"""{{
            const find = (selector) => document.querySelector(selector);
            for (const [selector, value] of Object.entries({to_json(fields)})) find(selector).value = value;
            find("#submit").click();
            return find("#result").textContent;
        }}""")
