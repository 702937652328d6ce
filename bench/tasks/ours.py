"""The tasks with this product's `full` tool set."""

import re
from typing import Any

from bench.contenders.ours import Ours
from bench.tasks.agent import WAIT_MS, Agent, ref_in
from bench.tasks.steps import Choose, Click, Control, Fill, Open, Press, Step, Wait
from bridge.shared.reply import to_json

Call = tuple[str, dict[str, Any]]


class OurAgent(Agent):
    _cursor = ""

    def handle_at(self, lines: list[str], index: int, control: Control) -> str:
        return ref_in(lines[index], Ours.ref_pattern)

    async def perform(self, steps: list[Step], *, look: bool) -> str:
        calls = self._calls(steps) or [("snapshot", {"cursor": self._cursor} if self._cursor else {})]
        if self.batches and (len(calls) > 1 or not look):
            lines = [f"await cua.call({to_json(tool)}, {to_json(arguments)});" for tool, arguments in calls]
            # A script answers with its last expression.
            calls = [("run", {"code": "\n".join(lines + ['"done"'] * (not look)), "timeoutMs": WAIT_MS})]
        text = [await self.link.call(f"browser_{tool}", **arguments) for tool, arguments in calls][-1]
        cut = re.search(r'cut: cursor="(.+)"$', text)
        self._cursor = cut[1] if cut else ""
        return text

    def _calls(self, steps: list[Step]) -> list[Call]:
        calls: list[Call] = []
        for step in steps:
            match step:
                case Open(url):
                    calls.append(("open", {"url": url, "waitUntil": "load"}))
                case Wait(text):
                    calls[-1][1].update(until={"text": text}, timeoutMs=WAIT_MS)
                case Press(key):
                    calls.append(("press", {"key": key}))
                case Click(control):
                    calls.append(("click", self._target(control)))
                case Choose(control, labels):
                    calls.append(("select", self._target(control) | {"labels": labels}))
                case Fill(control, value):
                    if not calls or calls[-1][0] != "fill_form":
                        calls.append(("fill_form", {"fields": []}))
                    calls[-1][1]["fields"].append(self._target(control) | {"value": value})
        return calls

    def _target(self, control: Control) -> dict[str, Any]:
        return {"ref": int(self.handle(control))}
