"""Reads the text of one of the user's PDFs, for the bridge to mask and page."""

import os
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.pdf_text import pdf_text
from bridge.shared.reply import Reply, to_json
from bridge.tools.read import ReadArgs
from bridge.tools.registry import find_tool
from mcp_client.files.paths import permitted_path
from mcp_client.files.transfer import Forwarder, Transfer


async def read_pdf(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("path") is None:
        return await client.forward(tool, arguments)
    args = ReadArgs.model_validate(find_tool(tool).parse(arguments))
    if args.cursor:
        return await client.forward(tool, arguments | {"path": None})
    if args.target() or args.mode == "rows":
        raise BridgeError("invalid_argument", "`path` reads a whole PDF. Leave out the target and `mode`.")
    path = permitted_path(client.settings, str(args.path))
    if not (path.is_file() and os.access(path, os.R_OK)):
        raise BridgeError("invalid_argument", f"{to_json(str(path))} is not a readable file. `downloads` gives paths.")
    transfer = Transfer(client, args)
    text = await pdf_text(path, (args.deadline_ms or args.timeout_ms or client.settings.timeout_ms) / 1000)
    return await transfer.send(tool, arguments | {"path": None, "pdfText": text})
