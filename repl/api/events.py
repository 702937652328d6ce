"""Things that a page opens: dialogs, file choosers and downloads."""

import asyncio
import shutil
from pathlib import Path
from typing import Any

from bridge.errors import BridgeError
from bridge.reply import to_json
from repl.api.checking import checked
from repl.api.link import TabLink
from repl.api.locator import Files, file_paths


@checked
class Dialog:
    def __init__(self, tab: TabLink, type: str, message: str) -> None:
        self._tab = tab
        self.type = type
        self.message = message

    def __repr__(self) -> str:
        return f"Dialog({self.type}, {to_json(self.message)})"

    async def accept(self, text: str | None = None) -> None:
        await self._tab.reply("dialog", action="accept", text=text)

    async def dismiss(self) -> None:
        await self._tab.reply("dialog", action="dismiss")


@checked
class FileChooser:
    def __init__(self, tab: TabLink, ref: int, multiple: bool) -> None:
        self._tab = tab
        self._ref = ref
        self._multiple = multiple

    async def is_multiple(self) -> bool:
        return self._multiple

    async def set_files(self, files: Files) -> None:
        await self._tab.act("upload", ref=self._ref, files=file_paths(files))


@checked
class Download:
    """A download that has finished."""

    def __init__(self, row: dict[str, Any]) -> None:
        self._row = row

    def __repr__(self) -> str:
        return f"Download({to_json(self._row)})"

    async def url(self) -> str:
        return str(self._row["url"])

    async def path(self) -> str:
        return str(self._row["path"])

    async def suggested_filename(self) -> str:
        return Path(self._row["path"]).name

    async def save_as(self, path: str | Path) -> None:
        await asyncio.to_thread(_copy, self._row["path"], Path(path))


def _copy(source: str, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, path)
    except OSError as error:
        message = f"the download was not copied to {to_json(str(path))}: {to_json(str(error))}. Choose another path."
        raise BridgeError("invalid_argument", message) from None


async def list_downloads(tab: TabLink) -> list[dict[str, Any]]:
    return list(await tab.json("downloads"))


async def finished_download(tab: TabLink, earlier: list[dict[str, Any]]) -> Download | None:
    match (await list_downloads(tab))[len(earlier) :]:
        case [{"state": "complete"} as row, *_]:
            return Download(row)
        case [{"state": "interrupted", "url": url}, *_]:
            raise BridgeError("navigation_failed", f"the download of {to_json(url)} failed. Try it again.")
    return None


async def opened_file_chooser(tab: TabLink) -> FileChooser | None:
    opened = await tab.json("file_chooser", action="status")
    return FileChooser(tab, opened["ref"], opened["multiple"]) if opened else None
