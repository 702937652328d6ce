"""Alerts, confirms, prompts and beforeunload."""

from typing import Literal

from pydantic import Field

from bridge.protocol import commands
from bridge.protocol.events import Notice
from bridge.protocol.values import DialogPolicy
from bridge.results.notices import notice_line
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import HIDDEN, TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import effects
from bridge.tools.tab import Tab


class DialogArgs(TabArgs):
    action: Literal["status", "accept", "dismiss", "policy", "clear"] = "status"
    text: str | None = Field(None, description="Answer to a prompt")
    policy: DialogPolicy | None = None
    as_json: bool = Field(False, alias="json", json_schema_extra=HIDDEN)


@page_tool(
    "dialog",
    "See or answer a JavaScript dialog, or set the tab's policy (clear undoes it). "
    "Firefox dismisses at once: accept, then repeat the action.",
    destructive=True,
)
async def dialog(tab: Tab, args: DialogArgs) -> str | Reply:
    if args.action in ("accept", "dismiss"):
        result = await tab.send(commands.ANSWER_DIALOG({"accept": args.action == "accept", "text": args.text}))
        if result is None:
            return f"no dialog is open; the next one will be {args.action}ed"
        if args.warnings:
            # That the caller has answered the dialog is no warning to it.
            tab.call.state.notices.take(tab.key, _is_answered_dialog)
        return await effects(tab, result)
    if args.action == "policy" and args.policy is None:
        raise BridgeError("invalid_argument", "action policy needs `policy`. Pass ask, accept or dismiss.")
    if args.action == "clear":
        status = await tab.send(commands.SET_DIALOG_POLICY({}))
    elif args.policy is not None:
        status = await tab.send(commands.SET_DIALOG_POLICY({"policy": args.policy, "text": args.text}))
    else:
        tab.acts = False
        status = await tab.send(commands.DIALOG_STATUS({}))
    last = status["last"]
    if args.as_json:
        if last and last["state"] in ("open", "unheld"):
            return Reply.of_json({"type": last["type"], "message": last["message"]})
        return Reply.of_json(None)
    lines = [] if last and last["state"] == "open" else ["no dialog is open"]
    if last and last not in tab.notices:
        lines.append(notice_line(last))
    return "\n".join([*lines, f"policy {status['policy']}"])


def _is_answered_dialog(notice: Notice) -> bool:
    return notice["kind"] == "dialog" and notice["state"] in ("accepted", "dismissed")
