"""Things that a page opens: dialogs, file choosers and downloads."""

import asyncio
import shutil
from pathlib import Path
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.callbacks import EventObject
from repl.api.caller import TabCaller
from repl.api.paths import Files, absolute_path, file_paths
from repl.api.validation import api_class


@api_class
class Dialog:
    def __init__(self, tab: TabCaller, type: str, message: str) -> None:
        self._tab = tab
        self.type = type
        self.message = message

    def __repr__(self) -> str:
        return f"Dialog({self.type}, {to_json(self.message)})"

    async def accept(self, text: str | None = None) -> None:
        await self._tab.reply("dialog", action="accept", text=text)

    async def dismiss(self) -> None:
        await self._tab.reply("dialog", action="dismiss")


@api_class
class FileChooser:
    def __init__(self, tab: TabCaller, ref: int, multiple: bool) -> None:
        self._tab = tab
        self._ref = ref
        self._multiple = multiple

    async def is_multiple(self) -> bool:
        return self._multiple

    async def set_files(self, files: Files) -> None:
        await self._tab.act("upload", ref=self._ref, files=file_paths(files))


class Field(str):
    """A property, as in Playwright for Python, that can also be called and awaited, as in the first release."""

    async def __call__(self) -> str:
        return str(self)


@api_class
class Download(EventObject):
    """A download that has finished."""

    def __init__(self, tab: TabCaller, row: dict[str, Any]) -> None:
        self._tab = tab
        self._row = row

    def __repr__(self) -> str:
        return f"Download({to_json(self._row)})"

    @property
    def url(self) -> Field:
        return Field(self._row["url"])

    async def path(self) -> str:
        return str(self._row["path"])

    @property
    def suggested_filename(self) -> Field:
        return Field(Path(self._row["path"]).name)

    async def save_as(self, path: str | Path) -> None:
        permitted = await self._tab.caller.check_path(absolute_path(path))
        await asyncio.to_thread(_copy, self._row["path"], Path(permitted))


def _copy(source: str, path: Path) -> None:
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is a folder or a device")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, path)
    except OSError as error:
        message = f"the download was not copied to {to_json(str(path))}: {to_json(str(error))}. Choose another path."
        raise BridgeError("invalid_argument", message) from None


async def list_downloads(tab: TabCaller) -> list[dict[str, Any]]:
    return list(await tab.json("downloads"))


async def download_at(tab: TabCaller, index: int) -> Download | None:
    """None until it has finished."""
    match (await list_downloads(tab))[index:]:
        case [{"state": "complete"} as row, *_]:
            return Download(tab, row)
        case [{"state": "interrupted", "url": url}, *_]:
            raise BridgeError("navigation_failed", f"the download of {to_json(url)} failed. Try it again.")
    return None


async def opened_file_chooser(tab: TabCaller) -> FileChooser | None:
    opened = await tab.json("file_chooser", action="status")
    return FileChooser(tab, opened["ref"], opened["multiple"]) if opened else None
