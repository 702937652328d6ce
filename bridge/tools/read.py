"""`read`: the rendered page as Markdown, or the text of a PDF."""

import asyncio
import re
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal, cast

from pydantic import Field

from bridge.protocol import operations, reads
from bridge.results.notes import note_text
from bridge.results.paging import DEFAULT_CHARS, Pager, resume
from bridge.shared.errors import BridgeError
from bridge.shared.pdf_text import PdfText
from bridge.shared.reply import Reply
from bridge.tools.arguments import HIDDEN, MaxChars, TargetArgs
from bridge.tools.call import Call
from bridge.tools.registry import answer, tool
from bridge.tools.support.frames import reason_for, unreadable_frames
from bridge.tools.support.pdfs import read_pdf_file, read_shown_pdf, resume_pdf_file
from bridge.tools.support.rows import read_rows
from bridge.tools.tab import Tab, require_current, use_tab

_DRAWING_SECONDS = 2


class ReadArgs(TargetArgs):
    mode: Literal["main", "all", "rows"] = Field(
        "main", description="main leaves out navigation and sidebars; rows scrolls through a list or grid"
    )
    max_chars: MaxChars = DEFAULT_CHARS
    cursor: str | None = None
    path: str | None = Field(None, description="A PDF file, in place of the tab")
    # What the client has read at `path`.
    pdf_text: PdfText | None = Field(None, json_schema_extra=HIDDEN)


@dataclass
class _Section:
    """HTML that is converted in one go. `split` names the table or list, if any, that it continues."""

    split: str | None
    parts: list[str | reads.HtmlFrame]


def _sections(parts: list[reads.HtmlPart]) -> list[_Section]:
    sections = [_Section(None, [])]
    for part in parts:
        if isinstance(part, dict) and "split" in part:
            sections.append(_Section(cast(reads.HtmlSplit, part)["split"], []))
        else:
            sections[-1].parts.append(part)
    return sections


async def _with_frames(tab: Tab, parts: list[str | reads.HtmlFrame], options: reads.RenderedHtmlArgs) -> str:
    unreadable = await unreadable_frames(tab, (part["frameId"] for part in parts if not isinstance(part, str)))

    async def frame_html(frame_id: int | None) -> str:
        if frame_id in unreadable:
            return f"<p>(frame: {unreadable[frame_id]})</p>"
        try:
            answer = await tab.page(reads.RENDERED_HTML(options), frame_id=frame_id, refs=False)
        except BridgeError as error:
            return f"<p>(frame: {reason_for(error, tab)})</p>"
        inner = await _with_frames(tab, _sections(answer["parts"])[0].parts, options)
        return f"<div><p>{answer.get('note', '')}</p>{inner}</div>"

    return "".join([part if isinstance(part, str) else await frame_html(part["frameId"]) for part in parts])


def _convert(html: str, extract: bool) -> str:
    # Its libraries are slow to import, and most sessions never need them.
    from bridge.results.markdown import to_markdown

    return to_markdown(html, extract=extract)


class _Converter:
    """A pager's source: converts the next part of a page's HTML."""

    def __init__(self, answer: reads.RenderedHtml, options: reads.RenderedHtmlArgs) -> None:
        self._sections = deque(_sections(answer["parts"]))
        self._options = options
        self._extract = options["main"] and not answer.get("marked") and len(answer["parts"]) == 1
        self._note = answer.get("note")

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        if note := self._note:
            self._note = None
            return note
        if not self._sections:
            return None
        section = self._sections.popleft()
        text = await asyncio.to_thread(_convert, await _with_frames(tab, section.parts, self._options), self._extract)
        if section.split == "table":
            # The rest of a table was converted as a new one, with a rule under its first row.
            return re.sub(r"\n\|( --- \|)+", "", text, count=1)
        return f"\n{text}" if section.split == "" else text


async def _read_page(tab: Tab, args: ReadArgs) -> str:
    target = args.target()
    if args.mode == "rows":
        return await read_rows(tab, target, args.frame_id, args.max_chars)
    options: reads.RenderedHtmlArgs = {"main": args.mode == "main" and not target, "visibleOnly": args.mode == "main"}

    async def first_page() -> str:
        request = reads.RENDERED_HTML({**options, "inParts": True})
        answer = await tab.page(request, frame_id=args.frame_id, target=target)
        source = _Converter(answer, options)
        pager = Pager(answer.get("frameId", args.frame_id) or 0, answer["document"], source=source, quoted=False)
        return await pager.page(tab, args.max_chars)

    if not (text := await first_page()) and not target:
        # A tab that a click has just opened may have loaded, and be yet to draw.
        until = int((time.time() + _DRAWING_SECONDS) * 1000)
        content = await tab.page(operations.AWAIT_CONTENT({"until": until, "posted": False}), frame_id=args.frame_id)
        if content["mayCome"]:
            tab.note(note_text({"code": "pageStillEmpty"}))
        text = await first_page()
    return text or "(no text is shown)"


async def _read_tab(tab: Tab, args: ReadArgs) -> str:
    if args.cursor:
        return await resume(tab, args.cursor, args.max_chars)
    try:
        return await _read_page(tab, args)
    except BridgeError as error:
        may_be_pdf = error.code == "restricted_page" and not args.target()
        if may_be_pdf and (text := await read_shown_pdf(tab, args.frame_id or 0, args.max_chars)):
            return text
        raise


@tool("read", "A page's or PDF's text as Markdown, for reading rather than acting. A target scopes it.", read_only=True)
async def read(call: Call, args: ReadArgs) -> Reply:
    if args.path is not None:
        raise BridgeError("invalid_argument", "the bridge opens no path for a caller. Open the PDF in a tab.")
    if args.pdf_text:
        return Reply.of_text(await read_pdf_file(call, args.pdf_text, args.max_chars))
    if args.cursor and (text := await resume_pdf_file(call, args.cursor, args.max_chars)) is not None:
        return Reply.of_text(text)
    async with use_tab(call, args.browser, args.tab_id) as tab:
        require_current(tab.browser, args.capabilities())
        return await answer(tab, _read_tab(tab, args))
