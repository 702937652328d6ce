"""The kinds of work that are timed: how each is done, how the page confirms it, and its target."""

import base64
import io
import random
import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from PIL import Image, ImageStat

from bench.contenders.base import Contender
from bench.failure import Unconfirmed, expect_equal, expect_in
from bench.pages import LABELS, Page
from bench.timing import Clock

# Of 255: what lossy compression may change.
COLOUR_TOLERANCE = 6


@dataclass(frozen=True)
class Row:
    title: str
    # The most that our median in Chrome may be, as a share of the fastest peer's.
    target: float | None
    sample: Callable[[Contender, Clock], Awaitable[None]]
    # The page that it starts on: a table of so many rows, or the form.
    table_rows: int = 0
    needs_real_input: bool = False


def form_values() -> list[str]:
    return [f"v{secrets.token_hex(2)}-{index}" for index in range(len(LABELS))]


async def confirm_form(page: Page, values: list[str], reply: str) -> None:
    answer = f"Saved {','.join(values)}"
    expect_equal(await page.ask("result.textContent"), answer, "the page's answer")
    expect_in(answer, reply, "the reply")


async def _timed(contender: Contender, clock: Clock, work: Awaitable[str]) -> str:
    before = contender.link.result_chars
    async with clock.timing():
        reply = await work
    clock.series.chars = contender.link.result_chars - before
    return reply


async def _note_input(contender: Contender, clock: Clock) -> None:
    clock.series.synthetic |= bool(await contender.page.ask("synthetic"))


async def _ref(contender: Contender, role: str, name: str) -> str:
    page = contender.page
    page.snapshot = page.snapshot or await contender.snapshot()
    return contender.ref(page.snapshot, role, name)


async def _retitle(page: Page) -> str:
    """Changes the heading, so that no snapshot can come from a cache."""
    mark = f"Page {secrets.token_hex(4)}"
    await page.ask(f"document.querySelector('h1').textContent = '{mark}', document.body.offsetHeight")
    return mark


async def click(contender: Contender, clock: Clock) -> None:
    ref = await _ref(contender, "button", "Increment")
    wanted = str(int(await contender.page.ask("count.textContent")) + 1)
    reply = await _timed(contender, clock, contender.click(ref))
    expect_equal(await contender.page.ask("count.textContent"), wanted, "the page's count")
    if contender.ours and not re.search(rf'(?m)^[+~] .*"{wanted}"', reply):
        raise Unconfirmed(f"the reply does not show the count changing to {wanted}: {reply!r}")
    await _note_input(contender, clock)


async def fill(contender: Contender, clock: Clock) -> None:
    ref, value = await _ref(contender, "textbox", LABELS[0]), f"hello {secrets.token_hex(4)}"
    await _timed(contender, clock, contender.fill(ref, value))
    expect_equal(await contender.page.ask("[f0.value, journal.at(-1)]"), [value, value], "the field and its last input")
    await _note_input(contender, clock)


async def evaluate(contender: Contender, clock: Clock) -> None:
    page, entry = contender.page, secrets.token_hex(4)
    reply = await _timed(contender, clock, contender.evaluate(f"note('{entry}')"))
    last, length = await page.ask("[journal.at(-1), journal.length]")
    expect_equal(last, entry, "the page's last entry")
    expect_in(f"{page.stamp}-{length}", reply, "the reply")


async def form_by_refs(contender: Contender, clock: Clock) -> None:
    page, values = await contender.load(), form_values()

    async def look_and_send() -> str:
        return await contender.send_form(*contender.form_refs(await contender.snapshot(), values))

    await confirm_form(page, values, await _timed(contender, clock, look_and_send()))
    await _note_input(contender, clock)


async def form_by_script(contender: Contender, clock: Clock) -> None:
    page, values = await contender.load(), form_values()
    fields = {f"#f{index}": value for index, value in enumerate(values)}
    await confirm_form(page, values, await _timed(contender, clock, contender.script_form(fields)))
    await _note_input(contender, clock)


async def form_by_routine(contender: Contender, clock: Clock) -> None:
    page, values = contender.pages.new(), form_values()
    async with contender.saved_form(page, {f"#f{index}": value for index, value in enumerate(values)}) as replay:
        await confirm_form(page, values, await _timed(contender, clock, replay))
        await _note_input(contender, clock)


async def form_snapshot(contender: Contender, clock: Clock) -> None:
    mark = await _retitle(contender.page)
    reply = await _timed(contender, clock, contender.snapshot())
    for wanted in (mark, *LABELS, "Submit"):
        expect_in(wanted, reply, "the snapshot")


async def navigate(contender: Contender, clock: Clock) -> None:
    # Without a probe, whose connecting would be timed with the load.
    page = contender.page = contender.pages.new(probed=False)
    snapshot = await _timed(contender, clock, contender.navigate_and_look(page.url))
    for wanted in (page.stamp, "Submit"):
        expect_in(wanted, snapshot, "the snapshot")


async def screenshot(contender: Contender, clock: Clock) -> None:
    colour = [random.randrange(128, 256) for _ in range(3)]
    await contender.page.ask(f"document.body.style.background = 'rgb{tuple(colour)}'")
    await _timed(contender, clock, contender.screenshot())
    if not contender.link.images:
        raise Unconfirmed("the reply has no image")
    seen = ImageStat.Stat(Image.open(io.BytesIO(base64.b64decode(contender.link.images[0]))).convert("RGB")).median
    if any(abs(one - other) > COLOUR_TOLERANCE for one, other in zip(seen, colour, strict=True)):
        raise Unconfirmed(f"the image's colour is {seen}, and the page's {colour}")


async def default_snapshot(contender: Contender, clock: Clock) -> None:
    mark = await _retitle(contender.page)
    reply = await _timed(contender, clock, contender.snapshot())
    for wanted in (mark, "Edit 0", "Edit 20"):
        expect_in(wanted, reply, "the snapshot")


async def whole_snapshot(contender: Contender, clock: Clock) -> None:
    mark = await _retitle(contender.page)
    reply = await _timed(contender, clock, contender.whole_snapshot())
    expect_in(mark, reply, "the snapshot")
    for word in ("Item", "Edit"):
        found = len(set(re.findall(rf'"{word} (\d+)"', reply)))
        expect_equal(found, contender.page.rows, f"the number of rows with {word!r} in the snapshot")


# In the order in which they run: memory is read before the first table, and the smaller table warms up the larger.
ROWS = {
    "click": Row("Click, with what it changed", 0.6, click),
    "fill": Row("Fill", 0.5, fill),
    "evaluate": Row("Evaluate", 0.85, evaluate),
    "form": Row("The form by refs", 0.5, form_by_refs),
    "script": Row("The form in one script, real input", 0.6, form_by_script, needs_real_input=True),
    "routine": Row("Loading and sending the form, as a routine", 0.6, form_by_routine, needs_real_input=True),
    "snapshot": Row("Snapshot of the small form", 0.85, form_snapshot),
    "navigate": Row("Navigate, with its snapshot", 0.9, navigate),
    "screenshot": Row("Screenshot", 0.9, screenshot),
    "whole-1k": Row("Whole snapshot, 1,000 rows", None, whole_snapshot, 1000),
    "whole-10k": Row("Whole snapshot, 10,000 rows", 0.25, whole_snapshot, 10_000),
    "default-10k": Row("Default snapshot, 10,000 rows", 0.05, default_snapshot, 10_000),
}
