"""What the journal adds to a call in the bridge: `python -m bench.journal`. It needs no browser."""

import asyncio
import os
import secrets
import statistics
import tempfile
import time

from bridge.journal.step import Step, session_key
from bridge.server.browsers import Browsers
from bridge.server.sessions import Session
from bridge.server.steps import Steps, learn_from_answer
from bridge.tools.registry import find_tool

CALLS = 20_000


async def measure() -> list[float]:
    steps, session = Steps(Browsers([]), keeps_journal=True), Session(key="key")
    session.state.secrets.learn({"field": "Tr0ub4dor&3"})
    times = []
    for _ in range(CALLS):
        args = find_tool("fill").parse({"name": "Message", "text": secrets.token_urlsafe(30)})
        began = time.perf_counter()
        step = Step(session_key("session"), "bench", "fill", browser="chrome")
        steps.take_arguments(step, args)
        steps.publish(step, session)
        learn_from_answer(
            step, {"id": 1, "site": "a.example", "targets": [{"role": "textbox", "name": "Your message"}]}
        )
        step.end("ok")
        steps.publish(step, session)
        times.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0)
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["BROWSER_BRIDGE_HOME"]:
        measured = asyncio.run(measure())
    print(f"median {statistics.median(measured):.3f} ms, p95 {statistics.quantiles(measured, n=20)[-1]:.3f} ms")
