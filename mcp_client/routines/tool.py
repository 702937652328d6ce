"""The `routine` tool."""

from pathlib import Path

from bridge.protocol.fingerprints import ACTIONS, KEPT_STEPS, RecordedStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.shared.routine_files import routines_dir
from bridge.tools.routines import RoutineArgs
from mcp_client.routines import store, wording
from mcp_client.routines.progress import Session
from mcp_client.routines.recordings import convert_recordings
from mcp_client.routines.replay import run_routine
from mcp_client.routines.resuming import resume_routine, session_steps
from mcp_client.routines.saving import make_routine

_ONLY_WITH = {"params": "save", "steps": "save", "args": "run", "retry": "resume"}


async def routine_tool(session: Session, args: RoutineArgs) -> Reply:
    for argument, action in _ONLY_WITH.items():
        if getattr(args, argument) not in (None, {}, False) and args.action != action:
            message = f"`{argument}` goes with action {action}, not {args.action}. save takes `params`, and run `args`."
            raise BridgeError("invalid_argument", message)
    problems = convert_recordings()
    if args.name in problems:
        raise BridgeError("invalid_argument", problems[args.name])
    if args.action == "list":
        return Reply.of_text("\n".join([wording.listing(), *problems.values()]))
    if args.action == "resume":
        return Reply.of_text((await resume_routine(session, args.name, retry=args.retry)).text())
    if args.name is None:
        raise BridgeError("invalid_argument", f"action {args.action} needs `name`. Pass the routine's name or path.")
    if args.action == "run":
        result = await run_routine(session, args.name, args.args, browser=args.browser)
        data = {"outputs": result.outputs, "notes": result.notes, "url": result.url, "tabId": result.tab_id}
        return Reply.of_json(data) if args.as_json else Reply.of_text(result.text())
    path = store.path_of(session.settings, args.name)
    if args.action == "save":
        return Reply.of_text(await _save(session, path, args))
    if args.action == "show":
        return Reply.of_text(wording.describe(args.name, store.load(path)))
    # Of other files, only a routine is deleted. A saved one may be broken.
    if path.parent != routines_dir() or not path.exists():
        store.load(path)
    path.unlink()
    return Reply.of_text(f"deleted {to_json(args.name)}")


async def _save(session: Session, path: Path, args: RoutineArgs) -> str:
    recorded, current_tab = await session_steps(session)
    routine, lines = make_routine(chosen_steps(recorded, current_tab, args.steps), args.params)
    # Of other files, only a routine is replaced.
    if (existed := path.exists()) and path.parent != routines_dir():
        store.load(path)
    store.save(path, routine)
    steps = "; ".join(f"{number} {wording.step_words(step)}" for number, step in enumerate(routine.steps, 1))
    return "\n".join([f"{'replaced' if existed else 'saved'} {to_json(args.name)}: {steps}", *lines])


def chosen_steps(recorded: list[RecordedStep], current_tab: int | None, last: int | None) -> list[RecordedStep]:
    """From the `last` actions on, or else all in the current tab and in the tabs that go with it."""
    actions = [index for index, step in enumerate(recorded) if step["tool"] in ACTIONS and "failed" not in step]
    if last is not None:
        if last > len(actions):
            message = f"this session has only {wording.counted(len(actions), 'action')}. Pass fewer `steps`."
            raise BridgeError("invalid_argument", message)
        return recorded[actions[-last] :]
    if not recorded:
        return []
    browser = recorded[-1].get("browser")
    recorded = [step for step in recorded if step.get("browser") == browser]
    openers = {step["openedTab"]: step.get("tab") for step in recorded if "openedTab" in step}
    first = recorded[-1].get("tab") if current_tab is None else current_tab
    while first in openers:
        first = openers.pop(first)
    start = next((index for index, step in enumerate(recorded) if step.get("tab") == first), len(recorded))
    if start == 0 and len(recorded) >= KEPT_STEPS:
        raise BridgeError(
            "too_large", f"only the last {KEPT_STEPS} steps are kept. Pass `steps`, or do it in a new tab."
        )
    tabs, chosen = {first}, []
    for step in recorded[start:]:
        if step.get("tab") in tabs or step["tool"] == "open":
            tabs |= {step.get("tab"), step.get("openedTab", first)}
            chosen.append(step)
    return chosen
