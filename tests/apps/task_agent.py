"""An agent that may use only what results have shown it, and counts what that costs."""

import json
import re
import time

from tests.support.agent import ToolError, text_of

TOOLS = {"open", "navigate", "snapshot", "read", "wait", "dialog", "scroll"}
TOOLS |= {"click", "hover", "drag", "fill", "fill_form", "type", "press", "select", "upload"}
FORBIDDEN_ARGUMENTS = {"selector", "toSelector", "js", "frameId", "x", "y", "toX", "toY"}
# Seconds before each snapshot that looks for something, on a page that may still be drawing it.
PAUSES = (0, 1, 2, 4, 8)


class TaskAgent:
    """Each allowed tool is a method that returns the result's text: `agent.click(name="Save")`.

    A ref, or a name to act on, must have been in a result. If none has shown it, snapshots are taken, which
    count as calls, and the task fails if they lack it too. A text to wait for is free, as it is still to come.
    """

    def __init__(self, agent):
        self._agent = agent
        self.results = []

    @property
    def characters(self):
        return sum(map(len, self.results))

    def __getattr__(self, tool):
        if tool not in TOOLS:
            raise AttributeError(f"a task may not use {tool}")
        return lambda **arguments: self._call(tool, arguments)

    def ref(self, wanted):
        """The ref on the first line that has one and `wanted`, in the latest result with such a line."""
        return self._shown(lambda lines: first_ref(lines, wanted), f"a ref for {wanted}")

    def last_ref(self, wanted):
        return self._shown(lambda lines: first_ref(lines[::-1], wanted), f"a ref for {wanted}")

    def ref_near(self, landmark, wanted="", backwards=False):
        """For a control with no name: the first ref with `wanted` after the line with `landmark`, or before it.

        With a `wanted`, that line counts too, so it makes no difference if the control takes `landmark` as its name.
        """

        def search(lines):
            lines = lines[::-1] if backwards else lines
            start = next((index for index, line in enumerate(lines) if landmark in line), len(lines))
            return first_ref(lines[start + (not wanted) :], wanted)

        return self._shown(search, f"a ref for {wanted} near {landmark}")

    def _shown(self, search, description):
        """What `search` finds in the lines of the latest result in which it finds anything."""

        def latest():
            results = ([line for line in text.splitlines() if not line.startswith("-")] for text in self.results[::-1])
            return next(filter(None, map(search, results)), None)

        for pause in PAUSES:
            if latest():
                break
            time.sleep(pause)
            self.snapshot()
        assert latest(), f"no result shows {description}"
        return latest()

    def _call(self, tool, arguments):
        self._check(arguments)
        if tool == "open":
            arguments = arguments | {"browser": self._agent.family}
        result = self._agent.result(tool, **arguments)
        text = text_of(result)
        self.results.append(text)
        # pytest shows this transcript when a task fails.
        print(f">>> {tool} {json.dumps(arguments, ensure_ascii=False)}\n{text}\n")
        if result.is_error:
            raise ToolError(text)
        return text

    def _check(self, arguments):
        for key, value in arguments.items():
            assert key not in FORBIDDEN_ARGUMENTS, f"a task may not use {key}"
            if key in ("ref", "toRef"):
                self.require(f"[{value}] ")
            elif key in ("name", "toName", "within"):
                self.require(json.dumps(value, ensure_ascii=False)[1:-1])
            elif key == "until":
                self._check(value)
            elif key == "fields":
                for field in value:
                    self._check(field)

    def require(self, text):
        """Fails unless a result shows the text."""
        self._shown(lambda lines: any(text in line for line in lines), text)


def first_ref(lines, wanted):
    refs = (
        re.findall(r"\[(\d+)\] ", line.partition(wanted)[0] if wanted else line) for line in lines if wanted in line
    )
    return next((int(found[-1]) for found in refs if found), None)
