"""Playwright MCP, as it comes and with its waits and extra output switched off."""

from bench.contenders.peer import MODULES, Peer
from bench.link import Server
from bridge.shared.reply import to_json


class Playwright(Peer):
    package = "@playwright/mcp"
    ref_pattern = r"\[ref=(\w+)\]"
    flags: tuple[str, ...] = ()

    def server(self) -> Server:
        endpoint = f"--cdp-endpoint=http://127.0.0.1:{self.port}"
        return self._server("node", MODULES / self.package / "cli.js", endpoint, *self.flags)

    async def navigate(self, url: str) -> str:
        return await self.link.call("browser_navigate", url=url)

    async def snapshot(self) -> str:
        return await self.link.call("browser_snapshot")

    async def click(self, ref: str) -> str:
        return await self.link.call("browser_click", target=ref)

    async def fill(self, ref: str, value: str) -> str:
        return await self.link.call("browser_type", target=ref, text=value)

    async def evaluate(self, expression: str) -> str:
        return await self.link.call("browser_evaluate", function=f"() => {expression}")

    async def screenshot(self) -> str:
        return await self.link.call("browser_take_screenshot", scale="css")

    async def send_form(self, fields: dict[str, str], submit: str) -> str:
        boxes = [{"name": ref, "target": ref, "type": "textbox", "value": value} for ref, value in fields.items()]
        await self.link.call("browser_fill_form", fields=boxes)
        await self.click(submit)
        # A click's result names a snapshot file at most; searching is its cheapest way to the answer.
        return await self.link.call("browser_find", text="Saved")

    async def script_form(self, fields: dict[str, str]) -> str:
        code = f"""async (page) => {{
            for (const [selector, value] of Object.entries({to_json(fields)})) await page.locator(selector).fill(value);
            await page.locator("#submit").click();
            return page.locator("#result").textContent();
        }}"""
        return await self.link.call("browser_run_code_unsafe", code=code)


class TunedPlaywright(Playwright):
    variant = True
    flags = ("--timeout-settle=0", "--snapshot-mode=none", "--codegen=none")
