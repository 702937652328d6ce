"""`upload` and `downloads`. The client reads the user's files (mcp_client/files/), and only bytes come here."""

import re
from typing import Literal

from pydantic import Field

from bridge.protocol import commands, diagnostics, values
from bridge.results.notices import TITLE_CHARS, shorten
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import HIDDEN, ActionArgs, BrowserArgs, Model, TabArgs, TabId, TargetArgs
from bridge.tools.call import Call
from bridge.tools.registry import page_tool, tool
from bridge.tools.support.actions import NO_CHANGE, send_action
from bridge.tools.tab import Tab

FILES = 1000
NAMED_FILES = 10
_BASE64 = r"^[A-Za-z0-9+/]*={0,2}$"
_FILE_INPUT_LINE = re.compile(r"~ .* type=file\b")


class FileContent(Model):
    name: str = Field(min_length=1)
    type: str = "application/octet-stream"
    last_modified: int | None = None
    # Its end; anything before that came as pieces, and then `size` is that of the whole.
    data: str = Field("", pattern=_BASE64)
    size: int | None = Field(None, ge=0)

    def for_page(self) -> values.FileContent:
        size = len(self.data.rstrip("=")) * 3 // 4 if self.size is None else self.size
        content: values.FileContent = {"name": self.name, "type": self.type, "size": size, "data": self.data}
        return content if self.last_modified is None else {**content, "lastModified": self.last_modified}


class UploadArgs(ActionArgs):
    files: list[str] = Field([], max_length=FILES, description="Paths")
    contents: list[FileContent] = Field([], max_length=FILES, json_schema_extra=HIDDEN)
    upload: str = Field("", json_schema_extra=HIDDEN)
    # Where the client read the contents, for a routine that is saved from this call.
    sources: list[str] = Field([], max_length=FILES, json_schema_extra=HIDDEN)


class PieceArgs(TargetArgs):
    upload: str = Field(description="Any id, the same for all pieces and for the `upload` that follows")
    count: int = Field(ge=1, le=FILES, description="Of files in the upload")
    file: int = Field(ge=0, lt=FILES, description="The index of this piece's file")
    data: str = Field(pattern=_BASE64, description="Base64")


class ChooserArgs(TabArgs):
    action: Literal["arm", "status"]


class DownloadsArgs(BrowserArgs):
    tab_id: TabId | None = Field(None, description="Only this tab's")
    wait: bool = Field(False, description="Until they have finished")


@page_tool("upload", "Give files to a file input, a button that opens a chooser, or a drop zone.", destructive=True)
async def upload(tab: Tab, args: UploadArgs) -> str:
    if args.files:
        remedy = "Pass `contents`: [{name, type, data}], with data in base64."
        raise BridgeError("invalid_argument", f"the bridge opens no path for a caller. {remedy}")
    if not args.contents:
        raise BridgeError("invalid_argument", "no file was given. Pass at least one path in `files`.")
    files = [content.for_page() for content in args.contents]
    tab.call.state.notices.clear(tab.key, "chooser")
    way, effects = await send_action(
        tab, commands.UPLOAD({**args.options(), "target": args.target(), "files": files, "upload": args.upload})
    )
    named = [f"{to_json(shorten(file['name'], TITLE_CHARS))} ({file['size']} bytes)" for file in files]
    more = f" and {len(named) - NAMED_FILES} more" if len(named) > NAMED_FILES else ""
    done = f"{'dropped' if way == 'drop' else 'attached'} {', '.join(named[:NAMED_FILES])}{more}"
    if effects == NO_CHANGE or (effects and all(_FILE_INPUT_LINE.match(line) for line in effects.splitlines())):
        tab.note("the page has not reacted. It may wait for its form to be sent, or have refused the files")
    return f"{done}\n{effects}".rstrip()


@page_tool("upload_piece", "Send part of a large file ahead of its `upload`.", json=True, listed=False)
async def upload_piece(tab: Tab, args: PieceArgs) -> Reply:
    piece: values.FilePiece = {"upload": args.upload, "count": args.count, "file": args.file, "data": args.data}
    await tab.send(commands.UPLOAD_PIECE({"target": args.target(), **piece}))
    return Reply.of_json({"browser": tab.browser.id, "tabId": tab.id})


@page_tool("file_chooser", "Forget the last file chooser, or get the one opened since.", json=True, listed=False)
async def file_chooser(tab: Tab, args: ChooserArgs) -> Reply:
    if args.action == "status":
        return Reply.of_json(await tab.send(commands.CHOOSER_STATUS({})))
    await tab.send(commands.AWAIT_CHOOSER({}))
    return Reply.of_json(None)


@tool("downloads", "List this session's downloads, with their paths.", read_only=True, json=True)
async def downloads(call: Call, args: DownloadsArgs) -> Reply:
    browser = await call.browser(args.browser, args.tab_id)
    return Reply.of_json(await call.send(browser, diagnostics.DOWNLOADS({"wait": args.wait, "tabId": args.tab_id})))
