"""Runs a routine with the ordinary tools."""

import asyncio
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from bridge.protocol.fingerprints import READS, RecordedStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.tools.call import TARGET_WAIT_SECONDS
from mcp_client.routines import calls, progress, store, wording
from mcp_client.routines.checks import OUTCOME_SECONDS, answering, await_outcome, has_only_a_request, missing_outcome
from mcp_client.routines.finding import Finder
from mcp_client.routines.format import Routine, RoutineStep, RoutineTarget
from mcp_client.routines.page import Page, StepFailed, attempts
from mcp_client.routines.progress import Progress, Session
from mcp_client.routines.templates import fill, with_file_names

# How often a target is looked for again after the page has drawn it anew.
STALE_TRIES = 3
READ_SETTLING_MS = 3000
PERSON_IS_DONE = "the user is done"
_FAILED_FIELD = re.compile(r"\nfield (?P<number>\d+): (?P<stale>stale_ref: ref )?")


@dataclass(frozen=True)
class RunResult:
    steps: int
    outputs: list[str]
    notes: list[str]
    url: str
    tab_id: int | None = None

    def text(self) -> str:
        where = f"; tab {self.tab_id} is at {wording.short_url(self.url)}" if self.tab_id is not None else ""
        lines = [f"done: {wording.counted(self.steps, 'step')}{where}", *(f"note: {note}" for note in self.notes)]
        return "\n".join([*lines, *self.outputs])


class RoutineStopped(BridgeError):
    def __init__(self, message: str, number: int, *, may_have_changed: bool) -> None:
        super().__init__("routine_stopped", message)
        self.number, self.may_have_changed = number, may_have_changed


async def run_routine(
    client: Session,
    name: str,
    args: Mapping[str, str],
    *,
    browser: str | None = None,
    before_change: Callable[[int], None] | None = None,
    close_tabs: bool = False,
) -> RunResult:
    """`before_change` gets the number of each step that may change something, before that is sent.

    With `close_tabs` the run's tabs are closed however it ends, so it cannot be resumed.
    """
    path = store.path_of(client.settings, name)
    routine = store.load(path)
    calls.check_call(routine, args)
    run = Run(client, routine, Progress(path=path, args=with_file_names(args), browser=browser), before_change)
    if not close_tabs:
        return await run.to_the_end()
    try:
        return await run.to_the_end(is_resumable=False)
    finally:
        for tab in run.progress.tabs:
            await run.page(tab).call("close", discard=True)


class Run:
    def __init__(
        self, session: Session, routine: Routine, start: Progress, before_change: Callable[[int], None] | None = None
    ) -> None:
        self.session, self.routine, self.progress = session, routine, start
        self._before_change = before_change
        self._url = ""
        # By the index of their step, until it is known that they worked.
        self._mends: dict[int, RoutineStep] = {}

    def page(self, tab: int) -> Page:
        return Page(self.session, self.progress.browser, self.progress.tabs.get(tab))

    async def to_the_end(self, *, is_resumable: bool = True) -> RunResult:
        state, steps = self.progress, self.routine.steps
        progress.forget(self.session)
        try:
            while state.index < len(steps):
                await self._do_next()
        except (StepFailed, BridgeError, asyncio.CancelledError) as error:
            if not state.tabs and not isinstance(error, StepFailed):
                raise
            if is_resumable:
                state.stopped_at, state.tools = time.time(), [step.tool for step in steps]
                progress.keep(self.session, state)
            if isinstance(error, asyncio.CancelledError):
                raise
            failure = error if isinstance(error, StepFailed) else StepFailed(str(error))
            message = wording.stop_message(
                self.routine, state, failure, may_change=calls.may_change(steps[state.index])
            )
            raise RoutineStopped(message, state.index + 1, may_have_changed=state.may_have_changed) from None
        self._keep_mends()
        return RunResult(len(steps), state.outputs, state.notes, self._url, state.tabs.get(steps[-1].tab))

    async def _do_next(self) -> None:
        state = self.progress
        step = self.routine.steps[state.index]
        state.sent = False
        if step.tool != "open" and step.tab not in state.tabs:
            raise StepFailed("the tab that it works in is not open")
        if step.optional and not await self._is_needed(step):
            state.index += 1
        elif step.tool == "wait" or calls.waits_for_state(step):
            await (self._output_of(step) if step.tool == "wait" else self._await_state(step))
            state.index += 1
        elif step.tool in READS:
            state.outputs.append(await self._read(step))
            state.index += 1
        else:
            await self._act(step)

    async def _is_needed(self, step: RoutineStep) -> bool:
        following = self.routine.steps[self.progress.index + 1 :][:1]
        targets = [one.target for one in (step, *following) if one.target]
        async for _ in attempts(TARGET_WAIT_SECONDS if step.target else 0):
            found = await Finder(self.page(step.tab), self.progress.args).matches(targets)
            if any(found):
                return len(found[0]) == 1
        return not step.target

    async def _await_state(self, step: RoutineStep) -> None:
        state = self.progress
        arguments = calls.arguments_for([step], state.args, [await self._locate(step, state.index)])
        async for _ in attempts(step.args.get("timeoutMs", OUTCOME_SECONDS * 1000) / 1000):
            if await self.page(step.tab).json(step.tool, **arguments):
                return
        raise StepFailed(f"what it waits for is not {step.args['read']}")

    async def _read(self, step: RoutineStep) -> str:
        before = self.routine.steps[self.progress.index - 1]
        if step.tool not in ("read", "snapshot", "dom") or before.tool in (*READS, "wait") or "until" in before.args:
            return await self._output_of(step)
        # What only reads the text that the step before has waited for need not wait again.
        if step.outcome.text and step.outcome.text == before.outcome.text:
            output = await self._output_of(step)
            if fill(step.outcome.text, self.progress.args) in output:
                return output
        await self.page(step.tab).settle(READ_SETTLING_MS)
        return await self._output_of(step)

    async def _output_of(self, step: RoutineStep) -> str:
        state = self.progress
        arguments = calls.arguments_for([step], state.args, [await self._locate(step, state.index)])
        reply = self._note_url(await self.page(step.tab).call(step.tool, **arguments, withUrl=True)).or_raise()
        return reply.page_text if step.tool in ("read", "snapshot") else reply.text

    async def _act(self, step: RoutineStep) -> None:
        state, page = self.progress, self.page(step.tab)
        for tries_left in reversed(range(STALE_TRIES)):
            batch, targets = await self._batch_from(state.index)
            first = state.index
            coming = await self._target_to_come(first + len(batch) - 1)
            async with answering(page, batch[-1].outcome.dialog, state.args, state.notes):
                # Unless an answer says otherwise, a form may have been submitted, and `resume` must go on after that.
                state.index += len(batch) - 1
                reply = await self._send(page, batch, targets, first)
                done = cast(RecordedStep, dict(reply.step or {}))
                if not reply.is_error:
                    break
                is_stale = self._note_failure(first, reply)
                if not (is_stale and tries_left):
                    # A status or a request that failed says more than the text that did not come.
                    if done and "failed" not in done:
                        missing_outcome(batch[-1], state.args, done, self._url)
                    raise StepFailed(reply.text)
        await self._finish(batch[-1], reply, done, coming)

    async def _target_to_come(self, index: int) -> RoutineTarget | None:
        """That of the step after this one, if it is not there yet and may be needed to show that this one worked."""
        step, *later = self.routine.steps[index : index + 2]
        if not (has_only_a_request(step) and later and later[0].tab == step.tab and (target := later[0].target)):
            return None
        return None if (await Finder(self.page(step.tab), self.progress.args).matches([target]))[0] else target

    async def _finish(self, step: RoutineStep, reply: Reply, done: RecordedStep, coming: RoutineTarget | None) -> None:
        state = self.progress
        if step.tool == "request_human" and PERSON_IS_DONE not in reply.text.splitlines()[-1]:
            state.sent = False
            raise StepFailed(reply.text.splitlines()[-1].partition(";")[0])
        if step.tool == "close":
            del state.tabs[step.tab]
        else:
            self._url = await await_outcome(self.page(step.tab), step, state.args, done, self._url, coming)
        if step.outcome.tab is not None:
            state.tabs[step.outcome.tab] = done["openedTab"]
        if step.tool == "evaluate" and all(
            one.tool in (*READS, "evaluate", "wait", "close") for one in self.routine.steps[state.index :]
        ):
            state.outputs.append(reply.text[1:-1] if "valueIf" in step.args else reply.text)
        if step.outcome.data() or "until" in step.args:
            self._keep_mends()
        state.index += 1

    async def _send(self, page: Page, batch: list[RoutineStep], targets: list[dict[str, Any]], first: int) -> Reply:
        state, step = self.progress, batch[-1]
        arguments = calls.arguments_for(batch, state.args, targets)
        had_changed = state.may_have_changed
        if calls.may_change(step):
            if self._before_change:
                self._before_change(first + 1)
            state.may_have_changed = True
        state.sent = True
        # A resumed run has the tab already.
        tool = "navigate" if step.tool == "open" and page.tab_id is not None else step.tool
        reply = self._note_url(await page.call(tool, **arguments, withStep=True, withUrl=True, warnings=True))
        if tool == "open" and reply.tab:
            state.browser, state.tabs[step.tab] = reply.tab["browser"], reply.tab["tabId"]
        if not state.tabs:
            reply.or_raise()
        # A call that ran out of time or lost its browser may have had no answer to say that it was sent.
        is_answered = reply.step is not None and reply.error_code not in ("timeout", "disconnected", "internal")
        if reply.is_error and is_answered and not (reply.step or {}).get("sent"):
            state.sent, state.may_have_changed = False, had_changed
        is_awaited = step is not self.routine.steps[-1] or bool(step.outcome.request or "until" in arguments)
        state.notes += wording.warning_notes(state.index + 1, reply.warnings, is_awaited=is_awaited)
        return reply

    def _note_failure(self, first: int, reply: Reply) -> bool:
        """Goes back to the step that failed, of those from `first` on, and says whether it can be tried again."""
        state = self.progress
        if self.routine.steps[first].tool == "fill_form" and (field := _FAILED_FIELD.search(reply.text)):
            state.index = first + int(field["number"]) - 1
            # The form was not submitted, and a field that was not there has had no input.
            return bool(field["stale"])
        if not state.sent:
            state.index = first
        return reply.error_code == "stale_ref" and not state.sent

    async def _batch_from(self, index: int) -> tuple[list[RoutineStep], list[dict[str, Any]]]:
        """A step, or the fields of a form that are all there now, with the arguments that name their targets."""
        steps = self.routine.steps
        batch = [steps[index]]
        for following in steps[index + 1 :]:
            if calls.ends_a_form(batch[-1]) or (following.tool, following.tab) != ("fill_form", batch[0].tab):
                break
            if following.optional or not all(one.target and one.target.tag for one in (batch[0], following)):
                break
            batch.append(following)
        if len(batch) > 1:
            finder = Finder(self.page(batch[0].tab), self.progress.args)
            found = await finder.matches([one.target for one in batch if one.target])
            count = next((at for at, exact in enumerate(found) if len(exact) != 1), len(found))
            if count:
                return batch[:count], [{"ref": exact[0]["ref"]} for exact in found[:count]]
        return batch[:1], [await self._locate(batch[0], index)]

    async def _locate(self, step: RoutineStep, index: int) -> dict[str, Any]:
        finder, named = Finder(self.page(step.tab), self.progress.args), dict[str, Any]()
        for field, ref, selector in (("target", "ref", "selector"), ("to", "toRef", "toSelector")):
            target: RoutineTarget | None = getattr(step, field)
            if target is None:
                continue
            if target.selector and not (target.name or any(target.row)):
                named[selector] = target.selector
                named |= {"frameId": await finder.frame_id(target.frame)} if target.frame else {}
                continue
            found = await finder.find(target, step.args.get("timeoutMs", 0) / 1000, is_read=step.tool in READS)
            named[ref] = found.element["ref"]
            if found.mended:
                self._mends[index] = self._mends.get(index, step).model_copy(update={field: found.mended})
                now = f"{found.element['role']} {wording.quoted(found.element['name'])}"
                self.progress.notes.append(f"mended step {index + 1}: {wording.target_words(target)} is now {now}")
        return named

    def _note_url(self, reply: Reply) -> Reply:
        self._url = reply.tab["url"] if reply.tab else self._url
        return reply

    def _keep_mends(self) -> None:
        if self._mends:
            self.rewrite([self._mends.get(index, step) for index, step in enumerate(self.routine.steps)])
            self._mends = {}

    def rewrite(self, steps: list[RoutineStep]) -> None:
        """The run goes on with these steps in any case. A file that someone has changed meanwhile is left alone."""
        path, before = self.progress.path, self.routine.model_copy(deep=True)
        self.routine.steps[:] = steps
        try:
            if store.load(path) == before:
                store.save(path, self.routine)
                return
            why = f"{to_json(str(path))} was changed meanwhile"
        except BridgeError as error:
            why = error.message
        self.progress.notes.append(f"that is not kept: {why}")
