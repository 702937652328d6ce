"""Shows `request_human` as an MCP elicitation too, so that the person can answer there or in the browser."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from bridge.shared.reply import Reply
from bridge.tools.human import STILL_WAITING

if TYPE_CHECKING:
    from mcp_client.client import Client

TOOL = "request_human"
# A host may accept a form by itself, as Codex does one without fields. So only this field, with no default, says done.
_FORM: dict[str, Any] = {
    "type": "object",
    "properties": {"done": {"type": "boolean", "title": "I have done it"}},
    "required": ["done"],
}


async def request_human(
    context: ServerRequestContext[Any, Any],
    client: "Client",
    arguments: dict[str, Any],
    responses: types.InputResponses | None,
) -> Reply | types.InputRequiredResult:
    capabilities = context.session.client_capabilities
    if not capabilities or capabilities.elicitation is None:
        return await client.call(TOOL, arguments)

    async def forward(response: types.ElicitResult) -> None:
        host = context.session.client_params
        if (done := persons_answer(response, host.client_info.name if host else "")) is not None:
            await client.answer_request(str(arguments.get("message")), done=done)

    if isinstance(response := (responses or {}).get(TOOL), types.ElicitResult):
        await forward(response)
        return await client.call(TOOL, arguments)

    asked = await client.call(TOOL, {**arguments, "wait": False})
    if asked.is_error or not asked.text.endswith(STILL_WAITING):
        return asked
    message = f"In your browser: {arguments['message']}\nSay here whether you have done it."
    if not context.session.can_send_request:
        # Newer protocols have no requests from the server: the host asks, and calls again with the answer.
        form = types.ElicitRequestFormParams(message=message, requested_schema=_FORM)
        return types.InputRequiredResult(input_requests={TOOL: types.ElicitRequest(params=form)})

    async def ask_host() -> None:
        # If the host fails to ask, the browser's button still works.
        with suppress(MCPError):
            await forward(await context.session.elicit_form(message, _FORM, context.request_id))

    asking = asyncio.create_task(ask_host())
    try:
        return await client.call(TOOL, arguments)
    finally:
        asking.cancel()


def persons_answer(response: types.ElicitResult, host: str) -> bool | None:
    """Whether they are done. None if they dismissed the form, or the host may have answered in their place."""
    if response.action == "decline":
        # Where it may not ask, Codex declines every form that has a field.
        return None if "codex" in host.lower() else False
    done = (response.content or {}).get("done") if response.action == "accept" else None
    return done if isinstance(done, bool) else None
