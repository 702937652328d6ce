"""Finds a step's target in the page: exactly, or else by mending it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from bridge.protocol.fingerprints import Candidate, CandidateQuery, Candidates
from bridge.tools.call import TARGET_WAIT_SECONDS
from mcp_client.routines import matching, scoring
from mcp_client.routines.addresses import url_matches
from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.matching import Args
from mcp_client.routines.page import Page, StepFailed, attempts
from mcp_client.routines.parameters import Parameters, single_spaced
from mcp_client.routines.targets import make_target
from mcp_client.routines.templates import fill_all, parameters_of

LISTED_CANDIDATES = 3


@dataclass(frozen=True)
class Found:
    element: Candidate
    # What the routine should keep from now on, if the target was not there as it had been.
    mended: RoutineTarget | None = None


def identifying_parameters(target: RoutineTarget | None) -> set[str]:
    return parameters_of([target.name, target.row, target.value]) if target else set()


class Finder:
    def __init__(self, page: Page, args: Args) -> None:
        self._page, self._args = page, args

    async def matches(self, targets: Sequence[RoutineTarget], *, is_read: bool = False) -> list[list[Candidate]]:
        """For each target, the elements that are exactly it now."""
        answers = await self._ask(
            [matching.query_for(target, self._args) for target in targets],
            frames=any(target.frame or not (target.tag or target.selector) for target in targets),
        )
        found = []
        for target, answer in zip(targets, answers, strict=True):
            exact = matching.exact_matches(target, self._args, answer["candidates"], is_read=is_read)
            # One of those that were not listed could be just as like it.
            found.append([] if answer["more"] else exact)
        return found

    async def find(self, target: RoutineTarget, seconds: float | None = None, *, is_read: bool = False) -> Found:
        """Nothing is mended while the target itself may still come."""
        async for _ in attempts(seconds or TARGET_WAIT_SECONDS):
            if len(exact := (await self.matches([target], is_read=is_read))[0]) == 1:
                return Found(exact[0])
        await self._page.settle()
        if len(exact := (await self.matches([target], is_read=is_read))[0]) == 1:
            return Found(exact[0])
        if exact:
            raise StepFailed(f"{len(exact)} elements match its target", exact[:LISTED_CANDIDATES])
        return await self._mend(target, is_read=is_read)

    async def frame_id(self, pattern: str) -> int:
        """For a target that is only a selector."""
        async for _ in attempts(TARGET_WAIT_SECONDS):
            frames = (await self._page.json("tabs", action="frames"))[1:]
            if len(found := [one for one in frames if url_matches(pattern, self._args, one["url"])]) == 1:
                return int(found[0]["frameId"])
        raise StepFailed(f"{len(found)} frames match that of its target")

    async def _mend(self, target: RoutineTarget, *, is_read: bool) -> Found:
        args = self._args
        values = {name: args[name] for name in parameters_of(target.data())}
        exact = [single_spaced(args[name]) for name in sorted(identifying_parameters(target))]
        queries: list[CandidateQuery] = [{"texts": exact}]
        if target.tag:
            queries.append({"role": target.role, "tag": target.tag, "texts": exact})
        answers = await self._ask(queries, frames=True)
        listed = {one["ref"]: one for answer in answers for one in answer["candidates"]}
        candidates = [one for one in listed.values() if matching.is_in_frame(target, args, one)]
        choice = scoring.choose(RoutineTarget.model_validate(fill_all(target.data(), args)), candidates, exact)
        best = [candidates[one.index] for one in choice.best[:LISTED_CANDIDATES]]
        if choice.winner is None:
            raise StepFailed(f"its target is gone, and {choice.reason}", best)
        winner = candidates[choice.winner]
        mended = make_target(winner, Parameters(values))
        is_told_by_place = target.place and not any(target.row)
        keeps_arguments = identifying_parameters(target) <= identifying_parameters(mended)
        if is_read or is_told_by_place or answers[-1]["more"] or not matching.shows_arguments(target, args, winner):
            raise StepFailed("its target is gone, and to choose another would be a guess", best)
        return Found(winner, mended if keeps_arguments else target)

    async def _ask(self, queries: list[CandidateQuery], *, frames: bool) -> list[Candidates]:
        return cast(list[Candidates], await self._page.json("candidates", queries=queries, frames=frames))
