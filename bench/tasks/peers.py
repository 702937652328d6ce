"""The tasks with each peer's tools."""

import json
import re
from typing import Any

from bench.contenders.agent_browser import AgentBrowser
from bench.contenders.devtools import DevTools
from bench.failure import Unconfirmed
from bench.tasks.agent import WAIT_MS, Agent, ref_in
from bench.tasks.steps import Choose, Click, Control, Fill, Open, Press, Step, Wait
from bridge.shared.reply import to_json


class PlaywrightAgent(Agent):
    """Scripts alone: `ariaSnapshot` without refs is shorter than the server's snapshot, and saves a call."""

    def handle_at(self, lines: list[str], index: int, control: Control) -> str:
        if control.name:
            name = f"new RegExp({to_json('^' + re.escape(control.name))})"
            return f"page.getByRole({to_json(control.role)}, {{name: {name}}}).first()"
        earlier = sum(bool(re.match(rf" *- '?{control.role}\b", line)) for line in lines[:index])
        return f"page.getByRole({to_json(control.role)}).nth({earlier})"

    async def perform(self, steps: list[Step], *, look: bool) -> str:
        ending = "return page.ariaSnapshot();" if look else 'return "done";'
        lines = [f"page.setDefaultTimeout({WAIT_MS});", *(f"await {line};" for s in steps for line in self._code(s))]
        text = await self.link.call(
            "browser_run_code_unsafe", code="\n".join(["async (page) => {", *lines, ending, "}"])
        )
        return str(json.loads(text.splitlines()[1]))

    def _code(self, step: Step) -> list[str]:
        match step:
            case Open(url):
                return [f"page.goto({to_json(url)})"]
            case Wait(text):
                return [
                    f"page.getByText({to_json(text)}).filter({{visible: true}}).first().waitFor()",
                    "page.waitForLoadState()",
                ]
            case Press(key):
                return [f"page.keyboard.press({to_json(key)})"]
            case Click(control):
                return [f"{self.handle(control)}.click()"]
            case Fill(control, True):
                # A drawn checkbox lies over its input.
                return [f"{self.handle(control)}.check({{force: true}})"]
            case Fill(control, value):
                return [f"{self.handle(control)}.fill({to_json(value)})"]
            case Choose(control, labels):
                options = (
                    f"page.getByText({to_json(label)}, {{exact: true}}).filter({{visible: true}}).click()"
                    for label in labels
                )
                return [f"{self.handle(control)}.click()", *options, 'page.keyboard.press("Escape")']


class AgentBrowserAgent(Agent):
    """Its views hold only what is interactive. With `delta`, the first grows by more than the later ones save."""

    def handle_at(self, lines: list[str], index: int, control: Control) -> str:
        # Its snapshot lists the label that is drawn in a checkbox's place.
        drawn = f'LabelText "{control.name}"' in lines[index - 1]
        return "@" + ref_in(lines[index - drawn], AgentBrowser.ref_pattern)

    async def perform(self, steps: list[Step], *, look: bool) -> str:
        actions = [action for step in steps for action in self._actions(step)]
        actions += [(["snapshot", "-i"], "snapshot", {})] * look
        if not self.batches or len(actions) == 1:
            return [await self.link.call(f"agent_browser_{tool}", **arguments) for _, tool, arguments in actions][-1]
        commands = [command for command, _, _ in actions]
        text = await self.link.call("agent_browser_batch", commands=commands, bail=True, omitCommand=True)
        return str(json.loads(text)[-1]["result"].get("snapshot"))

    def _actions(self, step: Step) -> list[tuple[list[Any], str, dict[str, Any]]]:
        """Each as a command of `batch`, and as a tool with its arguments."""
        match step:
            case Open(url):
                return [(["open", url], "open", {"url": url})]
            case Wait(text):
                command = ["wait", "--text", text, "--timeout", str(WAIT_MS)]
                return [(command, "wait_for_text", {"text": text, "waitTimeoutMs": WAIT_MS})]
            case Press(key):
                return [(["press", key], "press", {"key": key})]
            case Click(control) | Fill(control, True):
                return [(["click", self.handle(control)], "click", {"selector": self.handle(control)})]
            case Fill(control, value, drawn=True):
                field = self.handle(control)
                typing = (["type", field, value], "type", {"selector": field, "text": value})
                return [*self._actions(Click(control)), *self._actions(Press("Control+a")), typing]
            case Fill(control, value):
                return [
                    (["fill", self.handle(control), value], "fill", {"selector": self.handle(control), "text": value})
                ]
            case Choose(control, labels):
                options = [f"xpath=//*[text()[normalize-space()={to_json(label)}]]" for label in labels]
                clicks = [(["click", option], "click", {"selector": option}) for option in options]
                return [*self._actions(Click(control)), *clicks, *self._actions(Press("Escape"))]


class DevToolsAgent(Agent):
    """Its scripts run in the page and give no real input, so they only wait, which saves `wait_for`'s snapshot."""

    def handle_at(self, lines: list[str], index: int, control: Control) -> str:
        return ref_in(lines[index], DevTools.ref_pattern)

    async def perform(self, steps: list[Step], *, look: bool) -> str:
        calls: list[tuple[str, dict[str, Any]]] = []
        for step in steps:
            match step:
                case Open(url):
                    calls.append(("navigate_page", {"url": url, "timeout": WAIT_MS}))
                case Wait(text):
                    calls.append(("wait_for", {"text": [text], "visible": True, "timeout": WAIT_MS}))
                case Press(key):
                    calls.append(("press_key", {"key": key}))
                case Click(control):
                    calls.append(("click", {"uid": self.handle(control)}))
                case Fill(control, True, drawn=True):
                    calls.append(("click", {"uid": self.handle(Control("", control.name))}))
                # Its `fill` leaves the old digits in Streamlit's number field.
                case Fill(control, value, drawn) if drawn or control.role == "spinbutton":
                    calls.append(("click", {"uid": self.handle(control)}))
                    calls += [("press_key", {"key": "Control+a"}), ("type_text", {"text": value})]
                case Fill(control, value):
                    if not calls or calls[-1][0] != "fill_form":
                        calls.append(("fill_form", {"elements": []}))
                    calls[-1][1]["elements"].append(
                        {"uid": self.handle(control), "value": "true" if value is True else value}
                    )
                case Choose(control, labels):
                    await self._send(calls)
                    calls = await self._choice(control, labels)
        if not look:
            return await self._send(calls)
        # An action waits for the page by itself, and can bring the snapshot.
        if len(calls) > 1 and calls[-1][0] == "wait_for" and calls[-2][0] != "navigate_page":
            calls.pop()
        if not calls or calls[-1][0] == "navigate_page":
            calls.append(("take_snapshot", {}))
        *earlier, (tool, arguments) = calls
        await self._send(earlier)
        snapshot = {} if tool in ("wait_for", "take_snapshot") else {"includeSnapshot": True}
        return await self._call(tool, **arguments, **snapshot)

    async def _choice(self, control: Control, labels: list[str]) -> list[tuple[str, dict[str, Any]]]:
        """Opens the list, as an option can be named only by its ref. Returns the calls that remain."""
        lines = (await self._call("click", uid=self.handle(control), includeSnapshot=True)).splitlines()
        options = [next((line for line in lines if f'"{label}' in line), label) for label in labels]
        clicks = [("click", {"uid": ref_in(option, DevTools.ref_pattern)}) for option in options]
        return [*clicks, ("press_key", {"key": "Escape"})]

    async def _send(self, calls: list[tuple[str, dict[str, Any]]]) -> str:
        for tool, arguments in calls:
            if tool == "wait_for":
                await self._wait(arguments["text"][0])
            else:
                await self._call(tool, **arguments)
        return ""

    async def _wait(self, text: str) -> None:
        function = f"""async () => {{
            for (const end = Date.now() + {WAIT_MS}; !document.body.innerText.includes({to_json(text)}); ) {{
                if (Date.now() > end) throw new Error("the text did not come");
                await new Promise((resolve) => setTimeout(resolve, 50));
            }}
        }}"""
        try:
            await self._call("evaluate_script", function=function, waitForStableDom=False)
        except Unconfirmed as error:
            # A navigation has ended the script.
            if "context was destroyed" not in str(error):
                raise
            await self._wait(text)

    async def _call(self, tool: str, **arguments: Any) -> str:
        return await self.link.call(tool, pageId=1, **arguments)
