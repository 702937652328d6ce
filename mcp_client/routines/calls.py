"""The tool call that does a step."""

from collections.abc import Mapping, Sequence
from typing import Any

from bridge.protocol.fingerprints import ACTIONS, READS, STATES
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.tools.registry import find_tool
from mcp_client.routines.checks import OUTCOME_SECONDS
from mcp_client.routines.finding import identifying_parameters
from mcp_client.routines.format import Routine, RoutineStep
from mcp_client.routines.templates import fill, fill_all, fill_url, with_file_names

PERSON_MS = 120_000
_LEAVE_NO_TRACE = frozenset({"open", "navigate", "close", "hover", "scroll", "emulate", "select_text"})
_OF_A_FIELD = ("value", "secret", "selector", "name", "role", "within", "locator")


def may_change(step: RoutineStep) -> bool:
    """Such a step is never sent twice."""
    moves_in_history = step.tool == "navigate" and step.args.get("action") in ("back", "forward")
    return step.tool in ACTIONS - _LEAVE_NO_TRACE or moves_in_history or bool(step.args.get("resubmit"))


def waits_for_state(step: RoutineStep) -> bool:
    return step.tool == "locator" and step.args.get("read") in STATES


def ends_a_form(step: RoutineStep) -> bool:
    """Fields that follow each other are set in one call, which also sees whether a later one undoes an earlier one."""
    return step.tool != "fill_form" or bool(step.args.keys() & {"submit", "until"} or step.outcome.data())


def arguments_for(
    steps: Sequence[RoutineStep], args: Mapping[str, str], targets: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    """There are several steps only for a form. `targets` has the arguments that name the target of each."""
    step = steps[-1]
    given: dict[str, Any] = fill_all(step.args, args) | targets[-1]
    if step.tool == "fill_form":
        own = [{key: value for key, value in fill_all(one.args, args).items() if key in _OF_A_FIELD} for one in steps]
        given = {key: value for key, value in given.items() if key not in (*_OF_A_FIELD, *targets[-1])}
        given["fields"] = [field | target for field, target in zip(own, targets, strict=True)]
    if step.outcome.text and step.tool not in READS and "until" not in given:
        given |= {"until": {"text": fill(step.outcome.text, args)}, "deadlineMs": OUTCOME_SECONDS * 1000}
    if step.tool == "request_human":
        given.setdefault("timeoutMs", PERSON_MS)
    if "quiet" in find_tool(step.tool).args.model_fields:
        given["quiet"] = True
    return given


def check_call(routine: Routine, args: Mapping[str, str]) -> None:
    """Before anything is done, so that no run stops halfway for a mistake in its arguments or its file."""
    if args.keys() != set(routine.params):
        missing, unknown = (
            [*sorted(one - other)]
            for one, other in ((set(routine.params), set(args)), (set(args), set(routine.params)))
        )
        problem = f"`args` lacks {to_json(missing)}" if missing else f"the routine has no parameter {to_json(unknown)}"
        raise BridgeError("invalid_argument", f"{problem}. Pass a value for each of {to_json(routine.params)}.")
    args = with_file_names(args)
    for number, step in enumerate(routine.steps, 1):
        try:
            fill_url(step.outcome.url, args)
            for target in filter(None, (step.target, step.to)):
                if blank := [name for name in identifying_parameters(target) if not args[name].strip()]:
                    raise BridgeError("invalid_argument", f"`{blank[0]}` names its target, and is empty. Pass a value.")
            find_tool(step.tool).parse(arguments_for([step], args, [{}]))
        except BridgeError as error:
            raise BridgeError(error.code, f"step {number}: {error.message} Nothing was done.") from None
