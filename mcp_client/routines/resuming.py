"""Goes on with a stopped run, and learns how its step was done."""

from collections.abc import Sequence
from typing import cast

from bridge.protocol.fingerprints import ACTIONS, READS, RecordedStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from mcp_client.routines import calls, matching, progress, store, wording
from mcp_client.routines.addresses import url_matches
from mcp_client.routines.finding import Finder, identifying_parameters
from mcp_client.routines.format import RoutineStep
from mcp_client.routines.page import Page
from mcp_client.routines.progress import Session
from mcp_client.routines.replay import Run, RunResult
from mcp_client.routines.saving import StepMaker, single_steps
from mcp_client.routines.templates import FILE_NAME, fill, fill_all, parameters_of

CHECK_MS = 1000
_SET_A_VALUE = {"fill", "fill_form", "type", "paste", "select", "set_checked"}


async def session_steps(session: Session) -> tuple[list[RecordedStep], int | None]:
    """The session's latest steps, and its current tab."""
    answer = await Page(session, None, None).json("steps")
    return cast(list[RecordedStep], answer["steps"]), answer["currentTab"]


async def resume_routine(session: Session, name: str | None, *, retry: bool | None) -> RunResult:
    """`retry` says whether the step is still to be done. Without it, that has to show."""
    state = progress.kept(session)
    if name is not None and store.path_of(session.settings, name) != state.path:
        message = f"the stopped run is one of {to_json(state.path.stem)}. Leave `name` out to resume that."
        raise BridgeError("invalid_argument", message)
    routine = store.load(state.path)
    if [step.tool for step in routine.steps] != state.tools:
        raise BridgeError("invalid_argument", "the routine's steps have changed since it stopped. Finish by hand.")
    calls.check_call(routine, {name: value for name, value in state.args.items() if not name.endswith(FILE_NAME)})
    recorded, _ = await session_steps(session)
    since = [step for step in recorded if step["time"] > state.stopped_at and step.get("browser") == state.browser]
    run = Run(session, routine, state)
    await _Resumption(run, list(single_steps(since, [])), any("failed" in one for one in since)).pass_step(retry)
    return await run.to_the_end()


class _Resumption:
    def __init__(self, run: Run, since: list[RecordedStep], has_doubt: bool) -> None:
        self._run, self._state, self._steps = run, run.progress, run.routine.steps
        self._step, self._number = self._steps[self._state.index], self._state.index + 1
        # One of the calls since the stop failed after its input was sent.
        self._has_doubt = has_doubt
        self._done = [one for one in since if one["tool"] in ACTIONS - {"evaluate"} or one["tool"] == self._step.tool]
        self._page = run.page(self._step.tab)

    async def pass_step(self, retry: bool | None) -> None:
        """Leaves the run at the first step that is still to be done."""
        state, step = self._state, self._step
        ahead = self._pop_steps_done_ahead()
        attempt = None if retry and not ahead else await self._pop_attempt(is_done=retry is False or bool(ahead))
        is_repeatable = not calls.may_change(step) or (step.tool == "request_human" and not self._done)
        if retry and not is_repeatable and (state.sent or ahead or self._has_doubt or self._was_done_exactly()):
            message = f"step {self._number} may have happened, so it is not repeated."
            raise BridgeError("invalid_argument", f"{message} Look, do it if it has not, and resume without `retry`.")
        if not ahead and (retry or (retry is None and is_repeatable and (not attempt or step.tool in READS))):
            self._learn(attempt)
            return
        if not (attempt or ahead or retry is False or step.tool == "request_human"):
            await self._check_done()
        await self._take_over_tab(attempt)
        self._learn(attempt)
        state.may_have_changed = True
        state.index += 1 + ahead

    def _is_step(self, step: RoutineStep, done: RecordedStep) -> bool:
        if not _is_same_kind(step.tool, done["tool"]):
            return False
        if step.target and (step.target.tag or step.target.name):
            return any(matching.is_exact(step.target, self._state.args, one) for one in done.get("targets", [])[:1])
        given = fill_all(step.args, self._state.args)
        return not step.target and all(given.get(key) == done["args"].get(key) for key in ("key", "text", "url"))

    def _was_done_exactly(self) -> bool:
        return any(self._is_step(self._step, one) for one in self._done)

    def _pop_steps_done_ahead(self) -> int:
        """How many steps after the stopped one were done by hand too."""
        following = [(at, step) for at, step in enumerate(self._steps[self._number :], 1) if step.tool in ACTIONS]
        for start in range(len(self._done)):
            tail = self._done[start:]
            if len(tail) > len(following) or (start == 0 and self._is_step(self._step, tail[0])):
                continue
            if all(self._is_step(step, done) for (_, step), done in zip(following, tail, strict=False)):
                del self._done[start:]
                return following[len(tail) - 1][0]
        return 0

    async def _pop_attempt(self, *, is_done: bool) -> RecordedStep | None:
        """The call that did the step. While the step's own target is there, another one only cleared the way."""
        alike = [at for at, one in enumerate(self._done) if _is_same_kind(self._step.tool, one["tool"])]
        exact = [at for at in alike if self._is_step(self._step, self._done[at])]
        is_unclear = self._state.sent or (not is_done and await self._is_target_there())
        if not exact and (not alike or is_unclear):
            return None
        *self._done, attempt = self._done[: (exact or alike)[-1] + 1]
        return attempt

    async def _is_target_there(self) -> bool:
        target = self._step.target
        if not target or self._page.tab_id is None:
            return False
        return len((await Finder(self._page, self._state.args).matches([target]))[0]) == 1

    async def _check_done(self) -> None:
        """No call did the step, so a person may have, or nobody."""
        step, args = self._step, self._state.args
        until = fill_all(step.args.get("until"), args) or (
            step.outcome.text and {"text": fill(step.outcome.text, args)}
        )
        shows = None
        if step.outcome.url:
            shows = url_matches(step.outcome.url, args, (await self._page.json("location"))["url"])
        elif until and not until.get("settled"):
            shows = not (await self._page.call("wait", **until, timeoutMs=CHECK_MS)).is_error
        if shows or (shows is None and (self._state.sent or not await self._is_target_there())):
            self._state.notes.append(f"step {self._number} was taken as done")
            return
        again = "" if self._state.sent else ", or `retry` true to have it done"
        message = f"nothing shows that step {self._number} ({wording.step_words(step)}) was done."
        raise BridgeError(
            "routine_stopped", f"{message} Do it and resume; or resume with `retry` false if it was{again}."
        )

    async def _take_over_tab(self, attempt: RecordedStep | None) -> None:
        tabs, number = self._state.tabs, self._step.tab if self._step.tool == "open" else self._step.outcome.tab
        if number is None or (number in tabs and not attempt):
            return
        opened = attempt and (attempt.get("tab") if self._step.tool == "open" else attempt.get("openedTab"))
        if (tab := opened or (await session_steps(self._run.session))[1]) and tab not in tabs.values():
            tabs[number] = tab

    def _learn(self, attempt: RecordedStep | None) -> None:
        """The step as it was done, and a click that cleared the way to it."""
        state, step = self._state, self._step
        values = {name: state.args[name] for name in parameters_of(step.data())}
        learnt = [step]
        try:
            if attempt and step.target and len(set(values.values())) == len(values):
                learnt = [self._as_done(StepMaker(values, [attempt]).step_for(attempt))]
            if opener := _opener(self._done, state.tabs.get(step.tab), step):
                before = StepMaker(values, []).step_for(opener)
                learnt.insert(0, RoutineStep(tool=before.tool, target=before.target, tab=step.tab, optional=True))
        except BridgeError as error:
            state.notes.append(f"step {self._number} was not learnt: {error.message}")
        if learnt != [step]:
            self._run.rewrite([*self._steps[: state.index], *learnt, *self._steps[state.index + 1 :]])
            state.notes.append(f"learnt step {self._number}: {', then '.join(map(wording.step_words, learnt))}")
            state.index += len(learnt) - 1

    def _as_done(self, made: RoutineStep) -> RoutineStep:
        step = self._step
        if made.tool == step.tool or not made.target:
            made.args = made.args | step.args if made.target else step.args
        if not made.target or made.tool == "request_human":
            raise BridgeError("unsupported", "it was done without a target that a routine can keep.")
        is_lost = identifying_parameters(step.target) - identifying_parameters(made.target)
        if lost := is_lost or parameters_of(step.args) - parameters_of(made.args):
            raise BridgeError("unsupported", f"as it was done, it does not depend on `{min(lost)}`.")
        made.outcome.tab = step.outcome.tab
        made.outcome.text = made.outcome.text or ("" if made.outcome.url else step.outcome.text)
        return made.model_copy(update={"tab": step.tab, "optional": step.optional})


def _is_same_kind(tool: str, other: str) -> bool:
    return tool == other or {tool, other} <= _SET_A_VALUE or {tool, other} <= {"open", "navigate"}


def _opener(before: Sequence[RecordedStep], tab: int | None, step: RoutineStep) -> RecordedStep | None:
    """The one click before the step, if all that it did was to change the page, as to open a menu or close a banner."""
    if len(before) != 1 or not step.target or (done := before[0]).get("tab") != tab:
        return None
    is_harmless = not done.keys() & {"url", "requests", "dialog", "openedTab", "download"}
    return done if done["tool"] in ("click", "hover") and is_harmless and "targets" in done else None
