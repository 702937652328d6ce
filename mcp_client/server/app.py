"""The stdio MCP server. It lists tools by itself and passes each call to a session."""

import asyncio
import gc
import itertools
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.shared.settings import ToolSet, load_settings
from bridge.shared.version import VERSION
from bridge.tools.registry import PREFIX
from mcp_client.log import as_bridge_error, warn_of_unknown_settings
from mcp_client.server import elicitation, toolsets
from mcp_client.server.conversations import Conversations
from mcp_client.server.stdio import standard_streams

PROGRESS_SECONDS = 2

Context = ServerRequestContext[Any, Any]
Result = types.CallToolResult | types.InputRequiredResult


def serve(tool_set: ToolSet | None = None, conversations: bool = False) -> None:
    if tool_set is None:
        settings = load_settings()
        warn_of_unknown_settings(settings)
        tool_set = settings.tools
    asyncio.run(_serve(tool_set, Conversations(conversations)))


async def _serve(tool_set: ToolSet, conversations: Conversations) -> None:
    tools = [types.Tool.model_validate(tool) for tool in toolsets.tools_of(tool_set)]

    async def list_tools(_context: Context, _params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> Result:
        wants_progress = (context.meta or {}).get("progress_token") is not None
        progress = asyncio.create_task(_report_progress(context)) if wants_progress else None
        try:
            answered = await answer(context, params)
            if isinstance(answered, types.InputRequiredResult):
                return answered
            reply = _within_limit(answered)
        except Exception as error:
            reply = Reply.of_error(as_bridge_error(error))
        finally:
            if progress:
                progress.cancel()
        return types.CallToolResult.model_validate(reply.to_wire())

    async def answer(context: Context, params: types.CallToolRequestParams) -> Reply | types.InputRequiredResult:
        name, arguments = params.name.removeprefix(PREFIX), dict(params.arguments or {})
        host = context.session.client_params
        client = conversations.client_for(arguments, host.client_info.name if host else "")
        if name == toolsets.HELP.name:
            return toolsets.help_text(arguments)
        if name == toolsets.DISPATCH.name:
            name, arguments = toolsets.unwrap_dispatch(arguments)
        if name == elicitation.TOOL:
            return await elicitation.request_human(context, client, arguments, params.input_responses)
        return await client.call(name, arguments)

    server: Server[Any] = Server(
        "browser-bridge",
        version=VERSION,
        instructions=toolsets.instructions(tool_set),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # Its one middleware traces every request, for a collector that we never set up.
    server.middleware.clear()
    # Everything allocated so far lives as long as the process, so no collection needs to look at it.
    gc.freeze()
    gc.enable()
    try:
        async with stdio_server(*await standard_streams()) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await conversations.close()


async def _report_progress(context: Context) -> None:
    for count in itertools.count(1):
        await asyncio.sleep(PROGRESS_SECONDS)
        seconds = count * PROGRESS_SECONDS
        await context.session.report_progress(seconds, message=f"working for {seconds} s")


def _within_limit(reply: Reply) -> Reply:
    texts = [part.get("text") or part.get("data", "") for part in reply.content]
    # A character takes at most six bytes of JSON, so most replies need no counting.
    if sum(map(len, texts)) * 6 > limits.RESULT_BYTES and len(to_json(texts).encode()) > limits.RESULT_BYTES:
        raise BridgeError(
            "too_large", "the call ran, but its result is more than MCP hosts accept. Ask for less with `maxChars`."
        )
    return reply
