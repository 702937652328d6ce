"""Puts `request_human` to the host as well, so that the person can answer there or in the browser."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from bridge.reply import Reply
from bridge.tools.human import STILL_WAITING

if TYPE_CHECKING:
    from mcp_client.client import Client

TOOL = "request_human"
# Accepting the form is the whole answer.
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}


async def request_human(
    context: ServerRequestContext[Any, Any],
    client: "Client",
    arguments: dict[str, Any],
    responses: types.InputResponses | None,
) -> Reply | types.InputRequiredResult:
    capabilities = context.session.client_capabilities
    if not capabilities or capabilities.elicitation is None:
        return await client.call(TOOL, arguments)
    if isinstance(response := (responses or {}).get(TOOL), types.ElicitResult):
        await _pass_on(client, arguments, response)
        return await client.call(TOOL, arguments)

    asked = await client.call(TOOL, {**arguments, "wait": False})
    if asked.is_error or not asked.text.endswith(STILL_WAITING):
        return asked
    message = f"In your browser: {arguments['message']}\nAccept when you are done."
    if not context.session.can_send_request:
        # Newer protocols have no requests from the server: the host asks, and calls again with the answer.
        form = types.ElicitRequestFormParams(message=message, requested_schema=_NO_FIELDS)
        return types.InputRequiredResult(input_requests={TOOL: types.ElicitRequest(params=form)})

    async def ask_host() -> None:
        # If the host fails to ask, the browser's button still works.
        with suppress(MCPError):
            answer = await context.session.elicit_form(message, _NO_FIELDS, context.request_id)
            await _pass_on(client, arguments, answer)

    asking = asyncio.create_task(ask_host())
    try:
        return await client.call(TOOL, arguments)
    finally:
        asking.cancel()


async def _pass_on(client: "Client", arguments: dict[str, Any], response: types.ElicitResult) -> None:
    # Dismissing the host's form is no answer.
    if response.action != "cancel":
        await client.answer_request(str(arguments.get("message")), done=response.action == "accept")
